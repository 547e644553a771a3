"""Excel workbooks: which sheet holds the table, and which of its rows are examples."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import takewhile

from openpyxl.utils import get_column_letter

from records.tally.readers import blocks, header
from records.tally.readers.source import Block, Request, Source, Table
from records.tally.readers.xlsx import VALUELESS, Book

_RUN = re.compile(r"(?<![\w!])([A-Z]{1,3})\d+:\1\d+")


def tables(source: Source) -> list[Table]:
    with Book(source) as book:
        return [Table(name, header.names(_sample(book, name)[1])) for name in book.sheets]


def read(source: Source, request: Request) -> Iterator[Block]:
    with Book(source) as book:
        samples = {name: _sample(book, name) for name in book.sheets if request.accepts(name)}
        if not samples:
            raise source.no_table(request, found=book.sheets)
        heads = {name: header.find(source, rows, request) for name, (_, rows) in samples.items()}
        found = [(name, head) for name, head in heads.items() if head]
        if len(found) > 1:
            raise source.several_tables(name for name, _ in found)
        if not found:
            likeliest = max(
                (rows for _, rows in samples.values()), key=lambda r: len(header.names(r))
            )
            raise header.missing(source, request, likeliest)
        [(name, head)] = found
        yield _block(source, request, book, name, head, left=samples[name][0])


def _sample(book: Book, name: str) -> tuple[int, list[list[str]]]:
    """The number of the first column in use, and the first rows from there on."""
    first = takewhile(lambda row: row[0] <= header.SAMPLE_ROWS, book.rows(name))
    rows = {number: cells for number, cells, _ in first}
    used = {at for cells in rows.values() for at, cell in cells.items() if cell != VALUELESS}
    columns = range(min(used, default=1), max(used, default=0) + 1)
    shown = [rows.get(number + 1, {}) for number in range(max(rows, default=0))]
    cells = [[row.get(at, "")[: header.LONGEST_CELL] for at in columns] for row in shown]
    return columns.start, [["" if cell == VALUELESS else cell for cell in row] for row in cells]


def _block(
    source: Source, request: Request, book: Book, sheet: str, head: header.Header, left: int
) -> Block:
    """The mapped columns, whole, because merged cells are listed after the last row."""
    wanted = {name: left + position for name, position in head.positions.items()}
    scores = {wanted[name] for name in request.scores}
    taken = scores | {wanted[name] for name in request.reasons}
    table, last = blocks.TextRows(head, request), head.row
    for number, row, formulas in book.rows(sheet):
        # A formula that fails, copied down past the table, does not make rows of it.
        filled = [at for at, cell in row.items() if cell != VALUELESS or at in wanted.values()]
        if number <= head.row or not filled:
            continue
        for name, at in wanted.items():
            # An error would pass for a label or an id. A score is refused later, if it is counted.
            if row.get(at) == VALUELESS and at not in scores:
                detail = "This is an error, or a formula that was never calculated. Give its value."
                raise source.refusal("invalid_cell", detail, row=number, column=name)
        heading = next((row[at][: header.LONGEST_CELL] for at in filled if at not in taken), None)
        table.add_empty(range(last + 1, number))
        table.add(last := number, [*map(row.get, wanted.values()), heading])
        if request.unlabelled and any(_sums_up(formulas.get(at, ""), at) for at in scores):
            table.doubts[number] = "This looks like a summary of the rows above, not an example."
        elif request.unlabelled and not any(_in_table(head, at - left, row[at]) for at in filled):
            table.doubts[number] = "This looks like a note beside the table, not an example."
    _fill_merged(source, book, table, wanted)
    # The file's size counts each shared text once.
    texts = list(filter(None, table.cells))
    source.budget.spend(size=sum(map(len, texts)) - sum(map(len, set(texts))))
    source.share_read = 1
    return table.take()


def _in_table(head: header.Header, position: int, cell: str) -> bool:
    """Whether a cell is under a column's name, or is a number in an unnamed index."""
    if not 0 <= position < len(head.cells):
        return False
    return bool(head.cells[position]) or (position == 0 and " " not in cell)


def _sums_up(formula: str, column: int) -> bool:
    """Whether this is a formula over a run of its own column, or a table's total."""
    runs = _RUN.findall(formula.replace("$", "")) if formula else ()
    return formula.startswith("SUBTOTAL(") or get_column_letter(column) in runs


def _fill_merged(
    source: Source, book: Book, table: blocks.TextRows, wanted: dict[str, int]
) -> None:
    """Put a merged cell's value in every row that it covers, as pandas merges an index."""
    rows, width = table.numbers, len(wanted) + 1
    for left, top, right, bottom in book.merged:
        covered = range(bisect_left(rows, top), bisect_right(rows, bottom))
        if not covered or rows[covered[0]] != top or (left, top) == (right, bottom):
            continue
        for offset, (name, at) in enumerate(wanted.items()):
            if left <= at <= right and name in table.request.scores:
                detail = (
                    "A merged cell could be one score or several. Unmerge it, or remove the row."
                )
                raise source.refusal("ambiguous_row", detail, row=top, column=name)
            for index in covered if left <= at <= right else ():
                table.cells[index * width + offset] = table.cells[covered[0] * width + offset]
