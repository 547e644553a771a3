"""Which of the first rows of a text table or a sheet holds the column names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from records.domain.problems import Invalid
from records.tally.labels import BLANKS, fold, is_number
from records.tally.readers.source import Request, Source, is_name
from records.tally.suggestions import suggest

SAMPLE_ROWS = 200
_TITLE_ROWS = 30
_LONGEST_CELL = 200
_VERDICTS = {"true", "false", "yes", "no"}
_KEYS = {"id", "example_id", "sample_id", "text_id", "prompt_id", "idx", "index", "label"}
_UNIT = re.compile(r"-?|\(.*\)|\[.*\]")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    row: int
    width: int
    positions: dict[str, int]
    # Then a row of blank scores looks just like an empty row.
    only_scores: bool
    unlabelled: bool
    scores: Sequence[int]
    reasons: Sequence[int]


def find(source: Source, rows: Rows, request: Request) -> Header | None:
    """The first row that has every requested name. A title may stand above it."""
    wanted = {fold(name) for name in request.columns}
    for index, cells in enumerate(rows):
        names = [fold(cell) for cell in cells]
        if not wanted.issubset(names):
            continue
        for name in request.columns:
            if names.count(fold(name)) > 1:
                raise source.repeats(name, row=index + 1)
        positions = {name: names.index(fold(name)) for name in request.columns}
        scores = [positions[name] for name in request.scores]
        for number, above in enumerate(rows[:index], 1):
            if _could_be_data(above, names, scores):
                detail = (
                    f"This looks like a result, but the column names are in row {index + 1}. "
                    "Move it below them, or remove it."
                )
                raise source.refusal("ambiguous_header", detail, row=number)
        only_scores = set(filter(None, names)) <= {fold(name) for name in request.scores}
        if request.unlabelled and not only_scores and _is_units(rows[index + 1 : index + 2]):
            detail = "This looks like a row of units, not an example. Remove it."
            raise source.refusal("ambiguous_row", detail, row=index + 2)
        reasons = [positions[name] for name in request.reasons]
        source.foot.names = cells
        return Header(
            index + 1, len(cells), positions, only_scores, request.unlabelled, scores, reasons
        )
    return None


def names(rows: Rows) -> list[str]:
    """The column names, or none unless they clearly are names: a row of data must not be shown."""
    rows = [[cell[:_LONGEST_CELL] for cell in cells] for cells in rows if "".join(cells).strip()]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    enough = max(filled, default=0) / 2
    candidates = []
    for index, cells in enumerate(rows[:_TITLE_ROWS]):
        below = [row for row in rows[index + 1 :] if row != cells]
        if filled[index] >= enough and _heads(cells, below):
            candidates.append([cell.strip() for cell in cells if is_name(cell.strip())])
        elif filled[index] > max(enough, 2) and any(map(is_result, cells)):
            break
    # A title or a row of settings can be as wide as the table, and may hold the key.
    return max(candidates, key=_familiar, default=[])


def missing(source: Source, request: Request, found: Sequence[str]) -> Invalid:
    known = {fold(name) for name in found}
    absent = [name for name in request.columns if fold(name) not in known]
    return source.lacks(absent or request.columns, found=found)


def unclear_empty_row(source: Source, row: int) -> Invalid:
    detail = (
        "This could be an empty row or an example with no score. "
        "Remove it, or write NaN for the missing score."
    )
    return source.refusal("ambiguous_row", detail, row=row)


def _heads(cells: Sequence[str], below: Rows) -> bool:
    """Whether these are words above results, none of which comes again in its column."""
    if not below or len(cells) != len(below[0]):
        return False
    if any(map(is_result, cells)) and not _names_strengths(cells):
        return False
    results = False
    for position, cell in enumerate(cells):
        column = [fold(row[position]) for row in below if position < len(row)]
        has_results = any(map(is_result, column))
        if fold(cell) in BLANKS:
            # pandas leaves its index unnamed, and people write notes beside a table.
            if position and sum(map(bool, column)) > len(column) / 2:
                return False
        elif is_number(cell):
            results |= has_results
        elif fold(cell) in column:
            return False
        else:
            results |= has_results
    return results


def _names_strengths(cells: Sequence[str]) -> bool:
    """Whether this is like "id, 0, 0.1, 0.2", with a column for each strength of an edit."""
    results = [cell for cell in cells if is_result(cell)]
    return (
        len(results) > 1
        and all(map(is_number, results))
        and any(fold(cell) in _KEYS for cell in cells)
    )


def _familiar(names: Sequence[str]) -> int:
    """How many of the parts of a result these names suggest."""
    return sum(map(bool, suggest(names).values()))


def _could_be_data(cells: Sequence[str], names: Sequence[str], scores: Sequence[int]) -> bool:
    filled = sum(bool(cell.strip()) for cell in cells)
    return (
        len(cells) == len(names)
        and filled > sum(map(bool, names)) / 2
        and any(is_result(cells[position]) for position in scores)
    )


def _is_units(rows: Rows) -> bool:
    cells = [cell.strip() for row in rows for cell in row]
    return any(cells) and all(map(_UNIT.fullmatch, cells))


def is_result(cell: str) -> bool:
    return is_number(cell) or fold(cell) in _VERDICTS
