"""What a table's rows say about themselves: a label such as "Mean", ids that stop, a footnote."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from records.tally.labels import MISSING, fold
from records.tally.mapping import Series
from records.tally.readers.source import Block, as_text

SUMMARY = "This looks like a summary of the rows above, not an example."
NOTE = "This looks like a note, not an example."

_LAST_ROWS = 20
# A word that comes more often than this is a setting, such as the "mean" detector.
_MOST_SUBTOTALS = 50
_WORDS = "(grand |sub)?totals?|sum|mean|average|avg|median|sd|std|stdev|count|overall"
_NAMED = rf"(?i)^\s*({_WORDS}):?\s*$"
# These may be anything, such as an author called Max, so they also need the arithmetic.
_HINTS = {
    "mean": "means?|averages?|avg|overall|all|summary|totals?",
    "sum": "sum|(sub)?totals?",
    "min": "min|minimum",
    "max": "max|maximum",
    "other": "median|sd|std|stdev|deviation|variance|count",
}
_ID = re.compile(r"[\w-]*\d")


@dataclass(frozen=True)
class _Row:
    heading: str
    has_score: bool
    # Whether any other mapped cell is filled.
    has_more: bool


class Signs:
    """Watches the blocks of one table. Headings may be unmapped cells, and never leave here."""

    def __init__(self) -> None:
        # What the reader doubts, by row.
        self.flagged: dict[int, str] = {}
        self._last: dict[int, _Row] = {}
        self._named = defaultdict[str, list[int]](list)
        self._size = 0

    def see(self, block: Block, series: Sequence[Series]) -> None:
        self.flagged |= block.doubts
        self._size += len(block.rows)
        headings = block.headings
        if headings is not None:
            is_named = as_text(headings).str.contains(_NAMED).fill_null(False)
            for at in is_named.arg_true().head(2 * _MOST_SUBTOTALS):
                self._named[fold(headings[at])].append(block.rows[at])
        elif ids := [each.id[0] for each in series if isinstance(each.id, list)]:
            headings = block.columns.get(ids[0])
        if headings is None:
            return
        scores = {each.score for each in series}
        texts = {n: as_text(cells.tail(_LAST_ROWS)).to_list() for n, cells in block.columns.items()}
        numbers = block.rows.tail(_LAST_ROWS).to_list()
        for at, heading in enumerate(as_text(headings.tail(_LAST_ROWS)).fill_null("")):
            # A score written as NaN or NA is the mark of an example.
            has_score = any((texts[name][at] or "").strip() for name in scores)
            others = (n for n in texts if n not in scores and texts[n][at] != heading)
            has_more = any((texts[n][at] or "").strip().lower() not in MISSING for n in others)
            self._last[numbers[at]] = _Row(fold(heading), has_score, has_more)
        self._last = dict(sorted(self._last.items())[-_LAST_ROWS:])

    def has_id(self, row: int) -> bool:
        return row in self._last and bool(_ID.fullmatch(self._last[row].heading))

    def named_kinds(self, row: int) -> set[str]:
        """The kinds of statistic that a row's heading would fit."""
        headings = [each.heading for each in self._last.values()]
        heading = self._last[row].heading if row in self._last else ""
        if headings.count(heading) > max(2, len(headings) / 2):
            return set()
        words = " ".join(re.findall(r"[^\W_]+", heading))
        return {kind for kind, hint in _HINTS.items() if re.search(rf"\b({hint})\b", words)}

    def doubts(self) -> Iterator[tuple[int, str]]:
        """The rows that are no examples by their looks alone."""
        for rows in self._named.values():
            are_apart = all(after - before > 2 for before, after in pairwise(rows))
            if len(rows) < 3 or (are_apart and len(rows) <= min(_MOST_SUBTOTALS, self._size / 5)):
                yield from ((row, SUMMARY) for row in rows)
        without_id = self._after_the_ids()
        for number, row in self._last.items():
            if row.has_score:
                if number in without_id:
                    yield number, SUMMARY
            elif not row.has_more and (number in without_id or self._is_unlike_examples(row)):
                yield number, NOTE

    def _after_the_ids(self) -> list[int]:
        """The rows below where the ids stop, which shows in any language."""
        ids = list(takewhile(_ID.fullmatch, (row.heading for row in self._last.values())))
        rest = list(self._last)[len(ids) :]
        if not 1 < len(ids) == len(set(ids)):
            return []
        return [] if any(re.search(r"\d", self._last[row].heading) for row in rest) else rest

    def _is_unlike_examples(self, row: _Row) -> bool:
        """Whether it is headed by a phrase, where the examples have single words or nothing."""
        others = [each.heading for each in self._last.values() if each.has_score]
        alike = (each and (" " in each or " " not in row.heading) for each in others)
        return bool(row.heading and others) and not any(alike)
