import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from records.domain.documents.validation import document_from
from records.domain.exports.export import calculate
from records.domain.exports.formats import Publisher
from records.domain.input.parsing import MAX_EXPORT_BYTES, parse_json_or_export
from records.domain.problems import Invalid


class Command(BaseCommand):
    help = "Print the export for a document. Needs no database and writes no file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", metavar="FILE", help="a JSON document or export, or - for standard input"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            data = document_from(parse_json_or_export(_read(options["file"])))
            export = calculate(data, publisher=cast(Publisher, settings.PUBLISHER))
        except Invalid as error:
            raise CommandError(f"The document cannot be calculated.\n{error}") from None
        self.stdout.write(json.dumps(export, indent=2))


def _read(name: str) -> bytes:
    # One byte over the limit is enough to refuse it.
    if name == "-":
        return sys.stdin.buffer.read(MAX_EXPORT_BYTES + 1)
    try:
        with Path(name).open("rb") as file:
            return file.read(MAX_EXPORT_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None
