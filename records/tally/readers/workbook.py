"""Excel workbooks: which sheet holds the table, and which of its rows are examples."""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from xml.etree.ElementTree import Element
from zipfile import ZipFile

import polars as pl

from records.tally.readers import header, xlsx
from records.tally.readers.source import FOOT_ROWS, Block, Request, Source, Table

Row = Mapping[int, Element]
Columns = dict[str, list[xlsx.Cell]]


def tables(source: Source) -> list[Table]:
    with ZipFile(source.path) as archive:
        book = xlsx.Book(source, archive)
        return [
            Table(name, header.names(_Sheet(source, book, name).sample)) for name in book.sheets
        ]


def read(source: Source, request: Request) -> Iterator[Block]:
    with ZipFile(source.path) as archive:
        book = xlsx.Book(source, archive)
        names = list(filter(request.accepts, book.sheets))
        if not names:
            raise source.no_table(request, found=book.sheets)
        chosen, found = None, list[str]()
        for name in names:
            sheet = _Sheet(source, book, name)
            if head := header.find(source, sheet.sample, request):
                if chosen:
                    raise source.several_tables([chosen[0].name, name])
                chosen = sheet, head
            else:
                found = found or header.names(sheet.sample)
        if not chosen:
            raise header.missing(source, request, found)
        source.share_read = 1
        yield chosen[0].block(chosen[1])


def unpacked_size(source: Source) -> int:
    """As the archive states it. No more than that is ever read from it."""
    with ZipFile(source.path) as archive:
        return sum(member.file_size for member in archive.infolist())


class _Sheet:
    def __init__(self, source: Source, book: xlsx.Book, name: str) -> None:
        self.source, self.name, self._book = source, name, book
        first = dict(takewhile(lambda row: row[0] <= header.SAMPLE_ROWS, book.rows(name, [])))
        used = self._used(first.values())
        self._columns = range(min(used, default=0), max(used, default=-1) + 1)
        self.sample = self._spelt_out([first.get(n + 1, {}) for n in range(max(first, default=0))])

    def block(self, head: header.Header) -> Block:
        """The mapped columns, whole, because merged cells are listed after the last row."""
        wanted = [self._columns[position] for position in head.positions.values()]
        scores = [self._columns[position] for position in head.scores]
        rows: list[int] = []
        kept: list[xlsx.Cell] = []
        merged: list[str] = []
        last = deque[Row](maxlen=FOOT_ROWS)
        for number, row in self._book.rows(self.name, merged):
            cells = list(map(self._book.value, map(row.get, wanted)))
            if number > head.row and (any(map(_is_filled, cells)) or self._has_content(row)):
                if head.only_scores and number != (expected := head.row + len(rows) + 1):
                    raise header.unclear_empty_row(self.source, expected)
                if head.unlabelled and any(self._book.sums_up(row.get(at), at) for at in scores):
                    self.source.foot.formulas.append(number)
                rows.append(number)
                kept += cells
                last.append(row)
        if head.unlabelled:
            ending = zip(rows[-FOOT_ROWS:], self._spelt_out(last), strict=True)
            self.source.foot.rows = dict(ending)
        columns = {name: kept[n :: len(wanted)] for n, name in enumerate(head.positions)}
        self._refuse_errors(head, rows, columns)
        self._fill_merged(head, merged, rows, columns)
        return Block(self._series(columns), pl.Series(rows, dtype=pl.UInt32))

    def _refuse_errors(self, head: header.Header, rows: list[int], columns: Columns) -> None:
        """They would pass for labels or ids. A score is refused later, if its row is counted."""
        for name, cells in columns.items():
            if head.positions[name] not in head.scores and xlsx.VALUELESS in cells:
                detail = "This is an error, or a formula that was never calculated. Give its value."
                row = rows[cells.index(xlsx.VALUELESS)]
                raise self.source.refusal("invalid_cell", detail, row=row, column=name)

    def _fill_merged(
        self, head: header.Header, merged: list[str], rows: list[int], columns: Columns
    ) -> None:
        """Put a merged cell's value in every row that it covers, as pandas merges an index."""
        for area in merged:
            corners = [xlsx.place(corner) for corner in area.split(":")]
            (left, top), (right, bottom) = corners[0], corners[-1]
            covered = range(bisect_left(rows, top), bisect_right(rows, bottom))
            if not covered or rows[covered[0]] != top or corners[0] == corners[-1]:
                continue
            for name, position in head.positions.items():
                if not left <= self._columns[position] <= right:
                    continue
                if position in head.scores:
                    detail = (
                        "A merged cell could be one score or several. "
                        "Unmerge it, or remove the row."
                    )
                    raise self.source.refusal("ambiguous_row", detail, row=top, column=name)
                cells = columns[name]
                cells[covered.start : covered.stop] = [cells[covered.start]] * len(covered)

    def _series(self, columns: Columns) -> dict[str, pl.Series]:
        uses = Counter(cell for cells in columns.values() for cell in cells if type(cell) is int)
        texts = self._book.texts(set(uses))
        # The file's size counts each shared text once.
        self.source.budget.spend(size=sum(len(texts[n]) * (uses[n] - 1) for n in uses))
        return {
            name: pl.Series(_spelt(cells, texts), dtype=pl.String)
            for name, cells in columns.items()
        }

    def _spelt_out(self, rows: Sequence[Row]) -> list[list[str]]:
        """The columns of the sample, and then any others that these rows use."""
        columns = [*self._columns, *sorted(self._used(rows).difference(self._columns))]
        values = [[self._shown(row.get(at)) for at in columns] for row in rows]
        texts = self._book.texts({cell for row in values for cell in row if type(cell) is int})
        return [_spelt(cells, texts) for cells in values]

    def _used(self, rows: Iterable[Row]) -> set[int]:
        return {at for row in rows for at, cell in row.items() if self._shown(cell) != ""}

    def _has_content(self, row: Row) -> bool:
        return any(_is_filled(self._shown(cell)) for cell in row.values())

    def _shown(self, cell: Element | None) -> xlsx.Cell:
        """A formula that fails, copied down past the table, does not make rows of it."""
        value = self._book.value(cell)
        return "" if value == xlsx.VALUELESS else value


def _is_filled(cell: xlsx.Cell) -> bool:
    return isinstance(cell, int) or bool(cell.strip())


def _spelt(cells: Iterable[xlsx.Cell], texts: Mapping[int, str]) -> list[str]:
    return [cell if isinstance(cell, str) else texts[cell] for cell in cells]
