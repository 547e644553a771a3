"""What someone needs to know about a file in order to map it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from records.domain.input.secrecy import looks_secret
from records.domain.problems import Invalid
from records.tally import readers, suggestions
from records.tally.labels import BLANKS, MISSING, YES_OR_NO, label, written
from records.tally.limits import MAX_CONDITIONS
from records.tally.readers.source import Block, Request, Source, Table, as_text, is_name

_LONGEST_VALUE = 200
_MOST_SETTINGS, _MOST_VALUES_OF_A_SETTING = 5, 50
_MOST_VERDICTS = 12
_MOST_COMBINATIONS = 20_000


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    encoding: str | None = None

    def open(self) -> Source:
        return readers.open_all({self.name: self.path}, self.encoding)[self.name]


def tables(file: File) -> list[Table]:
    """The file's tables and their column names, and nothing from any cell."""
    source = file.open()
    found = [
        replace(
            table,
            columns=[column for column in table.columns if not looks_secret(column)],
            lists=[column for column in table.lists if not looks_secret(column)],
        )
        for table in readers.tables(source)
    ]
    if found := [table for table in found if table.columns]:
        return found
    detail = (
        "No table of results was found. It needs a row of column names, in words, "
        "above rows that hold scores."
    )
    raise source.refusal("no_table", detail)


def varying_settings(file: File, table: Table) -> list[str]:
    """The columns that seem to tell several experiments apart. Their values are not kept."""
    varying = []
    for column in suggestions.settings(table.columns, table.lists)[:_MOST_SETTINGS]:
        # A fault in the file is reported when the file is counted.
        with suppress(Invalid):
            if 1 < len(values(file, table.name, column).keys() - {""}) <= _MOST_VALUES_OF_A_SETTING:
                varying.append(column)
    return varying


def values(file: File, table: str | None, column: str) -> dict[str, int]:
    """The labels in a column, in order of first appearance, with their numbers of rows."""
    source = file.open()
    spellings: dict[str, str] = {}
    counts = Counter[str]()
    for block in _blocks(source, table, [column]):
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
    return {spellings[key]: count for key, count in counts.items()}


def combinations(file: File, table: str | None, columns: list[str]) -> list[dict[str, str]]:
    """The labels of these columns that share a row, or nothing if there are too many."""
    found: set[tuple[str, ...]] = set()
    for block in _blocks(file.open(), table, columns):
        distinct = pl.DataFrame({name: block.columns[name] for name in columns}).unique()
        found.update(tuple(map(label, row)) for row in distinct.head(_MOST_COMBINATIONS).rows())
        if max(len(found), len(distinct)) >= _MOST_COMBINATIONS:
            return []
    return [dict(zip(columns, labels, strict=True)) for labels in found]


def verdict_words(file: File, table: str | None, scores: list[str]) -> list[str]:
    """The words in those columns of scores that hold a few words of the detector's own."""
    words: list[str] = []
    with suppress(Invalid):
        first = next(readers.read(file.open(), Request(table, scores)), None)
        for column, cells in first.columns.items() if first else ():
            if _are_words([written(each) for each in as_text(cells).head(1000).unique()]):
                found = [text for text in values(file, table, column) if label(text) not in BLANKS]
                words += found if _are_words(found) else []
    return words


def _are_words(texts: Sequence[str]) -> bool:
    own = [text for text in texts if label(text) not in (*MISSING, *YES_OR_NO)]
    are_plain = all(is_name(text) and not any(map(str.isdigit, text)) for text in own)
    return 0 < len(own) <= _MOST_VERDICTS and are_plain


def _blocks(source: Source, table: str | None, columns: list[str]) -> Iterator[Block]:
    for block in readers.read(source, Request(table, columns)):
        source.budget.spend(rows=len(block.rows))
        if all(name in block.columns for name in columns):
            yield block
