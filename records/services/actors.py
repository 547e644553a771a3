from dataclasses import dataclass

from records.domain.refusals import Forbidden
from records.models import Interface, Role, User


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is acting, and through what. A reader, a command or a job has no user."""

    user: User | None
    interface: Interface

    def require(self, role: Role) -> User:
        if self.user is None or not self.user.has_role(role):
            raise Forbidden(f"This needs the {role} role. Ask an admin if you should have it.")
        return self.user
