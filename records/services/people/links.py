"""One-time links. Each lets its holder choose a password, once."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from records.models import Action, SignInLink, User
from records.selectors import people
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing
from records.services.people import access

LINK_LIFE = timedelta(days=3)


@writing()
def issue_link(*, user_id: int, actor: Actor) -> str:
    """An invitation, or a way past a forgotten password. It replaces any earlier link."""
    access.require_admin(actor)
    user = access.require_active(user_id)
    user.links.all().delete()
    changelog.record(Action.LINK_ISSUED, actor, subject=user.username)
    return new_link(user, issued_by=actor.user)


@writing()
def first_admin_link() -> str | None:
    """A link that creates the first admin, for as long as there is none."""
    if people.admins().exists():
        return None
    SignInLink.objects.filter(user=None).delete()
    return new_link(None)


def new_link(
    user: User | None, *, issued_by: User | None = None, life: timedelta = LINK_LIFE
) -> str:
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(
        user=user,
        issued_by=issued_by,
        digest=people.digest(secret),
        expires_at=timezone.now() + life,
    )
    return f"{settings.SITE_URL}/welcome/{secret}"


def forget_expired() -> None:
    now = timezone.now()
    for expired in (
        SignInLink.objects.filter(expires_at__lte=now),
        Session.objects.filter(expire_date__lte=now),
    ):
        # Looking first spares the write lock, which the sweep would otherwise take every time.
        if expired.exists():
            expired.delete()
