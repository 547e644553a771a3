"""Making blocks: from rows of text, from lists inside rows, and from smaller blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from records.tally.limits import Budget
from records.tally.readers.header import Header
from records.tally.readers.source import Block, Request, Source, numbered
from records.tally.suggestions import is_per_token

BLOCK_ROWS = 200_000
_EMPTY_ROWS_KEPT = 1000

# The items of a list in each row, end to end, and how many each row has.
Lists = tuple[pl.Series, Sequence[int]]


@dataclass
class TextRows:
    """Rows of a sheet or text table as they come: the requested cells, then the row's heading."""

    head: Header
    request: Request
    numbers: list[int] = field(default_factory=list)
    cells: list[str | None] = field(default_factory=list)
    doubts: dict[int, str] = field(default_factory=dict)
    # Empty rows among bare scores, which matter only if a score follows.
    empty: list[int] = field(default_factory=list)

    def add_empty(self, numbers: range) -> None:
        if self.head.only_scores:
            self.empty += numbers[: _EMPTY_ROWS_KEPT - len(self.empty)]

    def add(self, number: int, cells: Sequence[str | None]) -> None:
        if self.empty:
            doubt = "This could be an empty row or an example with no score."
            self.doubts |= dict.fromkeys(self.empty, doubt)
            self.numbers += self.empty
            self.cells += [None] * (len(cells) * len(self.empty))
            self.empty = []
        self.numbers.append(number)
        self.cells += cells

    def take(self) -> Block:
        width = len(self.head.positions) + 1
        columns = [pl.Series(self.cells[at::width], dtype=pl.String) for at in range(width)]
        rows, self.numbers, self.cells = pl.Series(self.numbers, dtype=pl.UInt32), [], []
        return self.block(columns, rows)

    def block(self, columns: Sequence[pl.Series], rows: pl.Series) -> Block:
        named = dict(zip(self.head.positions, columns, strict=False))
        is_header = pl.Series([True])
        for name, position in self.head.positions.items():
            if is_header.any():
                is_header = is_header & named[name].eq_missing(self.head.cells[position].strip())
        # A name such as 0.1, or a label that is its column's name, can come again by chance.
        by_chance = not self.request.scores or any(n[:1].isdigit() for n in self.request.scores)
        again = [] if by_chance or not is_header.any() else rows.filter(is_header).to_list()
        doubts = dict.fromkeys(again, "The header comes again here, as if two files were joined.")
        doubts |= {row: why for row, why in self.head.doubts.items() if row in rows} | self.doubts
        self.doubts = {}
        headings = (
            columns[-1] if self.request.unlabelled and not columns[-1].is_null().all() else None
        )
        return Block(named, rows, headings=headings, doubts=doubts)


@dataclass
class Unnester:
    """Reads a list inside a row as further rows, numbered from 1 through the table."""

    source: Source
    request: Request
    _counts: Counter[str] = field(default_factory=Counter)

    def blocks(self, outer: Block, lists: Mapping[str, Lists]) -> Iterator[Block]:
        """The outer rows if they have a score, and a block for each set of lists that line up."""
        scores = self.request.scores or frozenset(self.request.columns)
        if not scores.isdisjoint(outer.columns) and len(outer.rows):
            self._counts |= dict.fromkeys(outer.columns, outer.rows[-1])
            yield outer
        aligned = defaultdict[tuple[int, tuple[int, ...]], dict[str, pl.Series]](dict)
        for name, (cells, lengths) in lists.items():
            if name in self.request.scores:
                if is_per_token(name):
                    detail = "This lists a score for each token. Map the whole text's score."
                    raise self.source.refusal("invalid_cell", detail, column=name)
                self.source.lists_read[name] += sum(map(bool, lengths))
            aligned[self._counts[name], tuple(lengths)][name] = cells
            self._counts[name] += len(cells)
            Budget().spend(rows=self._counts[name])
        for (done, lengths), columns in aligned.items():
            if not scores.isdisjoint(columns) and any(lengths):
                owners = np.repeat(np.arange(len(lengths)), lengths)
                # A score of the outer row is one example, so its further rows do not share it.
                for name in outer.columns.keys() - scores:
                    columns[name] = charged(self.source, outer.columns[name].gather(owners))
                yield Block(columns, numbered(done + 1, len(owners)))


def charged(source: Source, cells: pl.Series) -> pl.Series:
    """Count text towards the limit once for each cell, while the cells still share one copy."""
    if cells.dtype == pl.String:
        source.budget.spend(size=int(cells.str.len_bytes().cast(pl.UInt64).sum()))
    return cells


def widened(cells: pl.Series) -> pl.Series:
    """Typed cells as whole numbers, double precision, booleans or text."""
    if cells.dtype.is_integer() or cells.dtype in (pl.Float64, pl.Boolean):
        return cells
    # Widened directly, a single-precision 0.52 would fall just below a threshold of 0.52.
    return cells.cast(pl.String).cast(pl.Float64 if cells.dtype.is_float() else pl.String)


def side_by_side(columns: Mapping[str, pl.Series]) -> Iterator[Block]:
    """A block for each length of column. Two cohorts need not be the same size."""
    for length in dict.fromkeys(map(len, columns.values())):
        aligned = {name: cells for name, cells in columns.items() if len(cells) == length}
        yield Block(aligned, numbered(1, length))


def merged(blocks: Iterable[Block]) -> Iterator[Block]:
    """The same rows in fewer blocks, since each block has a fixed cost to count."""
    waiting: list[Block] = []
    count = 0
    for block in blocks:
        if waiting and (count >= BLOCK_ROWS or _types(block) != _types(waiting[0])):
            yield _joined(waiting)
            waiting, count = [], 0
        waiting.append(block)
        count += len(block.rows)
    if waiting:
        yield _joined(waiting)


def _types(block: Block) -> dict[str | None, pl.DataType]:
    every = [*block.columns.items(), (None, block.headings)]
    return {name: cells.dtype for name, cells in every if cells is not None}


def _joined(parts: list[Block]) -> Block:
    headings = [part.headings for part in parts if part.headings is not None]
    return Block(
        {name: pl.concat(part.columns[name] for part in parts) for name in parts[0].columns},
        pl.concat(part.rows for part in parts),
        headings=pl.concat(headings) if headings else None,
        doubts={row: why for part in parts for row, why in part.doubts.items()},
    )
