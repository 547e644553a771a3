"""Who may change an account. Call these under the write lock."""

from records.domain.refusals import Conflict
from records.models import Interface, Role, User
from records.selectors import people
from records.services.actors import Actor


def require_admin(actor: Actor) -> None:
    """Whoever can run a command already has the database."""
    if actor.interface != Interface.COMMAND:
        actor.require(Role.ADMIN)


def require_self(actor: Actor) -> User:
    return actor.require(Role.REPORTER)


def require_active(user_id: int) -> User:
    user = people.get(user_id)
    if not user.is_active:
        raise Conflict(f"{user.username} is deactivated. An admin must reactivate them first.")
    return user
