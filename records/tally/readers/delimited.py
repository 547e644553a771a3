"""CSV and TSV.

polars pads short rows and can join rows at a stray quote mark, so it is given only blocks whose
every row is known to be whole. Any other block goes through the strict `csv` module, which is
slower and says where the fault is.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import chain, islice
from operator import or_

import numpy as np
import polars as pl

from records.domain.problems import Invalid
from records.tally.limits import MAX_COLUMNS, MAX_ROW_BYTES
from records.tally.readers import header, text
from records.tally.readers.source import FOOT_ROWS, Block, Request, Source, Table, numbered

# From 8 MB, polars' allocator asks the system afresh for every buffer.
BLOCK_BYTES = 7 * 2**20
_BLOCKS_COUNTED_AT_ONCE = 3
# The comma is last so that a single column of decimal commas stays a single column.
_SEPARATORS = ";\t|,"

csv.field_size_limit(MAX_ROW_BYTES)


def tables(source: Source) -> list[Table]:
    return [Table(None, _names(next(text.lines(source, BLOCK_BYTES), b"")))]


def read(source: Source, request: Request) -> Iterator[Block]:
    blocks = text.lines(source, BLOCK_BYTES)
    first = next(blocks, b"")
    found = [
        (head, separator)
        for separator in _SEPARATORS
        if (head := header.find(source, _sample(first, separator)[0], request))
    ]
    if not found:
        raise header.missing(source, request, _names(first))
    head, separator = max(found, key=lambda candidate: candidate[0].width)
    if head.width > MAX_COLUMNS:
        raise source.refusal("too_large", f"There are more than {MAX_COLUMNS:,} columns.")
    _, start = _sample(first, separator, rows=head.row)
    body = _Body(source, head, separator, row=head.row + 1)
    parsed = body.read(chain([first[start:]], blocks))
    while parts := list(islice(parsed, _BLOCKS_COUNTED_AT_ONCE)):
        columns = {name: pl.concat([p.columns[name] for p in parts]) for name in head.positions}
        yield Block(columns, pl.concat([p.rows for p in parts]), parts[0].decimal_comma)


def _sample(
    block: bytes, separator: str, *, rows: int = header.SAMPLE_ROWS
) -> tuple[list[list[str]], int]:
    """The first rows, and where they end."""
    file = io.BytesIO(block)
    reader = csv.reader(map(bytes.decode, file), delimiter=separator, skipinitialspace=True)
    return [cells[: MAX_COLUMNS + 1] for cells in islice(reader, rows)], file.tell()


def _names(block: bytes) -> list[str]:
    return max((header.names(_sample(block, separator)[0]) for separator in _SEPARATORS), key=len)


@dataclass
class _Body:
    """The rows below the header. `row` is the number of the next one."""

    source: Source
    head: header.Header
    separator: str
    row: int
    empty_row: int | None = None
    last_rows: deque[tuple[int, Sequence[str]]] = field(
        default_factory=lambda: deque(maxlen=FOOT_ROWS)
    )

    def read(self, blocks: Iterator[bytes]) -> Iterator[Block]:
        rest = b""
        for block in blocks:
            block = rest + block
            has_quotes = b'"' in block
            quoted = has_quotes and not (self.separator == "\t" and self._uneven_line is None)
            count, end = self._whole_rows(block, quoted=quoted)
            columns = self._parse(block[:end], count, quoted=quoted) if count else None
            if columns is not None:
                rows, rest = numbered(self.row, count), block[end:]
                self.row += count
                last = self._last_rows(block, end, quoted=quoted)
                self.last_rows.extend(enumerate(last, self.row - len(last)))
            else:
                columns, rows = self._parse_strictly(block, blocks, quoted=quoted)
                rest = b""
            if has_quotes and not quoted:
                columns = {name: _unquote(cells) for name, cells in columns.items()}
            yield self._block(columns, rows)
        if rest:
            yield self._block(*self._parse_strictly(rest, blocks, quoted=True))
        self.source.foot.rows = dict(self.last_rows)

    def _last_rows(self, block: bytes, end: int, *, quoted: bool) -> list[list[str]]:
        """The cells of the last few whole rows, found by going back from `end`."""
        rows: list[list[str]] = []
        start, quotes = end, 0
        while self.head.unlabelled and start and len(rows) < FOOT_ROWS:
            line = block.rfind(b"\n", 0, start - 1) + 1
            quotes += block.count(b'"', line, start) if quoted else 0
            start = line
            if quotes % 2 == 0:
                # Quoted text may hold separators and line breaks, which only need to go.
                pieces = block[start : end - 1].decode().split('"')
                if quoted:
                    pieces[1::2] = [piece.replace(self.separator, " ") for piece in pieces[1::2]]
                rows.append("".join(pieces).split(self.separator))
                end = start
        return rows[::-1]

    def _block(self, columns: dict[str, pl.Series], rows: pl.Series) -> Block:
        if self.empty_row is not None and len(rows) and rows[-1] > self.empty_row:
            raise header.unclear_empty_row(self.source, self.empty_row)
        return Block(columns, rows, decimal_comma=self.separator == ";" and self.head.width > 1)

    @cached_property
    def _uneven_line(self) -> int | None:
        """The first line that is not a whole row by itself.

        Many tools write TSV with no quoting at all. Where every line is a whole row, a quote
        mark is only text, and reading it as CSV would join rows.
        """
        seen = 0
        for block in text.lines(Source(self.source.name, self.source.path), BLOCK_BYTES):
            count, _ = self._whole_rows(block, quoted=False)
            for number, line in enumerate([] if count else block.split(b"\n"), seen + 1):
                uneven = line.count(b"\t") + 1 != self.head.width
                if uneven and number > self.head.row and line.strip():
                    return number
            seen += count or block.count(b"\n")
        return None

    def _whole_rows(self, block: bytes, *, quoted: bool) -> tuple[int, int]:
        """How many rows there are and where the last ends, or no rows if any is irregular."""
        separator, end = self.separator.encode(), len(block)
        codes = _codes(block)
        outline = _only(b'"\n' + separator, codes)
        # Where quote marks pair up within cells, they hide no separator or line break.
        if quoted and (outline.count(b'"') != 2 * outline.count(b'""') or _has_spaced_quote(codes)):
            outside, end = _outside_quotes(block, separator)
            outline = _only(b"\n" + separator, _codes(outside))
        elif b'"' in outline:
            outline = outline.translate(None, b'"')
        count = len(outline) // self.head.width
        whole = outline == (separator * (self.head.width - 1) + b"\n") * count
        return (count, end) if whole else (0, 0)

    def _parse(self, block: bytes, count: int, *, quoted: bool) -> dict[str, pl.Series] | None:
        """The requested columns of whole rows, or None if one may be empty or misquoted."""
        names = [str(position) for position in range(self.head.width)]
        # A first cell such as "x^2" would be taken for compressed data, so it gets a line above.
        is_plain = re.match(rb'(?!x)["\w]', block)
        scan = pl.scan_csv(
            block if is_plain else self.separator.join(names).encode() + b"\n" + block,
            has_header=not is_plain,
            schema=dict.fromkeys(names, pl.String),
            separator=self.separator,
            quote_char='"' if quoted else None,
        )
        wanted = [names[position] for position in dict.fromkeys(self.head.positions.values())]
        try:
            blank = frame = scan.select(wanted).collect(engine="in-memory")
        except pl.exceptions.ComputeError:
            return None
        for name in wanted:
            if len(blank):
                # Only a cell that is empty or starts with a space sorts before "!".
                blank = blank.filter((blank[name] < "!").fill_null(True))
        empty_row = rb'\n[ \t"%b]*\n' % self.separator.encode()
        if len(frame) != count or (len(blank) and re.search(empty_row, b"\n" + block)):
            return None
        return {name: frame[str(position)] for name, position in self.head.positions.items()}

    def _parse_strictly(
        self, block: bytes, later: Iterator[bytes], *, quoted: bool
    ) -> tuple[dict[str, pl.Series], pl.Series]:
        """Read row by row, going on into later blocks for as long as a quoted cell is open."""
        lines = _Lines(block, later)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if quoted or self.separator != "\t" else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        rows: list[int] = []
        kept: dict[int, list[str]] = {position: [] for position in self.head.positions.values()}
        try:
            while lines.waiting:
                cells = next(reader)
                # pandas writes a lone missing score as "", which is not an empty row.
                if "".join(cells).strip() or (self.head.width == 1 and lines.last == b'""\n'):
                    if len(cells) != self.head.width:
                        raise self._ragged(len(cells))
                    rows.append(self.row)
                    self.last_rows.append((self.row, cells))
                    for position, column in kept.items():
                        column.append(cells[position])
                elif self.head.only_scores and max(len(cells), 1) == self.head.width:
                    self.empty_row = self.empty_row or self.row
                self.row += 1
        except csv.Error:
            raise self._misquoted() from None
        columns = {
            name: pl.Series(kept[position], dtype=pl.String)
            for name, position in self.head.positions.items()
        }
        return columns, pl.Series(rows, dtype=pl.UInt32)

    def _ragged(self, width: int) -> Invalid:
        detail = f"The header has {self.head.width} cells and this row has {width}"
        if width < self.head.width:
            detail += f", so column {width + 1} is missing. Is the file cut short?"
        else:
            detail += (
                f", so column {self.head.width + 1} has no name. "
                "Put quote marks round any cell that holds the separator."
            )
        return self.source.refusal("ragged_row", detail, row=self.row)

    def _misquoted(self) -> Invalid:
        detail = (
            "A quote mark opens a cell and does not close it. "
            "Check that the file is not cut short, and double any quote marks inside a cell."
        )
        if self.separator == "\t":
            detail += f" If quote marks are only text here, row {self._uneven_line} is ragged."
        return self.source.refusal("unclosed_quote", detail, row=self.row)


class _Lines:
    """The lines of one block, and of the next only if more are asked for."""

    def __init__(self, block: bytes, later: Iterator[bytes]) -> None:
        self.waiting = block.splitlines(keepends=True)[::-1]
        self.last = b""
        self._later = later

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not self.waiting:
            self.waiting = next(self._later).splitlines(keepends=True)[::-1]
        self.last = self.waiting.pop()
        return self.last.decode()


def _codes(block: bytes) -> pl.Series:
    """polars searches these several times as fast as `bytes` does, and lets other threads run."""
    return pl.Series(np.frombuffer(block, np.uint8))


def _only(kept: bytes, codes: pl.Series) -> bytes:
    found = codes.filter(reduce(or_, (codes == code for code in kept)))
    return bytes(found.implode().cast(pl.Binary).item())


def _has_spaced_quote(codes: pl.Series) -> bool:
    return ((codes[:-1] == ord(" ")) & (codes[1:] == ord('"'))).any()


def _outside_quotes(block: bytes, separator: bytes) -> tuple[bytes, int]:
    """The finished rows without their quoted text, and where they end.

    Nothing if a quote mark is anywhere but round a cell.
    """
    pieces, end = block.split(b'"'), len(block)
    # Odd-numbered pieces are inside quotes. A row that is still open waits for the next block.
    while len(pieces) > 1 and (len(pieces) % 2 == 0 or b"\n" not in pieces[-1]):
        end -= len(pieces.pop()) + 1
    finished, line_feed, unfinished = pieces.pop().rpartition(b"\n")
    outside = b'"'.join([*pieces[::2], finished + line_feed])
    kinds = bytes(byte if byte in b'"\n' + separator else ord("x") for byte in range(256))
    shape = outside.translate(kinds)
    return (b"", 0) if b'x"' in shape or b'"x' in shape else (outside, end - len(unfinished))


def _unquote(cells: pl.Series) -> pl.Series:
    if not cells.str.starts_with('"').any():
        return cells
    inner = cells.str.extract(r'^"((?:[^"]|"")*)"$').str.replace_all('""', '"', literal=True)
    return inner.fill_null(cells)
