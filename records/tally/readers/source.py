"""What every reader is given, and what it gives back."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from records.domain.problems import Invalid, invalid
from records.tally.labels import fold
from records.tally.limits import Budget

# The names of columns that have none in the file: pandas' or R's index, and bare scores.
INDEX, BARE = "Unnamed: 0", "value"
_NAMES_LISTED = 40


@dataclass
class Source:
    """One file, under the name that its user knows."""

    name: str
    path: Path
    budget: Budget = field(default_factory=Budget)
    # The mapping's, for text that is not Unicode.
    encoding: str | None = None
    # What the text is decoded with, once that is known.
    codec: str | None = None
    # The code page that was used for text that is not Unicode, if the mapping named none.
    assumed_encoding: str | None = None
    share_read: float = 0.0
    # For each column of scores that is a list inside a row, how many rows had one.
    lists_read: Counter[str] = field(default_factory=Counter)

    @property
    def suffix(self) -> str:
        return self.name.lower().removesuffix(".gz").rpartition(".")[2]

    def starts_with(self, mark: bytes) -> bool:
        with self.path.open("rb") as file:
            return file.read(len(mark)) == mark

    def refusal(
        self, code: str, detail: str, *, row: int | None = None, column: str | None = None
    ) -> Invalid:
        place = [self.name]
        if row is not None:
            place.append(f"row {row}")
        if column is not None:
            place.append(f"column '{column}'")
        return invalid("/files", code, f"{', '.join(place)}: {detail}")

    def pick[T](self, names: Sequence[str], among: Collection[tuple[str, T]]) -> dict[str, T]:
        """The one column that has each name."""
        picked = {}
        for name in names:
            found = [column for key, column in among if fold(key) == fold(name)]
            if not found:
                raise self.lacks(names, found=[key for key, _ in among if is_name(key)])
            if len(found) > 1:
                raise self.repeats(name)
            picked[name] = found[0]
        return picked

    def lacks(self, columns: Sequence[str], *, found: Sequence[str]) -> Invalid:
        known = set(map(fold, found))
        absent = [name for name in columns if fold(name) not in known]
        detail = f"There is no column {listed(absent or columns)}. "
        if found:
            detail += f"The columns are {listed(found)}."
        else:
            detail += "Check the mapping, and that the file has a row of column names."
        return self.refusal("unknown_column", detail)

    def repeats(self, column: str, *, row: int | None = None) -> Invalid:
        detail = "More than one column has this name. Rename or remove the others."
        return self.refusal("ambiguous_column", detail, row=row, column=column)

    def no_table(self, request: Request, *, found: Iterable[str]) -> Invalid:
        detail = f"There is no sheet or key '{request.table}'. Rows are in {listed(found)}."
        return self.refusal("unknown_table", detail)

    def several_tables(self, names: Iterable[str]) -> Invalid:
        detail = f"The rows could be those in {listed(names)}. Choose one with 'rows'."
        return self.refusal("ambiguous_table", detail)


@dataclass(frozen=True)
class Request:
    """The columns to read, named as in the mapping, and the sheet or JSON key that has them."""

    table: str | None
    columns: Sequence[str]
    scores: frozenset[str] = frozenset()
    reasons: frozenset[str] = frozenset()
    # Whether some series takes every row, with no label that would give a stray one away.
    unlabelled: bool = False

    def accepts(self, table: str) -> bool:
        return self.table is None or fold(self.table) == fold(table)


@dataclass(frozen=True)
class Block:
    """Consecutive rows of the requested columns, numbered as their user would count them."""

    columns: dict[str, pl.Series]
    rows: pl.Series
    decimal_comma: bool = False
    # Each row's own name, if the request is unlabelled. It may be unmapped, so never quote it.
    headings: pl.Series | None = None
    # Why a row may not be an example, by row number.
    doubts: dict[int, str] = field(default_factory=dict)

    def filter(self, keep: pl.Series) -> Block:
        if keep.all():
            return self
        columns = {name: cells.filter(keep) for name, cells in self.columns.items()}
        headings = None if self.headings is None else self.headings.filter(keep)
        return Block(columns, self.rows.filter(keep), self.decimal_comma, headings, self.doubts)


@dataclass(frozen=True)
class Table:
    """A sheet or JSON key, and its column names. `name` is None where a file is one table."""

    name: str | None
    columns: list[str]
    # Those of the columns that come from a list inside each row.
    lists: Sequence[str] = ()


def numbered(first: int, count: int) -> pl.Series:
    return pl.int_range(first, first + count, dtype=pl.UInt32, eager=True)


def as_text(cells: pl.Series) -> pl.Series:
    """Cells as a text file would hold them. pandas turns whole numbers beside a gap into floats."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)


def is_name(text: str) -> bool:
    """Whether this is short enough to be a column's name, and not a passage used as one."""
    return 0 < len(text) <= 120 and len(text.split()) <= 8


def listed(names: Iterable[str]) -> str:
    quoted = [f"'{name}'" for name in names]
    more = len(quoted) - _NAMES_LISTED
    return ", ".join(quoted[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")
