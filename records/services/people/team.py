"""What an admin does to accounts."""

from itertools import chain, count

from allauth.mfa.models import Authenticator

from records.domain.refusals import Conflict
from records.models import Action, PreviewLink, Role, SignInLink, User
from records.selectors import people
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing
from records.services.people import access, validation
from records.services.people.links import issue_link


@writing()
def add(*, username: str, role: str, actor: Actor, byline: str = "") -> User:
    """Someone who has no password yet, and so needs a link or a token."""
    access.require_admin(actor)
    user = User(**validation.NewPerson.check(username=username, byline=byline, role=role))
    user.set_unusable_password()
    return enrol(user, actor)


def enrol(user: User, actor: Actor) -> User:
    user.save()
    if not user.byline:
        user.byline = _first_byline(user)
        user.save(update_fields=["byline"])
    _end_first_admin_link(user)
    changelog.record(Action.USER_ADDED, actor, subject=user.username, comment=Role(user.role).label)
    return user


@writing()
def invite(*, username: str, role: str, actor: Actor) -> tuple[User, str]:
    user = add(username=username, role=role, actor=actor)
    return user, issue_link(user_id=user.pk, actor=actor)


@writing()
def admit(*, username: str, role: str, byline: str, actor: Actor) -> tuple[User, bool]:
    """Add someone, or find them unchanged if they have that role. Says whether they are new."""
    user = people.find(username)
    if user is None or role not in Role.values:
        return add(username=username, role=role, byline=byline, actor=actor), True
    access.require_admin(actor)
    if user.role != role or byline not in {"", user.byline}:
        raise Conflict(
            f"{user.username} is already here, as {user.role} with the byline {user.byline}. "
            "Give those for a new link or token, or change them in the browser."
        )
    return access.require_active(user.pk), False


@writing()
def change_role(*, user_id: int, role: str, actor: Actor) -> User:
    access.require_admin(actor)
    user = people.get(user_id)
    validation.NewRole.check(role=role)
    if role != user.role:
        _step_down(user)
        comment = f"{Role(user.role).label} to {role}"
        user.role = role
        user.save(update_fields=["role"])
        changelog.record(Action.ROLE_CHANGED, actor, subject=user.username, comment=comment)
        _end_first_admin_link(user)
    return user


@writing()
def deactivate(*, user_id: int, actor: Actor) -> User:
    """Sessions, tokens and links are destroyed, so that reactivating brings none of them back."""
    access.require_admin(actor)
    user = people.get(user_id)
    if user.is_active:
        _step_down(user)
        user.is_active = False
        user.session_epoch += 1
        user.save(update_fields=["is_active", "session_epoch"])
        user.tokens.all().delete()
        user.links.all().delete()
        PreviewLink.objects.filter(made_by=user).delete()
        changelog.record(Action.USER_DEACTIVATED, actor, subject=user.username)
    return user


@writing()
def reactivate(*, user_id: int, actor: Actor) -> User:
    access.require_admin(actor)
    user = people.get(user_id)
    if not user.is_active:
        user.is_active = True
        user.save(update_fields=["is_active"])
        changelog.record(Action.USER_REACTIVATED, actor, subject=user.username)
    return user


@writing()
def reset_second_factor(*, user_id: int, actor: Actor) -> User:
    """For a lost phone, which may also be signed in."""
    access.require_admin(actor)
    user = people.get(user_id)
    removed, _ = Authenticator.objects.filter(user=user).delete()
    if removed:
        user.session_epoch += 1
        user.save(update_fields=["session_epoch"])
        changelog.record(
            Action.SECOND_FACTOR_CHANGED, actor, subject=user.username, comment="Reset"
        )
    return user


def _first_byline(user: User) -> str:
    """Their username, unless it is an email address or someone else's byline."""
    numbered = (f"Staff member {number}" for number in count(user.pk))
    return next(
        byline
        for byline in chain([user.username], numbered)
        if not validation.EMAIL_LIKE.search(byline)
        and not people.byline_is_taken(byline, other_than=user)
    )


def _step_down(user: User) -> None:
    if not user.is_admin:
        return
    # An invitation may never be taken up, so it does not count as another admin.
    if not any(other.has_joined for other in people.admins().exclude(pk=user.pk)):
        raise Conflict(
            f"{user.username} is the last admin. First make someone else an admin, and let them "
            "sign in."
        )
    # They saw these links, and could use one to take over the account that it is for.
    user.issued_links.all().delete()


def _end_first_admin_link(user: User) -> None:
    if user.is_admin:
        SignInLink.objects.filter(user=None).delete()
