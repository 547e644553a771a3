"""A reader for each format, all giving the same blocks of cells."""

import csv
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol
from xml.etree.ElementTree import ParseError

import polars as pl
from pydantic_core import PydanticCustomError

from records.domain import readers
from records.domain.problems import invalid
from records.tally.limits import MAX_FILES, Budget
from records.tally.readers import delimited, foot, json_tables, parquet, text, workbook
from records.tally.readers.source import Block, Foot, Request, Source, Table

_ZIP, _PARQUET = b"PK\x03\x04", b"PAR1"
_OTHER_FORMATS = {
    (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9"): "It is compressed. Unpack it first.",
    (b"\xd0\xcf\x11\xe0",): "It is an old or protected workbook. Save it as plain xlsx or as CSV.",
    (b"\x80", b"\x93NUMPY", b"ARROW1", b"%PDF", b"\x89PNG"): "Save the results as CSV or JSON.",
}
_DAMAGE = (
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    csv.Error,
    # What zipfile raises for a missing, cut, oddly packed or encrypted member.
    EOFError,
    LookupError,
    ValueError,
    RuntimeError,
    OSError,
)


class _Reader(Protocol):
    def tables(self, source: Source) -> list[Table]: ...
    def read(self, source: Source, request: Request) -> Iterator[Block]: ...


def open_all(files: Mapping[str, Path], encoding: str | None = None) -> dict[str, Source]:
    """The files of one tally, refused at once if they are too large together."""
    if not 1 <= len(files) <= MAX_FILES:
        raise invalid("/files", "out_of_range", f"Give from 1 to {MAX_FILES} files.")
    for name in files:
        try:
            readers.text(name)
        except PydanticCustomError as error:
            detail = f"A file's name cannot go in a record. {error.message()}"
            raise invalid("/files", "invalid", detail) from None
    budget = Budget()
    sources = {name: Source(name, path, budget, encoding) for name, path in files.items()}
    for source in sources.values():
        with _plain_errors(source):
            zipped = _start(source).startswith(_ZIP)
            size = workbook.unpacked_size(source) if zipped else source.path.stat().st_size
        budget.spend(size=size)
    return sources


def tables(source: Source) -> list[Table]:
    with _plain_errors(source):
        return _reader(source).tables(source)


def read(source: Source, request: Request) -> Iterator[Block]:
    source.foot = Foot()
    with _plain_errors(source):
        yield from _reader(source).read(source, request)
    foot.check(source, request)


def _reader(source: Source) -> _Reader:
    start = _start(source)
    if start.startswith(_ZIP):
        return workbook
    if start.startswith(_PARQUET):
        return parquet
    for marks, advice in _OTHER_FORMATS.items():
        if start.startswith(marks):
            raise source.refusal("unknown_format", f"This kind of file cannot be read. {advice}")
    first = next(filter(None, map(bytes.strip, text.blocks(source, 4096))), b"")
    if not first:
        raise source.refusal("empty_file", "The file is empty.")
    if b"\0" in first[:4]:
        raise source.refusal("unreadable", "This is not plain text. Save it again as UTF-8.")
    suffix = Path(source.name).suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or first.startswith((b'{"', b"[{")):
        return json_tables
    return json_tables if first[:1] in b"{[" and suffix not in (".csv", ".tsv") else delimited


def _start(source: Source) -> bytes:
    with source.path.open("rb") as file:
        return file.read(8)


@contextmanager
def _plain_errors(source: Source) -> Iterator[None]:
    """The libraries' own messages quote the data, so they are never passed on."""
    try:
        yield
    except _DAMAGE:
        detail = (
            "The file is damaged or cut short, or is not CSV, TSV, JSON, JSON Lines, xlsx or "
            "Parquet. Save it again."
        )
        raise source.refusal("unreadable", detail) from None
