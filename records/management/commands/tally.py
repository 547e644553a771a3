import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from records.domain.input.parsing import MAX_BODY_BYTES, parse_json
from records.domain.problems import Invalid
from records.tally.engine import tally
from records.tally.mapping import parse_mapping


class Command(BaseCommand):
    help = "Print the conditions counted from result files. Needs no database and writes no file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files",
            metavar="FILE",
            nargs="+",
            type=Path,
            help="results as CSV, TSV, JSON, JSON Lines, xlsx, Parquet or NumPy",
        )
        parser.add_argument(
            "--mapping", metavar="FILE", required=True, type=Path, help="how to read them, in JSON"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with options["mapping"].open("rb") as file:
                mapping = parse_mapping(parse_json(file.read(MAX_BODY_BYTES + 1)))
            files = _by_name(options["files"])
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from None
        except Invalid as error:
            raise CommandError(f"The mapping cannot be used.\n{error}") from None
        try:
            result = tally(files, mapping)
        except Invalid as error:
            message = str(error).removeprefix("/files: ")
            raise CommandError(f"The files cannot be tallied.\n{message}") from None
        self.stdout.write(json.dumps(result, indent=2))


def _by_name(paths: list[Path]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in paths:
        if path.exists() and not path.is_file():
            raise CommandError(f"{path} is not a file. Save the results to one first.")
        path.open("rb").close()
        if path.name in files:
            raise CommandError(f"Two files have the same name, {path.name}. Rename one.")
        files[path.name] = path
    return files
