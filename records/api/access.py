"""Who is calling, and whether they may."""

from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from records.api.operations import PUBLIC, declared
from records.models import Interface, User
from records.services import people
from records.services.actors import Actor

if TYPE_CHECKING:
    # DRF imports this module while it is still defining APIView.
    from rest_framework.views import APIView

READER = Actor(None, Interface.API)


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        user = people.user_for_token(token.strip())
        if user is None:
            raise AuthenticationFailed(
                "This token is unknown, expired or revoked. Make a new one on your account page."
            )
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasDeclaredRole(BasePermission):
    """A handler that declares nothing is closed to everyone."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if request.method == "OPTIONS" or request.method not in view.allowed_methods:
            return True  # Either answer only lists the methods.
        operation = declared(view, request.method)
        if operation is None:
            return False
        if operation.role is not PUBLIC:
            actor(request).require(operation.role)
        return True


def actor(request: Request) -> Actor:
    if not isinstance(request.user, User):
        raise NotAuthenticated("Send an API token, in the header Authorization: Bearer TOKEN.")
    return Actor(request.user, Interface.API)
