"""What people do to their own accounts.

Hashing a password is slow on purpose, so it is done before the write lock is taken.
"""

from django.contrib.auth.hashers import make_password

from records.models import Action, Interface, Role, User
from records.selectors import people
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing
from records.services.people import access
from records.services.people.answers import Answers
from records.services.people.team import enrol


def create_first_admin(
    *, secret: str, username: str, byline: str, email: str, password: str, password_again: str
) -> User:
    people.link(secret, first_admin=True)
    answers = Answers()
    user = User(
        username=answers.new_username(username),
        byline=answers.byline(byline),
        email=answers.email(email),
        role=Role.ADMIN,
    )
    answers.password(password, again=password_again, user=user)
    answers.check()
    user.set_password(password)
    with writing():
        people.link(secret).delete()
        answers.new_username(username)
        answers.check()
        return enrol(user, Actor(user, Interface.WEB))


def join(
    *, secret: str, password: str, password_again: str, byline: str = "", email: str = ""
) -> User:
    """Spend a link on a new password. Someone new also gives their byline and email address."""
    user = people.link(secret, first_admin=False).user
    assert user is not None
    answers = Answers()
    is_new = not user.has_usable_password()
    if is_new:
        user.byline, user.email = answers.byline(byline), answers.email(email)
    answers.password(password, again=password_again, user=user)
    answers.check()
    hashed = make_password(password)
    with writing():
        # Of two requests with one link, the second finds it gone.
        people.link(secret)
        actor = Actor(user, Interface.WEB)
        if is_new:
            change_details(byline=user.byline, email=user.email, actor=actor)
        return _store_password(hashed, actor, comment="With a one-time link")


def change_password(*, password: str, password_again: str, actor: Actor) -> User:
    answers = Answers()
    answers.password(password, again=password_again, user=actor.require(Role.REPORTER))
    answers.check()
    hashed = make_password(password)
    with writing():
        return _store_password(hashed, actor)


@writing()
def change_details(*, byline: str, email: str, actor: Actor) -> User:
    """What is already published keeps the byline that it had."""
    user = access.require_self(actor)
    answers = Answers()
    byline, email = answers.byline(byline), answers.email(email)
    answers.check()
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
