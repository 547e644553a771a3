from dataclasses import dataclass

from records.domain.refusals import Forbidden
from records.models import Interface, Role, User


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is acting, and through what. A reader, a command or a job has no user."""

    user: User | None
    interface: Interface

    def require(self, role: Role) -> User:
        """The user as they are stored now. A service calls this under the write lock.

        A request loads its user before it waits for the lock, and an admin may have demoted or
        deactivated them meanwhile.
        """
        return require_role(User.objects.get(pk=self.user.pk) if self.user else None, role)


def require_role(user: User | None, role: Role) -> User:
    if user is None or not user.has_role(role):
        raise Forbidden(f"This needs the {role} role. Ask an admin if you should have it.")
    return user
