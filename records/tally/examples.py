"""The one counting path: every block of every format is reduced here to a few bytes an example."""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import IntEnum

import polars as pl

from records.domain.problems import invalid
from records.tally import reasons
from records.tally.cells import Cells, Unclear
from records.tally.labels import BLANKS, label, written
from records.tally.limits import MAX_CONDITIONS, MAX_CONTROL_KINDS
from records.tally.mapping import ConditionColumn, Mapping, Series, TruthColumn
from records.tally.names import Names
from records.tally.readers.source import Block, Source

POSITIVE, CONTROL = 0, 1
COHORTS = ("positive", "control")
_COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class Outcome(IntEnum):
    MISSED = 0
    DETECTED = 1
    UNRESOLVED = 2
    NOT_RUN = 3


@dataclass
class Group:
    """One cohort of one condition."""

    # Its examples in each series, in the order of the file.
    parts: defaultdict[int, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    ties: int = 0
    # The same for the same scores in any order.
    fingerprint: int = 0
    reasons: Counter[str] = field(default_factory=Counter)


class Examples:
    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.conditions = Names("condition", limit=MAX_CONDITIONS)
        self.kinds = Names("kind of control", limit=MAX_CONTROL_KINDS)
        # Keyed by twice the condition's number plus the cohort's.
        self.groups = defaultdict[int, Group](Group)
        self.sources: dict[int, Source] = {}
        # For each file, how many rows no series selected.
        self.left_out = Counter[str]()

    def add(self, index: int, source: Source, block: Block) -> pl.Series:
        """Take in the rows of a block that the series of this index selects. Say which they are."""
        series = self.mapping.series[index]
        block = _selected(series, source, block)
        if not len(block.rows):
            return block.rows
        source.budget.spend(scores=len(block.rows))
        cells = Cells(source, block)
        cohort = _cohort(series, cells)
        group = self._condition(index, cells) * 2 + cohort
        score, detected = self._judged(cells, series.score)
        blank = Outcome.NOT_RUN if series.blank == "not_run" else Outcome.UNRESOLVED
        outcome = detected.cast(pl.UInt8).fill_null(blank.value)
        if score.has_nulls():
            unresolved = self._explain(series, block, group, score.is_null())
            outcome = outcome.scatter(unresolved, Outcome.UNRESOLVED.value)
        frame = {"group": group, "outcome": outcome, "row": block.rows, "digest": score.hash()}
        if self.mapping.value is not None and (tied := score == self.mapping.value).any():
            frame["tied"] = tied
        if isinstance(series.id, list):
            frame["id"] = cells.ids(series.id)
        if series.tokens:
            frame["tokens"] = cells.tokens(series.tokens)
        if series.control_kind:
            frame["kind"] = self._kinds(cells, series.control_kind, cohort == CONTROL)
        self.sources[index] = source
        for (number,), part in pl.DataFrame(frame).partition_by("group", as_dict=True).items():
            self._keep(self.groups[number], index, part)
        return block.rows

    def _keep(self, group: Group, index: int, part: pl.DataFrame) -> None:
        part.drop_in_place("group")
        if "tied" in part:
            group.ties += int(part.drop_in_place("tied").sum())
        group.fingerprint = (group.fingerprint + int(part.drop_in_place("digest").sum())) % 2**64
        group.parts[index].append(part)

    def _condition(self, index: int, cells: Cells) -> pl.Series:
        condition = self.mapping.series[index].condition
        if isinstance(condition, ConditionColumn):
            return cells.translate(condition.column, self.conditions.number, pl.UInt16)
        try:
            number = self.conditions.number(condition)
        except Unclear as error:
            raise invalid(f"/series/{index}/condition", "invalid", f"This {error}") from None
        return pl.repeat(number, len(cells.block.rows), dtype=pl.UInt16, eager=True)

    def _judged(self, cells: Cells, column: str) -> tuple[pl.Series, pl.Series]:
        """The scores, and which of them are detections."""
        if self.mapping.value is None:
            verdicts = cells.verdicts(column)
            return verdicts, verdicts == 1
        scores = cells.scores(column)
        return scores, _COMPARE[self.mapping.operator](scores, self.mapping.value)

    def _explain(
        self, series: Series, block: Block, group: pl.Series, unscored: pl.Series
    ) -> pl.Series:
        """Count the reasons for missing scores, and return the positions that are unresolved."""
        positions = unscored.arg_true()
        if series.reason:
            found = reasons.shorten(block.columns[series.reason].gather(positions))
        else:
            found = pl.Series(dtype=pl.String).extend_constant(None, len(positions))
        if series.blank == "not_run":
            positions, found = positions.filter(found.is_not_null()), found.drop_nulls()
        pairs = Counter(zip(group.gather(positions).to_list(), found.to_list(), strict=True))
        for (number, reason), count in pairs.items():
            self.groups[number].reasons[reason or reasons.NO_REASON] += count
        return positions

    def _kinds(self, cells: Cells, column: str, is_control: pl.Series) -> pl.Series:
        def number(value: object) -> int | None:
            return None if written(value).lower() in BLANKS else self.kinds.number(value)

        kinds = pl.repeat(None, len(is_control), dtype=pl.UInt16, eager=True)
        if not is_control.any():
            return kinds
        controls = Cells(cells.source, cells.block.filter(is_control))
        return kinds.scatter(is_control.arg_true(), controls.translate(column, number, pl.UInt16))


def _selected(series: Series, source: Source, block: Block) -> Block:
    if absent := [name for name in series.columns if name not in block.columns]:
        detail = f"This list does not line up with '{series.score}', so they cannot form rows."
        raise source.refusal("ragged_row", detail, column=absent[0])
    columns = {name: block.columns[name] for name in series.columns}
    block = Block(columns, block.rows, block.decimal_comma)
    for column, values in series.where.items():
        if len(block.rows):
            block = block.filter(_among(Cells(source, block), column, {label(v) for v in values}))
    return block


def _among(cells: Cells, column: str, labels: set[str]) -> pl.Series:
    return cells.translate(column, lambda value: int(label(value) in labels), pl.UInt8) == 1


def _cohort(series: Series, cells: Cells) -> pl.Series:
    truth = series.truth
    if not isinstance(truth, TruthColumn):
        return pl.repeat(COHORTS.index(truth), len(cells.block.rows), dtype=pl.UInt16, eager=True)
    cohorts = {label(value): POSITIVE for value in truth.positive}
    cohorts |= {label(value): CONTROL for value in truth.control}

    def cohort(value: object) -> int:
        if label(value) not in cohorts:
            raise Unclear("is listed as neither positive nor control. List it, or correct the row.")
        return cohorts[label(value)]

    return cells.translate(truth.column, cohort, pl.UInt16)
