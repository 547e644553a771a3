from typing import Any

from django.core.management.commands import migrate

from records.services import installation, schema


class Command(migrate.Command):
    help = "Bring the database up to date, and set up a new installation."

    def handle(self, *args: Any, **options: Any) -> None:
        with schema.changing():
            super().handle(*args, **options)
        partial = any(options[name] for name in ("app_label", "plan", "check_unapplied", "prune"))
        # `restore` and the tests call this too, and need the tables empty.
        if self._called_from_command_line and not partial:  # type: ignore[attr-defined]
            installation.install()

    def migration_progress_callback(self, *args: Any, **kwargs: Any) -> None:
        schema.run_deferred_checks()
        super().migration_progress_callback(*args, **kwargs)
