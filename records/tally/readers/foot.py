"""Totals and notes at the foot of a table, where no label would tell them from examples."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from records.domain.problems import Invalid
from records.tally.labels import BLANKS, fold
from records.tally.readers.header import is_result
from records.tally.readers.source import Request, Source

_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|median|sd|std|stdev|count|min|max|overall):?"
)
_ID = re.compile(r"[\w-]*\d")

Rows = Mapping[int, Sequence[str]]


class Header(NamedTuple):
    scores: list[int]
    reasons: list[int]


def check(source: Source, request: Request) -> None:
    rows, names = source.foot.rows, list(map(fold, source.foot.names))
    if not (request.unlabelled and rows):
        return
    if source.foot.formulas:
        raise summary(source, source.foot.formulas[0])
    head = Header(
        *([names.index(fold(n)) for n in part] for part in (request.scores, request.reasons))
    )
    without_id = _after_the_ids(head, rows)
    scored = (n for n in without_id if all(is_result(rows[n][at]) for at in head.scores))
    if row := _named_summary(head, rows) or next(scored, None):
        raise summary(source, row)
    if row := _note(head, rows, without_id):
        detail = (
            "This looks like a note, not an example. "
            "Remove it or, if it is an example, write NaN for the missing score."
        )
        raise source.refusal("ambiguous_row", detail, row=row)


def summary(source: Source, row: int) -> Invalid:
    detail = (
        "This looks like a summary of the rows above, not an example. "
        "Remove it, or give it an id like theirs."
    )
    return source.refusal("ambiguous_row", detail, row=row)


def _after_the_ids(head: Header, rows: Rows) -> list[int]:
    """The rows below where the ids in the first column stop, which shows in any language."""
    ids = list(takewhile(_ID.fullmatch, (cells[0].strip() for cells in rows.values())))
    rest = list(rows)[len(ids) :]
    if 0 in head.scores or not 1 < len(ids) == len(set(ids)):
        return []
    return [] if any(re.search(r"\d", rows[row][0]) for row in rest) else rest


def _named_summary(head: Header, rows: Rows) -> int | None:
    words = {row: _heading(head, cells) for row, cells in rows.items()}
    # A word that keeps coming is a setting, such as the "mean" detector.
    times = Counter(words.values())
    return next(
        (n for n, word in words.items() if times[word] < 3 and _SUMMARY.fullmatch(word)), None
    )


def _heading(head: Header, cells: Sequence[str]) -> str:
    """A row's id, or its only word wherever that stands, or else its first cell."""
    if 0 not in head.scores and _ID.fullmatch(cells[0].strip()):
        return cells[0]
    filled = list(filter(None, map(fold, cells)))
    words = [cell for cell in filled if not is_result(cell) and cell not in BLANKS]
    return words[0] if len(words) == 1 else next(iter(filled), "")


def _note(head: Header, rows: Rows, without_id: list[int]) -> int | None:
    """A row with one cell, unlike those of its column in the rows that have more."""
    filled = {
        row: {at: cell.strip() for at, cell in enumerate(cells) if cell.strip()}
        for row, cells in rows.items()
    }
    examples = [cells for cells in filled.values() if not cells.keys().isdisjoint(head.scores)]
    for row, cells in filled.items():
        if examples and len(cells) == 1 and cells.keys().isdisjoint([*head.scores, *head.reasons]):
            [(at, text)] = cells.items()
            alike = (at in each and (" " in each[at] or " " not in text) for each in examples)
            if row in without_id or not any(alike):
                return row
    return None
