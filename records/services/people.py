"""Staff accounts, and the one-time links and API tokens that let them in."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.utils import timezone

from records.domain.problems import invalid
from records.models import Action, ApiToken, Interface, Role, SignInLink, User
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing

LINK_LIFE = timedelta(days=3)
TOKEN_LIFE = timedelta(days=365)


@writing()
def add(*, username: str, role: Role, actor: Actor, byline: str = "") -> User:
    if actor.interface != Interface.COMMAND:
        actor.require(Role.ADMIN)
    if User.objects.filter(username__iexact=username).exists():
        raise invalid("/username", "duplicate", "Someone already has this username.")
    user = User(username=username, role=role, byline=byline or username)
    user.set_unusable_password()
    user.save()
    changelog.record(Action.USER_ADDED, actor, subject=username, comment=Role(role).label)
    return user


@writing()
def create_token(*, user: User, name: str, actor: Actor) -> str:
    token = f"dnwm_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(
        user=user, name=name, digest=_digest(token), expires_at=timezone.now() + TOKEN_LIFE
    )
    changelog.record(Action.TOKEN_CREATED, actor, subject=user.username, comment=name)
    return token


def user_for_token(token: str) -> User | None:
    tokens = ApiToken.objects.filter(digest=_digest(token), user__is_active=True)
    found = tokens.exclude(expires_at__lte=timezone.now()).select_related("user").first()
    return found.user if found else None


@writing()
def first_admin_link() -> str | None:
    """A link that creates the first admin, for as long as there is none."""
    if User.objects.filter(role=Role.ADMIN).exists():
        return None
    SignInLink.objects.filter(user=None).delete()
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(digest=_digest(secret), expires_at=timezone.now() + LINK_LIFE)
    return f"{settings.SITE_URL}/welcome/{secret}"


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
