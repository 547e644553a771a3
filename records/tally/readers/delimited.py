"""CSV and TSV.

pyarrow reads a block whose rows are all regular. It would join rows at a stray quote mark and does
not say which rows were empty, so any other block goes to the strict `csv` module.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import TextIO

import numpy as np
import polars as pl
import pyarrow
from numpy.typing import NDArray
from pyarrow import csv as arrow

from records.domain.problems import Invalid
from records.tally.limits import MAX_COLUMNS, MAX_ROW_BYTES
from records.tally.readers import blocks, header, text
from records.tally.readers.source import Block, Request, Source, Table, numbered
from records.tally.suggestions import suggest

BLOCK_BYTES = 2**22
# The comma is last so that a single column of decimal commas stays a single column.
_SEPARATORS = ";\t|,"

csv.field_size_limit(MAX_ROW_BYTES)


@dataclass
class _Sample:
    """The first rows, as one separator divides them."""

    separator: str
    rows: list[list[str]]
    # Whether every row but the header ends with a separator.
    trailing: bool = False


def tables(source: Source) -> list[Table]:
    return [Table(None, max((header.names(each.rows) for each in _samples(source)), key=len))]


def read(source: Source, request: Request) -> Iterator[Block]:
    samples = _samples(source)
    found = [(head, each) for each in samples if (head := header.find(source, each.rows, request))]
    if not found:
        likeliest = max(samples, key=lambda each: len(header.names(each.rows)))
        raise header.missing(source, request, likeliest.rows)
    head, sample = max(found, key=lambda candidate: len(candidate[0].cells))
    if len(head.cells) > MAX_COLUMNS:
        raise source.refusal("too_large", f"There are more than {MAX_COLUMNS:,} columns.")
    decimal_comma = sample.separator == ";" and len(head.cells) > 1
    with text.opened(source) as file:
        for block in blocks.merged(_Body(source, request, head, sample).read(file)):
            yield replace(block, decimal_comma=decimal_comma)


def _rows(source: Source, file: TextIO, separator: str) -> Iterator[list[str]]:
    return csv.reader(text.lines(source, file), delimiter=separator, skipinitialspace=True)


def _samples(source: Source) -> list[_Sample]:
    samples = [_sample(source, separator) for separator in _SEPARATORS]
    # R and NumPy separate with spaces unless told otherwise.
    if all(len(header.names(each.rows)) < 2 for each in reversed(samples)):
        spaced = _sample(source, " ")
        return [spaced] if len(header.names(spaced.rows)) > 1 else samples
    return samples


def _sample(source: Source, separator: str) -> _Sample:
    rows = []
    # With the wrong separator, a quote mark can open a cell that is too long to read.
    with text.opened(source) as file, suppress(csv.Error):
        quoted = all(line.startswith('"') for line in islice(text.lines(source, file), 2))
        file.seek(0)
        for cells in islice(_rows(source, file, separator), header.SAMPLE_ROWS):
            rows.append([cell[: header.LONGEST_CELL] for cell in cells[: MAX_COLUMNS + 1]])
    if separator == " " and rows and rows[0][:1] == ["#"]:
        del rows[0][0]
    below = list(filter(None, rows[1:]))
    is_under_header = below and rows[0] and any(map(header.is_result, below[0]))
    if not (is_under_header and all(len(cells) == len(rows[0]) + 1 for cells in below)):
        return _Sample(separator, rows)
    # Each row has one more cell than the header: R's row name, or nothing after a last separator.
    # Unquoted and between commas, it could also be half of a decimal.
    firsts = [cells[0] for cells in below]
    row_names = (quoted or separator != ",") and len(set(firsts)) == len(firsts)
    if any(cells[-1].strip() for cells in below):
        return _Sample(separator, [["", *rows[0]], *rows[1:]] if row_names else rows)
    if row_names and firsts[0] == "1" and not suggest(rows[0][:1])["id"]:
        return _Sample(separator, rows)
    return _Sample(separator, [rows[0], *(cells[:-1] for cells in rows[1:])], trailing=True)


class _Body:
    """The rows below the header. `row` is the number of the next one."""

    def __init__(self, source: Source, request: Request, head: header.Header, sample: _Sample):
        self.source, self.head, self.row = source, head, head.row + 1
        self.separator, self.width = sample.separator, len(head.cells)
        self.trailing = sample.trailing and head.row == 1
        self.gathered = blocks.TextRows(head, request)
        taken = {head.positions[name] for name in request.scores | request.reasons}
        others = (at for at in range(self.width) if request.unlabelled and at not in taken)
        # One past the last column stands for a heading that is absent, or not wanted.
        self.wanted = [*head.positions.values(), next(others, self.width)]

    def read(self, file: TextIO) -> Iterator[Block]:
        list(islice(_rows(self.source, file, self.separator), self.head.row))
        for piece in text.blocks(self.source, file, BLOCK_BYTES):
            later, has_quotes = text.lines(self.source, file), b'"' in piece
            quoted = has_quotes and not (self.separator == "\t" and self._uneven_line is None)
            if quoted and np.count_nonzero(_quote_marks(piece)) % 2:
                piece += "".join(_to_closing_quote(later)).encode()
            block = self._regular(piece, quoted=quoted) or self._strictly(
                piece.decode(), later, quoted=quoted
            )
            if has_quotes and not quoted:
                block = replace(block, columns={n: _unquote(c) for n, c in block.columns.items()})
            yield block

    @cached_property
    def _uneven_line(self) -> int | None:
        """The first line that is not a whole row by itself.

        Many tools write TSV with no quoting at all. Where every line is a whole row, a quote
        mark is only text, and reading it as CSV would join rows.
        """
        tabs = self.width - 1 + self.trailing
        with text.opened(self.source) as file:
            lines = islice(enumerate(text.lines(self.source, file), 1), self.head.row, None)
            return next((n for n, line in lines if line.count("\t") != tabs and line.strip()), None)

    def _regular(self, data: bytes, *, quoted: bool) -> Block | None:
        """The rows, unless one is ragged, empty or misquoted."""
        if self.gathered.empty or self.trailing or self.separator == " ":
            return None
        if quoted and not _is_well_quoted(data, self.separator):
            return None
        names = list(map(str, range(self.width)))
        wanted = [names[at] for at in dict.fromkeys(self.wanted) if at < self.width]
        try:
            table = arrow.read_csv(
                pyarrow.BufferReader(data),
                # In one piece: the other core is busy counting the block before.
                arrow.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                arrow.ParseOptions(
                    delimiter=self.separator,
                    quote_char=quoted and '"',
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                ),
                arrow.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(wanted, pyarrow.large_string()),
                    null_values=[""],
                    strings_can_be_null=True,
                    include_columns=wanted,
                ),
            )
        except pyarrow.ArrowInvalid:
            return None
        found = {int(name): pl.Series(table[name]) for name in wanted}
        # Only a cell that is empty or starts with a space sorts before "!".
        blanks = (cells.has_nulls() or (cells < "!").any() for cells in found.values())
        if all(blanks) and re.search(rf'\n[ \t"{self.separator}]*\n', "\n" + data.decode()):
            return None
        rows = numbered(self.row, len(table))
        self.row += len(table)
        found[self.width] = pl.repeat(None, len(table), dtype=pl.String, eager=True)
        return self.gathered.block([found[at] for at in self.wanted], rows)

    def _strictly(self, piece: str, later: Iterator[str], *, quoted: bool) -> Block:
        """Row by row, going on into later lines for as long as a quoted cell is open."""
        lines = io.StringIO(piece)
        reader = csv.reader(
            chain(lines, later),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        while (start := lines.tell()) < len(piece):
            try:
                cells = next(reader)
            except csv.Error:
                raise self._misquoted() from None
            # pandas writes a lone missing score as "", which is not an empty row.
            if "".join(cells).strip() or (self.width == 1 and piece.startswith('""\n', start)):
                if len(cells) != self.width + self.trailing or "".join(cells[self.width :]).strip():
                    raise self._ragged(cells)
                cells.append("")
                self.gathered.add(self.row, [cells[at] or None for at in self.wanted])
            elif max(len(cells), 1) == self.width:
                self.gathered.add_empty(range(self.row, self.row + 1))
            self.row += 1
        return self.gathered.take()

    def _ragged(self, cells: list[str]) -> Invalid:
        width = len(cells)
        detail = f"The header has {self.width} cells and this row has {width}"
        if width > self.width:
            detail += f", so column {self.width + 1} has no name. "
            detail += "Put quote marks round any cell that holds the separator."
        elif cells[0].startswith(("```", "#")):
            detail += ". It looks like a comment or a code fence. Remove it."
        elif width == self.width:
            detail = "The rows above end with a separator and this one does not. Make them alike."
        else:
            detail += f", so column {width + 1} is missing. "
            detail += "Is the file cut short, or is there a line break outside quotes?"
        return self.source.refusal("ragged_row", detail, row=self.row)

    def _misquoted(self) -> Invalid:
        detail = (
            "A quote mark opens a cell and does not close it. "
            "Check that the file is not cut short, and double any quote marks inside a cell."
        )
        if self.separator == "\t":
            detail += f" If quote marks are only text here, row {self._uneven_line} is ragged."
        return self.source.refusal("unclosed_quote", detail, row=self.row)


def _quote_marks(data: bytes) -> NDArray[np.bool_]:
    return np.equal(np.frombuffer(data, np.uint8), ord('"'))


def _is_well_quoted(data: bytes, separator: str) -> bool:
    """Whether every quote mark is round a whole cell, or doubled inside one.

    Taken in pairs, the first of each then follows a cell's edge or a mark, and the second precedes
    one. The block ends with a line feed, which also stands before its first byte.
    """
    text, marks = np.frombuffer(data, np.uint8), np.flatnonzero(_quote_marks(data))
    beside = np.concatenate([text[marks[::2] - 1], text[marks[1::2] + 1]]).tobytes()
    return len(marks) % 2 == 0 and not beside.translate(None, f'"\n{separator}'.encode())


def _to_closing_quote(lines: Iterator[str]) -> Iterator[str]:
    """The rest of a quoted cell, so that a block can end with a whole row."""
    size = 0
    for line in lines:
        yield line
        if line.count('"') % 2 or (size := size + len(line)) > BLOCK_BYTES:
            return


def _unquote(cells: pl.Series) -> pl.Series:
    if not cells.str.starts_with('"').any():
        return cells
    inner = cells.str.extract(r'^"((?:[^"]|"")*)"$').str.replace_all('""', '"', literal=True)
    return inner.fill_null(cells)
