"""One cohort of one condition, once every row is in, and how it lines up with the baseline's."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from records.domain.problems import Invalid, invalid
from records.tally.examples import Examples, Group, Outcome
from records.tally.threshold import Threshold
from records.tally.truth import COHORTS

_SCHEMA = pl.Schema({"outcome": pl.UInt8, "tokens": pl.UInt32, "kind": pl.UInt16})


@dataclass(frozen=True)
class Cohort:
    # Only the examples that were run.
    frame: pl.DataFrame
    outcomes: Counter[int]
    group: Group
    files: list[str]
    # "row", "columns", or None unless every example has an id.
    identity: str | None
    # Each example's id and outcome as one number, in order: sorting those is the fastest join.
    marks: pl.Series
    # How many scores are exactly on the threshold.
    ties: int

    @property
    def detected(self) -> int:
        return self.outcomes[Outcome.DETECTED]

    @property
    def missed(self) -> int:
        return self.outcomes[Outcome.MISSED]

    @property
    def resolved(self) -> int:
        return self.detected + self.missed


def gather(examples: Examples, condition: int, cohort: int, threshold: Threshold) -> Cohort:
    group = examples.group(condition, cohort)
    parts = {
        index: _judged(pl.concat(group.parts[index]), threshold) for index in sorted(group.parts)
    }
    _refuse_overlap(examples, parts)
    marks = _marks([part for part in parts.values() if "id" in part])
    ids = marks // len(Outcome)
    if (ids[1:] == ids[:-1]).any():
        among = f"{COHORTS[cohort]}s of '{examples.conditions[condition]}'"
        raise _repeated_id(examples, parts, among)
    frame = pl.concat([_SCHEMA.to_frame(), *parts.values()], how="diagonal").select(*_SCHEMA)
    given = [examples.mapping.series[index].id for index in parts]
    identities = {"columns" if isinstance(id_, list) else id_ for id_ in given}
    identity = identities.pop() if len(identities) == 1 else None
    if identity == "row":
        marks = _marks([frame.with_columns(id=pl.int_range(pl.len(), dtype=pl.UInt64))])
    outcomes = _frequencies(frame["outcome"], len(Outcome))
    if outcomes[Outcome.NOT_RUN]:
        frame = frame.filter(pl.col("outcome") != Outcome.NOT_RUN.value)
    files = [examples.sources[index].name for index in parts]
    files += [examples.truth_files[i].source.name for i in parts if i in examples.truth_files]
    ties = 0 if threshold.value is None else int((group.column("score") == threshold.value).sum())
    return Cohort(frame, outcomes, group, files, identity, marks, ties)


def transitions(before: Cohort, after: Cohort, name: str) -> Counter[tuple[int, int]] | None:
    """How many of the baseline's examples went from each outcome to each, or None without ids."""
    if before.identity is None or after.identity is None:
        return None
    if before.identity != after.identity:
        detail = f"'{name}' and the baseline must both use id columns, or both be paired by row."
        raise invalid("/series", "unlike_ids", detail)
    if before.identity == "row" and before.outcomes.total() != after.outcomes.total():
        detail = (
            f"'{name}' cannot be paired by row: it has {after.outcomes.total():,} rows in "
            f"{after.files[0]} and the baseline has {before.outcomes.total():,} in "
            f"{before.files[0]}. Use an id column."
        )
        raise invalid("/series", "row_counts_differ", detail)
    size = len(Outcome)
    ids = before.marks // size
    places = after.marks.search_sorted(ids * size).clip(upper_bound=len(after.marks) - 1)
    nearest = after.marks.gather(places)
    now = (nearest % size).set(nearest // size != ids, Outcome.NOT_RUN.value)
    steps = _frequencies((before.marks % size * size + now).cast(pl.UInt8), size * Outcome.NOT_RUN)
    return Counter({divmod(step, size): count for step, count in steps.items()})


def matched(steps: Counter[tuple[int, int]]) -> int:
    """How many of the baseline's examples were run again."""
    return sum(count for (_, now), count in steps.items() if now != Outcome.NOT_RUN)


def _judged(part: pl.DataFrame, threshold: Threshold) -> pl.DataFrame:
    detected = threshold.detects(part["score"]).fill_null(False).cast(pl.UInt8)
    return part.drop("score").with_columns(outcome=part["outcome"] + detected)


def _marks(parts: list[pl.DataFrame]) -> pl.Series:
    marks = (part["id"] * len(Outcome) + part["outcome"] for part in parts)
    # NumPy sorts whole numbers several times as fast.
    return pl.Series(np.sort(pl.concat([pl.Series(dtype=pl.UInt64), *marks]).to_numpy()))


def _frequencies(codes: pl.Series, below: int) -> Counter[int]:
    return Counter({code: int((codes == code).sum()) for code in range(below)})


def _refuse_overlap(examples: Examples, parts: dict[int, pl.DataFrame]) -> None:
    """Without ids, nothing else would notice that two series count the same cell."""
    taken: dict[tuple[str, str, str], pl.Series] = {}
    for index, part in parts.items():
        series, source = examples.mapping.series[index], examples.sources[index]
        column, rows = examples.origin(index), part["row"]
        if column in taken:
            rows = pl.concat([taken[column], rows])
            if len(repeats := rows.filter(~rows.is_first_distinct())):
                detail = "Two series would both count this score. Remove one, or narrow 'where'."
                raise source.refusal("counted_twice", detail, row=repeats[0], column=series.score)
        taken[column] = rows


def _repeated_id(examples: Examples, parts: dict[int, pl.DataFrame], among: str) -> Invalid:
    frame = pl.concat(
        part.select("id", "row", series=index) for index, part in parts.items() if "id" in part
    )
    id_, row, index = frame.filter(~pl.col("id").is_first_distinct()).row(0)
    _, first_row, first_index = frame.filter(frame["id"] == pl.Series([id_], dtype=pl.UInt64)).row(
        0
    )
    detail = (
        f"The same id is in row {first_row} of {examples.sources[first_index].name}, also among "
        f"the {among}. Remove the repeat, or add the column that tells them apart to 'id'."
    )
    column = "', '".join(examples.mapping.series[index].id or ())
    return examples.sources[index].refusal("repeated_id", detail, row=row, column=column)
