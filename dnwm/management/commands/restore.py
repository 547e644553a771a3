from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command

from dnwm import data_folder
from records.services import backups


class Command(BaseCommand):
    help = "Load an archive from `dnwm backup` into an empty installation, and verify it."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with data_folder.lock():
                backups.restore(file)
        except backups.ArchiveError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Cannot use {error.filename or file}: {error.strerror}.") from None
        self.stdout.write(f"Restored {file}.")
        call_command("verify", stdout=self.stdout)
