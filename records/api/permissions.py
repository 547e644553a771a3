"""Who may make a request. Services check the role again, whichever interface calls them."""

from typing import TYPE_CHECKING

from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from records.models import Interface, Role, Transition, User
from records.services.actors import Actor

if TYPE_CHECKING:
    # DRF imports this module while it is still defining APIView.
    from rest_framework.views import APIView


class DenyAll(BasePermission):
    """The default, so that a view that names no permission is closed."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        return False


class HasRole(BasePermission):
    role: Role
    public_methods: tuple[str, ...] = ()

    def has_permission(self, request: Request, view: APIView) -> bool:
        # OPTIONS and a 405 only list the methods, which anyone may know.
        is_handled = request.method != "OPTIONS" and request.method in view.allowed_methods
        if is_handled and request.method not in self.public_methods:
            actor(request).require(self.role)
        return True


class IsReporter(HasRole):
    role = Role.REPORTER


class IsReporterOrReadOnly(IsReporter):
    public_methods = ("GET", "HEAD")


class IsEditor(HasRole):
    role = Role.EDITOR


class IsAdmin(HasRole):
    role = Role.ADMIN


class IsEditorOrReadOnly(IsEditor):
    public_methods = ("GET", "HEAD")


def permitted(transition: Transition) -> list[type[HasRole]]:
    """The `permission_classes` of a row in the lifecycle table."""
    return [{Role.REPORTER: IsReporter, Role.EDITOR: IsEditor}[transition.role]]


def required_role(view: APIView, method: str | None) -> Role | None:
    for permission in view.get_permissions():
        if isinstance(permission, HasRole) and method not in permission.public_methods:
            return permission.role
    return None


def is_staff(request: Request) -> bool:
    """For a public request that shows staff more. A bad token only makes the caller a reader."""
    try:
        return isinstance(request.user, User)
    except AuthenticationFailed:
        return False


def actor(request: Request) -> Actor:
    if not isinstance(request.user, User):
        raise NotAuthenticated("Send an API token, in the header Authorization: Bearer TOKEN.")
    return Actor(request.user, Interface.API)
