"""The one counting path: every block of every format is reduced here to a few bytes an example."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import IntEnum

import polars as pl

from records.domain.problems import invalid
from records.tally import reasons
from records.tally.cells import Cells, Unclear
from records.tally.labels import MISSING, fold, written
from records.tally.limits import MAX_CONDITIONS, MAX_CONTROL_KINDS
from records.tally.mapping import ConditionColumn, Mapping, Series
from records.tally.names import Names
from records.tally.readers.source import Block, Source, listed
from records.tally.truth import CONTROL, TruthFile, cohorts_of


class Outcome(IntEnum):
    MISSED = 0
    DETECTED = 1
    UNRESOLVED = 2
    NOT_RUN = 3


@dataclass
class Group:
    """One cohort of one condition."""

    # Its examples in each series, in the order of the file. Those with a score are MISSED until
    # the threshold is known, which may take every control.
    parts: defaultdict[int, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    reasons: Counter[str] = field(default_factory=Counter)

    def has_scores_of(self, other: Group) -> bool:
        """Whether the two have the same scores, in any order."""
        mine, theirs = self.column("score"), other.column("score")
        extremes = [(each.count(), each.min(), each.max()) for each in (mine, theirs)]
        # The extremes nearly always settle it, and spare the sorting.
        return extremes[0] == extremes[1] and mine.drop_nulls().sort().equals(
            theirs.drop_nulls().sort()
        )

    def column(self, name: str) -> pl.Series:
        found = [part[name] for parts in self.parts.values() for part in parts]
        return pl.concat(found, rechunk=False) if found else pl.Series(dtype=pl.Float64)


class Examples:
    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.conditions = Names("condition", limit=MAX_CONDITIONS)
        self.kinds = Names("kind of control", limit=MAX_CONTROL_KINDS)
        # Keyed by twice the condition's number plus the cohort's.
        self.groups = defaultdict[int, Group](Group)
        self.sources: dict[int, Source] = {}
        self.truth_files: dict[int, TruthFile] = {}
        # For each file, how many rows no series selected.
        self.left_out = Counter[str]()

    def group(self, condition: int, cohort: int) -> Group:
        return self.groups[2 * condition + cohort]

    def origin(self, index: int) -> tuple[str, str, str]:
        """The file, table and column that a series takes its scores from."""
        series = self.mapping.series[index]
        return self.sources[index].name, fold(series.rows or ""), fold(series.score)

    def has_row(self, index: int, row: int) -> bool:
        """Whether the series of this index took that row."""
        parts = (part for group in self.groups.values() for part in group.parts.get(index, ()))
        return any(row in part["row"] for part in parts if part["row"][0] <= row <= part["row"][-1])

    def named(self, field: str) -> int | None:
        """The number of the condition that the mapping gives as its baseline or calibration."""
        wanted = getattr(self.mapping, field)
        if wanted is None:
            return None
        keys = self.conditions.keys()
        number = keys.index(wanted) if wanted in keys else self.conditions.find(wanted)
        if number is None:
            detail = f"No condition has this key. The keys are {listed(keys)}."
            raise invalid(f"/{field}", f"unknown_{field}", detail)
        return number

    def add(self, index: int, source: Source, block: Block) -> pl.Series:
        """Take in the rows of a block that the series of this index selects. Say which they are."""
        series, truth_file = self.mapping.series[index], self.truth_files.get(index)
        block = _mapped(series, source, block)
        if truth_file:
            truth_file.expect(block)
        for column, values in series.where.items():
            if len(block.rows):
                block = block.filter(Cells(source, block).among(column, values))
        if not len(block.rows):
            return block.rows
        source.budget.spend(scores=len(block.rows))
        cells = Cells(source, block)
        cohort = truth_file.cohorts_of(cells) if truth_file else cohorts_of(series.truth, cells)
        group = self._condition(index, cells) * 2 + cohort
        if self.mapping.operator == "verdict":
            score = cells.verdicts(series.score, self.mapping.verdicts)
        else:
            score = cells.scores(series.score)
        outcome = score.is_null().cast(pl.UInt8) * Outcome.NOT_RUN.value
        if score.has_nulls():
            unresolved = self._explain(series, cells, group, score.is_null())
            outcome = outcome.scatter(unresolved, Outcome.UNRESOLVED.value)
        frame = {"group": group, "outcome": outcome, "row": block.rows, "score": score}
        if isinstance(series.id, list):
            frame["id"] = cells.ids(series.id)
        if series.tokens:
            frame["tokens"] = cells.tokens(series.tokens)
        if series.control_kind:
            frame["kind"] = self._kinds(cells, series.control_kind, cohort == CONTROL)
        self.sources[index] = source
        parts = pl.DataFrame(frame).partition_by("group", as_dict=True, include_key=False)
        for (number,), part in parts.items():
            self.groups[number].parts[index].append(part)
        return block.rows

    def _condition(self, index: int, cells: Cells) -> pl.Series:
        condition = self.mapping.series[index].condition
        if isinstance(condition, ConditionColumn):
            return cells.translate(condition.column, self.conditions.number, pl.UInt16)
        try:
            number = self.conditions.number(condition)
        except Unclear as error:
            raise invalid(f"/series/{index}/condition", "invalid", f"This {error}") from None
        return pl.repeat(number, len(cells.block.rows), dtype=pl.UInt16, eager=True)

    def _explain(
        self, series: Series, cells: Cells, group: pl.Series, unscored: pl.Series
    ) -> pl.Series:
        """Count the reasons for missing scores, and return the positions that are unresolved."""
        positions = unscored.arg_true()
        if series.reason:
            found = reasons.shorten(cells.block.columns[series.reason].gather(positions))
        else:
            found = pl.Series(dtype=pl.String).extend_constant(None, len(positions))
        if verdicts := self.mapping.verdicts:
            undecided = cells.among(series.score, verdicts.unresolved).gather(positions)
            found = found.set(undecided & found.is_null(), reasons.NO_VERDICT)
        if series.blank == "not_run":
            positions, found = positions.filter(found.is_not_null()), found.drop_nulls()
        pairs = Counter(zip(group.gather(positions).to_list(), found.to_list(), strict=True))
        for (number, reason), count in pairs.items():
            self.groups[number].reasons[reason or reasons.NO_REASON] += count
        return positions

    def _kinds(self, cells: Cells, column: str, is_control: pl.Series) -> pl.Series:
        def number(value: object) -> int | None:
            text = written(value).lower()
            # "None" may be a kind: no watermark.
            return None if text in MISSING and text != "none" else self.kinds.number(value)

        kinds = pl.repeat(None, len(is_control), dtype=pl.UInt16, eager=True)
        if not is_control.any():
            return kinds
        controls = Cells(cells.source, cells.block.filter(is_control))
        return kinds.scatter(is_control.arg_true(), controls.translate(column, number, pl.UInt16))


def _mapped(series: Series, source: Source, block: Block) -> Block:
    """The series' own columns, without the rows that it skips."""
    if absent := [name for name in series.columns if name not in block.columns]:
        detail = f"This list does not line up with '{series.score}', so they cannot form rows."
        raise source.refusal("ragged_row", detail, column=absent[0])
    block = replace(block, columns={name: block.columns[name] for name in series.columns})
    return block.filter(~block.rows.is_in(series.skip_rows)) if series.skip_rows else block
