import fcntl
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate

from records.services import installation


class Command(migrate.Command):
    help = "Bring the database up to date, and set up a new installation."

    def handle(self, *args: Any, **options: Any) -> None:
        # Commands that start together on a new installation take turns to find its tables.
        with (settings.DATA_DIR / "migrate.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            super().handle(*args, **options)
        partial = any(options[name] for name in ("app_label", "plan", "check_unapplied", "prune"))
        # `restore` and the tests call this too, and need the tables empty.
        if self._called_from_command_line and not partial:  # type: ignore[attr-defined]
            installation.install()
