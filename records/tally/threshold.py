"""The rule that turns a score into a yes or no: given, or set by a false-positive rate."""

import math
import operator
from dataclasses import dataclass
from fractions import Fraction

import polars as pl
from pydantic_core import PydanticCustomError

from records.domain.input import scalars
from records.domain.problems import invalid
from records.tally.examples import Examples, Group
from records.tally.truth import CONTROL

_COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


@dataclass(frozen=True)
class Threshold:
    operator: str
    # None for verdicts.
    value: float | None
    # The files whose controls set the value, which are evidence for every count.
    files: tuple[str, ...] = ()

    def detects(self, scores: pl.Series) -> pl.Series:
        if self.value is None:
            return scores == 1
        detected: pl.Series = _COMPARE[self.operator](scores, float(self.value))
        return detected


def settle(examples: Examples) -> Threshold:
    mapping = examples.mapping
    if mapping.false_positive_rate is None:
        return Threshold(mapping.operator, mapping.value)
    number = _setting_condition(examples)
    controls = examples.group(number, CONTROL)
    scores = controls.column("score").drop_nulls()
    # From the decimal that was written, because 0.29 * 100 is less than 29 in binary.
    rate = Fraction(str(mapping.false_positive_rate))
    allowed = math.floor(rate * len(scores))
    if not allowed:
        detail = (
            f"This rate needs at least {math.ceil(1 / rate):,} controls with a score, and "
            f"'{examples.conditions[number]}' has {len(scores):,}. Add controls, or raise the rate."
        )
        raise invalid("/false_positive_rate", "too_few_controls", detail)
    try:
        value = scalars.number(scores.sort(descending=mapping.operator == ">")[allowed])
    except PydanticCustomError:
        detail = "At this rate the threshold would be infinite, or too large for a record to hold."
        raise invalid("/false_positive_rate", "infinite_threshold", detail) from None
    sources = [examples.sources[index] for index in controls.parts]
    sources += [examples.truth_files[i].source for i in controls.parts if i in examples.truth_files]
    return Threshold(mapping.operator, value, tuple(source.name for source in sources))


def _setting_condition(examples: Examples) -> int:
    """The number of the condition whose controls set the value."""
    baseline, calibration = examples.named("baseline"), examples.named("calibration")
    is_alone = len(examples.conditions.keys()) == 1
    if calibration is None:
        if baseline is None and not is_alone:
            detail = "Say whose controls set the threshold: name a baseline or a calibration."
            raise invalid("/baseline", "baseline_required", detail)
        return baseline or 0
    own = examples.group(calibration, CONTROL)
    others = [each for n, each in examples.groups.items() if n % 2 == CONTROL and each is not own]
    if is_alone or calibration == baseline or any(_overlap(examples, own, o) for o in others):
        detail = (
            f"The controls of '{examples.conditions[calibration]}' are also counted, so they are "
            "not separate data. Calibrate on other texts, or let the baseline set the threshold."
        )
        raise invalid("/calibration", "calibration_counted", detail)
    return calibration


def _overlap(examples: Examples, one: Group, other: Group) -> bool:
    """Whether two groups share a cell, or one is a copy of the other."""
    for index, parts in one.parts.items():
        for other_index, other_parts in other.parts.items():
            if examples.origin(index) == examples.origin(other_index):
                rows = pl.concat([part["row"] for part in (*parts, *other_parts)])
                if rows.n_unique() < len(rows):
                    return True
    return bool(one.column("score").count()) and one.has_scores_of(other)
