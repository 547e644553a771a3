"""Rows that may not be examples. Each is refused until the mapping skips it or keeps it."""

from collections.abc import Iterable

from records.tally import summaries
from records.tally.examples import Examples
from records.tally.feedback import Doubt
from records.tally.signs import SUMMARY, Signs
from records.tally.statistics import COMMON

# A match is asked about if luck would give it less often than this: in a table's last row with no
# id, shared among the tables of a tally, and anywhere else.
_BARE, _ELSEWHERE = 0.01, 0.0001
# A last row that equals the mean or sum still gets a note, unless luck gives that this often.
_NOTED_BARE, _NOTED_WITH_ID = 0.15, 0.01
_POSSIBLE = "This equals the mean or sum of the rows above, which could be chance."


class Doubts:
    """Those about one table."""

    def __init__(self, examples: Examples, file: str, indexes: list[int]) -> None:
        self.signs = Signs()
        self._examples, self._file = examples, file
        self._series = {index: examples.mapping.series[index] for index in indexes}

    def by_looks(self) -> list[Doubt]:
        unlabelled = [index for index, each in self._series.items() if not each.is_labelled]
        found = [(row, why, list(self._series)) for row, why in self.signs.flagged.items()]
        return self._undecided(found + [(*each, unlabelled) for each in self.signs.doubts()])

    def find(self, *, tables: int) -> tuple[list[Doubt], list[Doubt]]:
        """Once the table is read: the rows to refuse, and any that may well match by luck."""
        found = [
            (each.row, each.why, [i for i in each.series if self._examples.has_row(i, each.row)])
            for each in self.by_looks()
        ]
        possible = []
        for match in summaries.matches(self._examples, list(self._series)):
            row, series = match.rows[0], [self._series[index] for index in match.series]
            if all(row in each.keep_rows for each in series):
                continue
            is_last = match.ends_table and not all(each.is_labelled for each in series)
            is_bare = is_last and not self.signs.has_id(row)
            limit = _BARE / tables if is_bare else _ELSEWHERE
            noted = _NOTED_BARE if is_bare else _NOTED_WITH_ID
            if match.fit.luck <= limit:
                found += [(each, SUMMARY, match.series) for each in match.rows]
            elif match.fit.kinds & self.signs.named_kinds(row):
                found.append((row, SUMMARY, match.series))
            elif is_last and match.fit.kinds & COMMON and match.fit.luck <= noted:
                possible.append((row, _POSSIBLE, match.series))
        return self._undecided(found), self._undecided(sorted(possible)[-1:])

    def _undecided(self, found: Iterable[tuple[int, str, list[int]]]) -> list[Doubt]:
        doubts = (
            Doubt(self._file, row, why, [i for i in indexes if row not in self._series[i].decided])
            for row, why, indexes in found
        )
        return [doubt for doubt in doubts if doubt.series]
