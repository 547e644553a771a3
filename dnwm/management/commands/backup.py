import signal
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from records.services import backups, installation


class Command(BaseCommand):
    help = "Write the whole register, with its accounts and signing key, to one archive."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        # Python's default would exit without deleting the unfinished archive.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit("The backup was stopped."))
        installation.require()
        try:
            manifest = backups.back_up(file)
        except backups.ArchiveError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        if manifest.signing_key:
            self.stdout.write(
                f"Wrote {file}. It holds drafts and the signing key: keep it private."
            )
        else:
            self.stdout.write(f"Wrote {file}. It holds drafts: keep it private.")
            self.stderr.write(
                "It has no signing key, because this installation's is missing or wrong."
                " Keep any earlier backup, which has it."
            )
