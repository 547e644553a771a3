"""The answers that a mapping stands for, so that going back a step loses none of them."""

from collections.abc import Iterable, Sequence

from records.selectors.tallies import Layout, Table, Work
from records.tally.labels import fold, label
from records.tally.mapping import ConditionColumn, Series, TruthColumn

LEFT_OUT = "left_out"


def series(work: Work, numbers: Iterable[int]) -> dict[int, list[Series]]:
    """The series that read each table or, if they name files from another day, that could."""
    every = [Series.model_validate(each) for each in work.mapping.get("series", ())]
    by_name = spelt(work.names, (each.file for each in every if each.file))

    def reading(table: Table) -> list[Series]:
        columns = set(map(fold, table.columns))
        return [
            each
            for each in every
            if (not by_name or same(each.file, table.file))
            and (not each.rows or same(each.rows, table.rows))
            and fold(each.score) in columns
        ]

    return {number: reading(work.tables[number]) for number in numbers}


def agreed(answers: Iterable[object]) -> str | None:
    """The word that all of these are, if there is one."""
    words = {each if isinstance(each, str) else None for each in answers}
    return words.pop() if len(words) == 1 else None


def layout(work: Work, numbers: Sequence[int]) -> Layout | None:
    """The columns that were chosen for these tables, on the page or by a saved mapping."""
    if work.layouts:
        return next((each for each in work.layouts if each.tables[0] in numbers), None)
    read = {number: found for number, found in series(work, numbers).items() if found}
    if not read:
        return None
    columns, own = work.tables[numbers[0]].columns, next(iter(read.values()))
    first = own[0]
    truth = first.truth.column if isinstance(first.truth, TruthColumn) else None
    holders = (n for n, table in enumerate(work.tables) if same(table.file, first.truth_file))
    holder = next(holders, None)
    # A filter that differs from series to series is what tells the conditions apart.
    varied = (
        name for name in first.where if any(_keeps(s, name) != _keeps(first, name) for s in own)
    )
    by_column = first.condition.column if isinstance(first.condition, ConditionColumn) else None
    condition = by_column or next(varied, None)
    return Layout(
        tables=list(read),
        scores=spelt(columns, (each.score for found in read.values() for each in found)),
        truth=spelt_one(columns if holder is None else work.tables[holder].columns, truth),
        truth_table=holder,
        condition=spelt_one(columns, condition),
        id=spelt(columns, first.id) if isinstance(first.id, list) else first.id,
        control_kind=spelt_one(columns, first.control_kind),
        filters=spelt(columns, (name for name in first.where if name not in (truth, condition))),
    )


def decided_rows(was: Iterable[Series], table: Table, score: str) -> dict[str, list[int]]:
    """The rows that were skipped or kept, unless they were those of another file."""
    own = [s for s in was if same(s.score, score) and (not s.file or same(s.file, table.file))]
    skipped = {row for each in own for row in each.skip_rows}
    kept = {row for each in own for row in each.keep_rows} - skipped
    return {"skip_rows": sorted(skipped), "keep_rows": sorted(kept)}


def cohort(was: Iterable[Series], column: str, value: str) -> str | None:
    found = None
    for each in was:
        if isinstance(each.truth, TruthColumn) and same(each.truth.column, column):
            if label(value) in map(label, each.truth.positive):
                return "positive"
            if label(value) in map(label, each.truth.control):
                return "control"
            if not _takes(each, column, value):
                found = LEFT_OUT
    return found


def condition(was: Iterable[Series], column: str, value: str) -> str:
    """The name that was given to a value of the condition column."""
    for each in was:
        if isinstance(each.condition, str) and label(value) in (_keeps(each, column) or ()):
            return each.condition
    return value


def is_kept(was: Sequence[Series], column: str, value: str) -> bool:
    return not was or any(_takes(each, column, value) for each in was)


def same(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and fold(one) == fold(other)


def spelt(columns: Sequence[str], names: Iterable[str]) -> list[str]:
    """These columns, as the file spells them."""
    wanted = set(map(fold, names))
    return [name for name in columns if fold(name) in wanted]


def spelt_one(columns: Sequence[str], name: str | None) -> str | None:
    return next((column for column in columns if same(column, name)), None)


def _takes(one: Series, column: str, value: str) -> bool:
    kept = _keeps(one, column)
    return kept is None or label(value) in kept


def _keeps(one: Series, column: str) -> set[str] | None:
    lists = (values for name, values in one.where.items() if same(name, column))
    return next((set(map(label, values)) for values in lists), None)
