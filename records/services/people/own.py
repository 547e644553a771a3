"""What people do to their own accounts.

Hashing a password is slow on purpose, so it is done before the write lock is taken.
"""

from django.contrib.auth.hashers import make_password

from records.models import Action, Interface, Role, User
from records.selectors import people
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing
from records.services.people import access, validation
from records.services.people.team import enrol


def create_first_admin(
    *, secret: str, username: str, byline: str, email: str, password: str, password_again: str
) -> User:
    people.link(secret, first_admin=True)
    typed = validation.FirstAdmin.check(
        username=username,
        byline=byline,
        email=email,
        password=password,
        password_again=password_again,
    )
    user = User(
        username=typed["username"], byline=typed["byline"], email=typed["email"], role=Role.ADMIN
    )
    user.set_password(password)
    with writing():
        people.link(secret).delete()
        # Again, because either may have been taken while the password was hashed.
        validation.NewPerson.check(username=username, byline=byline, role=user.role)
        return enrol(user, Actor(user, Interface.WEB))


def join(
    *, secret: str, password: str, password_again: str, byline: str = "", email: str = ""
) -> User:
    """Spend a link on a new password. Someone new also gives their byline and email address."""
    user = people.link(secret, first_admin=False).user
    assert user is not None
    is_new = not user.has_usable_password()
    (validation.Joining if is_new else validation.NewPassword).check(
        user, byline=byline, email=email, password=password, password_again=password_again
    )
    hashed = make_password(password)
    with writing():
        # Of two requests with one link, the second finds it gone.
        people.link(secret)
        actor = Actor(user, Interface.WEB)
        if is_new:
            change_details(byline=byline, email=email, actor=actor)
        return _store_password(hashed, actor, comment="With a one-time link")


def change_password(*, password: str, password_again: str, actor: Actor) -> User:
    user = access.require_self(actor)
    validation.NewPassword.check(user, password=password, password_again=password_again)
    hashed = make_password(password)
    with writing():
        return _store_password(hashed, actor)


@writing()
def change_details(*, byline: str, email: str, actor: Actor) -> User:
    """What is already published keeps the byline that it had."""
    user = access.require_self(actor)
    typed = validation.Details.check(user, byline=byline, email=email)
    byline, email = typed["byline"], typed["email"]
    changes = []
    if byline != user.byline:
        changes.append(f"Byline changed from “{user.byline}” to “{byline}”.")
    if email != user.email:
        # The log can never be erased, so it does not hold the address.
        changes.append("Email address changed.")
        user.links.all().delete()
    if changes:
        user.byline, user.email = byline, email
        user.save(update_fields=["byline", "email"])
        comment = " ".join(changes)
        changelog.record(Action.PROFILE_CHANGED, actor, subject=user.username, comment=comment)
    return user


def note_second_factor(*, change: str, actor: Actor) -> None:
    """allauth makes the change. Call this in the same transaction."""
    user = access.require_self(actor)
    changelog.record(Action.SECOND_FACTOR_CHANGED, actor, subject=user.username, comment=change)


def _store_password(hashed: str, actor: Actor, comment: str = "") -> User:
    """This ends their sessions too, since each carries a hash of the password."""
    user = access.require_self(actor)
    user.password = hashed
    user.save(update_fields=["password"])
    user.links.all().delete()
    changelog.record(Action.PASSWORD_CHANGED, actor, subject=user.username, comment=comment)
    return user
