"""Which of the first rows of a text table or a sheet holds the column names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from records.domain.problems import Invalid
from records.tally.labels import BLANKS, fold, is_number
from records.tally.readers.source import BARE, INDEX, Request, Source, is_name
from records.tally.suggestions import suggest

SAMPLE_ROWS = 200
LONGEST_CELL = 200
_TITLE_ROWS = 30
_VERDICTS = {"true", "false", "yes", "no"}
_KEYS = {"id", "example_id", "sample_id", "text_id", "prompt_id", "idx", "index", "label"}
_UNIT = re.compile(r"-?|\(.*\)|\[.*\]")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    # Counted from 1. Bare scores have no header, and so 0.
    row: int
    cells: Sequence[str]
    positions: dict[str, int]
    # Then a row of blank scores looks just like an empty row.
    only_scores: bool
    doubts: dict[int, str]


def find(source: Source, rows: Rows, request: Request) -> Header | None:
    """The first row that has every requested name. A title may stand above it."""
    wanted = {fold(name) for name in request.columns}
    for index, cells in enumerate(rows):
        found = [fold(cell) for cell in cells]
        if any(found) and not wanted.issubset(found):
            found[0] = fold(_first_name(cells[0]))
        if not wanted.issubset(found):
            continue
        for name in request.columns:
            if found.count(fold(name)) > 1:
                raise _two_rows(source, rows) or source.repeats(name, row=index + 1)
        positions = {name: found.index(fold(name)) for name in request.columns}
        for number, above in enumerate(rows[:index], 1):
            if _could_be_data(above, cells, [positions[name] for name in request.scores]):
                detail = (
                    f"This looks like a result, but the column names are in row {index + 1}. "
                    "Move it below them, or remove it."
                )
                raise source.refusal("ambiguous_header", detail, row=number)
        only_scores = set(filter(None, found)) <= set(map(fold, request.scores))
        doubts = {}
        if request.unlabelled and not only_scores and _is_units(rows[index + 1 : index + 2]):
            doubts[index + 2] = "This looks like a row of units, not an example."
        return Header(index + 1, cells, positions, only_scores, doubts)
    if wanted == {BARE} and _is_bare(rows):
        doubt = "This could be a score, or the name that pandas gives to a column without one."
        doubts = {1: doubt} if list(rows[0]) == ["0"] else {}
        return Header(0, [BARE], dict.fromkeys(request.columns, 0), True, doubts)
    return None


def names(rows: Rows) -> list[str]:
    """The column names, or none unless they clearly are names: a row of data must not be shown."""
    if _is_bare(rows):
        return [BARE]
    rows = [cells for cells in rows if "".join(cells).strip()]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    enough = max(filled, default=0) / 2
    candidates = []
    for index, cells in enumerate(rows[:_TITLE_ROWS]):
        below = [row for row in rows[index + 1 :] if row != cells]
        if filled[index] >= enough and _heads(cells, below):
            first = _first_name(cells[0]) if cells[0].strip() or below[0][0].strip() else ""
            found = dict.fromkeys([first, *map(str.strip, cells[1:])])
            candidates.append(list(filter(is_name, found)))
        elif filled[index] > max(enough, 2) and any(map(is_result, cells)):
            break
    # A title or a row of settings can be as wide as the table, and may hold the key.
    return max(candidates, key=lambda found: sum(map(bool, suggest(found).values())), default=[])


def missing(source: Source, request: Request, rows: Rows) -> Invalid:
    return _two_rows(source, rows) or source.lacks(request.columns, found=names(rows))


def _first_name(cell: str) -> str:
    """NumPy writes its header as a comment, and pandas and R leave their index unnamed."""
    return cell.strip().removeprefix("# ") or INDEX


def _two_rows(source: Source, rows: Rows) -> Invalid | None:
    """The refusal for names that repeat below a row that groups them."""
    top = [[fold(cell) for cell in cells if cell.strip()] for cells in rows[:2]]
    if len(top) < 2 or len(top[0]) < 2 or len(set(top[1])) == len(top[1]):
        return None
    if any(map(is_result, top[1])):
        return None
    detail = "There are two rows of column names. Join them into one, with a name for each column."
    return source.refusal("ambiguous_header", detail, row=2)


def _is_bare(rows: Rows) -> bool:
    """Whether this is a score on each line. A comma could be a separator, so none may have one."""
    lines = [",".join(cells) for cells in rows]
    filled = [line for line in lines if fold(line) not in BLANKS]
    return bool(filled) and is_result(filled[0]) and not any("," in line for line in lines)


def _heads(cells: Sequence[str], below: Rows) -> bool:
    """Whether these are words above results, none of which comes again in its column."""
    if not below or len(cells) != len(below[0]):
        return False
    if any(map(is_result, cells)) and not _names_strengths(cells):
        return False
    # Labels that are to be joined by id are only words, and so are some detectors' verdicts.
    suggested = suggest([cell for cell in cells if " " not in cell.strip()])
    results = sum(bool(suggested[part]) for part in ("id", "truth", "score")) > 1
    for position, cell in enumerate(cells):
        column = [fold(row[position]) for row in below if position < len(row)]
        if fold(cell) in BLANKS:
            # pandas leaves its index unnamed, and people write notes beside a table.
            if position and sum(map(bool, column)) > len(column) / 2:
                return False
        elif fold(cell) in column and not is_number(cell):
            return False
        else:
            results |= any(map(is_result, column))
    return results


def _names_strengths(cells: Sequence[str]) -> bool:
    """Whether this is like "id, 0, 0.1, 0.2", with a column for each strength of an edit."""
    results = list(filter(is_result, cells))
    has_key = not _KEYS.isdisjoint(map(fold, cells))
    return len(results) > 1 and all(map(is_number, results)) and has_key


def _could_be_data(cells: Sequence[str], header: Sequence[str], scores: Sequence[int]) -> bool:
    filled, named = (sum(bool(cell.strip()) for cell in row) for row in (cells, header))
    is_as_wide = len(cells) == len(header) and filled > named / 2
    return is_as_wide and any(is_result(cells[position]) for position in scores)


def _is_units(rows: Rows) -> bool:
    cells = [cell.strip() for row in rows for cell in row]
    return any(cells) and all(map(_UNIT.fullmatch, cells))


def is_result(cell: str) -> bool:
    return is_number(cell) or fold(cell) in _VERDICTS
