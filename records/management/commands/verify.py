from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from records.services import installation
from records.services.verification import Verdict, inside, outside

MOST_SHOWN = 100


class Command(BaseCommand):
    help = "Check that history has not been altered: here, or with --url on any dnwm site."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", help="the address of a site to check from outside")
        parser.add_argument(
            "--state", type=Path, help="where to remember that site's checkpoint between runs"
        )

    def handle(self, *, url: str | None, state: Path | None, **options: Any) -> None:
        verdict = self._verdict(url, state)
        if verdict.faults:
            lines = verdict.faults[:MOST_SHOWN]
            if hidden := len(verdict.faults) - len(lines):
                lines.append(f"And {hidden:,} more.")
            raise CommandError("\n".join(["Verification failed.", *lines]))
        for line in verdict.unproved:
            self.stdout.write(f"Not proved: {line}")
        self.stdout.write(
            f"Verified. Ledger entries: {verdict.entries:,}. Records: {verdict.records:,}."
        )

    def _verdict(self, url: str | None, state: Path | None) -> Verdict:
        if url is None and state is None:
            installation.require()
            return inside.verify()
        if url is None or state is None:
            raise CommandError("Give --url and --state together.")
        try:
            return outside.verify(url=url, state=state)
        except outside.CannotVerify as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Cannot use {state}: {error.strerror}.") from None
