"""One cohort of one condition, once every row is in, and how it lines up with the baseline's."""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from records.domain.problems import Invalid, invalid
from records.tally.examples import COHORTS, Examples, Group, Outcome
from records.tally.labels import fold

_SCHEMA = pl.Schema({"outcome": pl.UInt8, "id": pl.UInt64, "tokens": pl.UInt32, "kind": pl.UInt16})


@dataclass(frozen=True)
class Cohort:
    # Only the examples that were run.
    frame: pl.DataFrame
    outcomes: Counter[int]
    group: Group
    files: list[str]
    # "row", "columns", or None unless every example has an id.
    identity: str | None

    @property
    def detected(self) -> int:
        return self.outcomes[Outcome.DETECTED]

    @property
    def missed(self) -> int:
        return self.outcomes[Outcome.MISSED]

    @property
    def resolved(self) -> int:
        return self.detected + self.missed


def gather(examples: Examples, condition: int, cohort: int) -> Cohort:
    number = 2 * condition + cohort
    parts = examples.of(number)
    frame = pl.concat([_SCHEMA.to_frame(), *parts.values()], how="diagonal").select(*_SCHEMA)
    _refuse_overlap(examples, parts)
    ids = frame["id"].drop_nulls()
    if ids.n_unique() < len(ids):
        raise _repeated_id(
            examples, parts, f"{COHORTS[cohort]}s of '{examples.conditions[condition]}'"
        )
    given = [examples.mapping.series[index].id for index in parts]
    identities = {"columns" if isinstance(id_, list) else id_ for id_ in given}
    identity = identities.pop() if len(identities) == 1 else None
    if identity == "row":
        frame = frame.with_columns(id=pl.int_range(pl.len(), dtype=pl.UInt64))
    outcomes = Counter(dict(frame["outcome"].value_counts().iter_rows()))
    if outcomes[Outcome.NOT_RUN]:
        frame = frame.filter(pl.col("outcome") != Outcome.NOT_RUN.value)
    files = [examples.sources[index].name for index in parts]
    return Cohort(frame, outcomes, examples.groups[number], files, identity)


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
    if before.frame["id"].equals(after.frame["id"]):
        pairs = before.frame.select("outcome", now=after.frame["outcome"])
    else:
        now = after.frame.select("id", now="outcome")
        pairs = before.frame.select("id", "outcome").join(now, on="id", how="left")
    step = pairs["outcome"] * len(Outcome) + pairs["now"].fill_null(Outcome.NOT_RUN.value)
    return Counter({divmod(code, len(Outcome)): n for code, n in step.value_counts().iter_rows()})


def _refuse_overlap(examples: Examples, parts: dict[int, pl.DataFrame]) -> None:
    """Without ids, nothing else would notice that two series count the same cell."""
    taken: dict[tuple[str, str, str], pl.Series] = {}
    for index, part in parts.items():
        series, source = examples.mapping.series[index], examples.sources[index]
        column, rows = (source.name, fold(series.rows or ""), fold(series.score)), part["row"]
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
