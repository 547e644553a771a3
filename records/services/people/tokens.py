"""API tokens. A token acts as its owner, with the role that they have at the time."""

import secrets
from datetime import timedelta

from django.utils import timezone

from records.domain.refusals import NotFound
from records.models import Action, ApiToken, User
from records.selectors import people
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing
from records.services.people import access, validation


@writing()
def create_token(*, user: User, name: str, actor: Actor, days: str = "365") -> str:
    _require_owner_or_admin(user.pk, actor)
    user = access.require_active(user.pk)
    name = validation.NewToken.check(name=name, days=days)["name"]
    token = f"dnwm_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(
        user=user,
        name=name,
        digest=people.digest(token),
        expires_at=timezone.now() + timedelta(days=int(days)),
    )
    changelog.record(Action.TOKEN_CREATED, actor, subject=user.username, comment=name)
    return token


@writing()
def revoke_token(*, user_id: int, token_id: int, actor: Actor) -> None:
    _require_owner_or_admin(user_id, actor)
    token = ApiToken.objects.filter(user=user_id, pk=token_id).select_related("user").first()
    if token is None:
        raise NotFound("There is no such token. It may have been revoked already.")
    token.delete()
    changelog.record(Action.TOKEN_REVOKED, actor, subject=token.user.username, comment=token.name)


def user_for_token(token: str) -> User | None:
    tokens = ApiToken.objects.filter(digest=people.digest(token), user__is_active=True)
    found = tokens.select_related("user").first()
    return found.user if found and not found.has_expired else None


def _require_owner_or_admin(owner_id: int, actor: Actor) -> None:
    if actor.user and actor.user.pk == owner_id:
        access.require_self(actor)
    else:
        access.require_admin(actor)
