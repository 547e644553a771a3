"""A reader for each format, all giving the same blocks of cells."""

import csv
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tokenize import TokenError
from typing import Protocol, cast

import polars as pl
from pydantic_core import PydanticCustomError

from records.domain.input import scalars
from records.domain.problems import invalid
from records.tally.limits import MAX_FILES, Budget
from records.tally.readers import text
from records.tally.readers.source import Block, Request, Source, Table

_ZIP, _PARQUET, _NUMPY = b"PK\x03\x04", b"PAR1", b"\x93NUMPY"
_OTHER_FORMATS = {
    (b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9", text.GZIP, _ZIP, _PARQUET, _NUMPY): (
        "It is compressed. Unpack it first."
    ),
    (b"\xd0\xcf\x11\xe0",): "It is an old or protected workbook. Save it as plain xlsx or as CSV.",
    (b"\x80",): "It is a pickle, which can run code. Save the results as CSV or JSON.",
    (b"ARROW1", b"%PDF", b"\x89PNG"): "Save the results as CSV or JSON.",
}
# What the libraries raise for a damaged file. SyntaxError is the base of XML's errors.
_DAMAGE = (
    *(pl.exceptions.PolarsError, pl.exceptions.PanicException, zipfile.BadZipFile, zlib.error),
    *(csv.Error, TokenError, SyntaxError, EOFError, LookupError, ValueError, TypeError),
    *(OverflowError, RuntimeError, OSError),
)


class _Reader(Protocol):
    def tables(self, source: Source) -> list[Table]: ...
    def read(self, source: Source, request: Request) -> Iterator[Block]: ...


def open_all(files: Mapping[str, Path], encoding: str | None = None) -> dict[str, Source]:
    """The files of one tally, refused at once if they unpack to too much together."""
    if not 1 <= len(files) <= MAX_FILES:
        raise invalid("/files", "out_of_range", f"Give from 1 to {MAX_FILES} files.")
    for name in files:
        try:
            scalars.text(name)
        except PydanticCustomError as error:
            detail = f"A file's name cannot go in a record. {error.message()}"
            raise invalid("/files", "invalid", detail) from None
    budget = Budget()
    sources = {name: Source(name, path, budget, encoding) for name, path in files.items()}
    for source in sources.values():
        with _plain_errors(source):
            for size in _unpacked_sizes(source):
                budget.spend(size=size)
    return sources


def tables(source: Source) -> list[Table]:
    with _plain_errors(source):
        return _reader(source).tables(source)


def read(source: Source, request: Request) -> Iterator[Block]:
    with _plain_errors(source):
        yield from _reader(source).read(source, request)


def _unpacked_sizes(source: Source) -> Iterator[int]:
    if source.starts_with(_ZIP):
        with zipfile.ZipFile(source.path) as archive:
            yield sum(member.file_size for member in archive.infolist())
    elif source.starts_with(text.GZIP):
        # The size that a gzip file states can be false, so it is measured.
        yield from text.measure(source)
    else:
        yield source.path.stat().st_size


def _reader(source: Source) -> _Reader:
    # Imported on demand, so that a CSV file does not wait for the workbook library to load.
    return cast(_Reader, import_module(f"{__name__}.{_format(source)}"))


def _format(source: Source) -> str:
    if source.starts_with(_PARQUET):
        return "parquet"
    if source.starts_with(_NUMPY):
        return "arrays"
    if source.starts_with(_ZIP):
        with zipfile.ZipFile(source.path) as archive:
            members = archive.namelist()
        if all(name.endswith(".npy") for name in members):
            return "arrays"
        if "[Content_Types].xml" in members and "xl/workbook.bin" not in members:
            return "workbook"
        detail = "This is an archive, not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
        raise source.refusal("unknown_format", detail)
    for marks, advice in _OTHER_FORMATS.items():
        if next(text.pieces(source), b"").startswith(marks):
            raise source.refusal("unknown_format", f"This kind of file cannot be read. {advice}")
    with text.opened(source) as file:
        first = next(filter(None, map(str.strip, iter(lambda: file.read(4096), ""))), "")
    if not first:
        raise source.refusal("empty_file", "The file is empty.")
    if "\0" in first[:4]:
        raise source.refusal("unreadable", "This is not plain text. Save it again as UTF-8.")
    if first.startswith(('{"', "[{")) or (first[0] in "{[" and source.suffix not in ("csv", "tsv")):
        return "json_tables"
    named_json = source.suffix in ("json", "jsonl", "ndjson")
    return "json_tables" if named_json and first[0] not in "-0123456789" else "delimited"


@contextmanager
def _plain_errors(source: Source) -> Iterator[None]:
    """The libraries' own messages quote the data, so they are never passed on."""
    try:
        yield
    except _DAMAGE:
        detail = (
            "The file is damaged or cut short, or is not CSV, TSV, JSON, JSON Lines, xlsx, "
            "Parquet or NumPy. Save it again."
        )
        raise source.refusal("unreadable", detail) from None
