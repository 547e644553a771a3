"""What someone needs to know about a file in order to map it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from records.domain.secrecy import looks_secret
from records.tally import readers
from records.tally.labels import label, written
from records.tally.limits import MAX_CONDITIONS
from records.tally.readers.source import Request, Table

_LONGEST_VALUE = 200


@dataclass(frozen=True)
class Value:
    text: str
    rows: int


def tables(name: str, path: Path) -> list[Table]:
    """The file's tables and their column names, and nothing from any cell."""
    source = readers.open_all({name: path})[name]
    found = [
        Table(table.name, [column for column in table.columns if not looks_secret(column)])
        for table in readers.tables(source)
    ]
    if found := [table for table in found if table.columns]:
        return found
    detail = (
        "No table of results was found. It needs a row of column names, in words, "
        "above rows that hold scores."
    )
    raise source.refusal("no_table", detail)


def values(name: str, path: Path, *, rows: str | None, column: str) -> list[Value]:
    """The labels in a column that the user has chosen, in order of first appearance."""
    source = readers.open_all({name: path})[name]
    spellings: dict[str, str] = {}
    counts = Counter[str]()
    for block in readers.read(source, Request(rows, [column])):
        source.budget.spend(rows=len(block.rows))
        cells = block.columns[column]
        for value, count in zip(
            cells.unique(maintain_order=True), cells.unique_counts(), strict=True
        ):
            text = written(value)
            spellings.setdefault(label(text), text)
            counts[label(text)] += count
            if len(counts) > MAX_CONDITIONS or len(text) > _LONGEST_VALUE or looks_secret(text):
                detail = (
                    f"This is not a column of labels: it has more than {MAX_CONDITIONS} different "
                    "values, long text or what may be a key. Choose another."
                )
                raise source.refusal("not_labels", detail, column=column)
    return [Value(spellings[key], count) for key, count in counts.items()]
