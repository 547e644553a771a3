"""Where a JSON file's rows are: a list of objects is rows, and a list of plain values a column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from records.domain.problems import Invalid
from records.tally.labels import fold, written
from records.tally.limits import MAX_COLUMNS, Budget
from records.tally.readers import blocks, json_rows, json_text
from records.tally.readers.json_text import Batch, Repeated
from records.tally.readers.source import (
    BARE,
    INDEX,
    Block,
    Request,
    Source,
    Table,
    is_name,
    numbered,
)

_TABLES_LISTED = 100
# What `rows` calls the outermost object.
_TOP = "."


@dataclass
class _Lists:
    """A document's lists, each under its dotted name."""

    source: Source
    rows: list[tuple[str, Batch]] = field(default_factory=list)
    columns: list[tuple[str, Batch]] = field(default_factory=list)

    def add(self, name: str, items: list[Any], keys: Sequence[Any] = ()) -> None:
        first = next((item for item in items if item is not None), None)
        batch = Batch(items, range(1, len(items) + 1), keys)
        if type(first) is dict:
            self.rows.append((name, batch))
        elif items:
            self.columns.append((name or BARE, batch))

    def walk(self, value: Any, path: tuple[str, ...] = (), *, by_name: bool) -> None:
        name = ".".join(path)
        if type(value) is Repeated and type(value.last) in (list, dict):
            raise self.source.refusal(
                "invalid_json", "The JSON repeats a key. Are two files joined?"
            )
        if type(value) is list:
            self.add(name, value)
        elif type(value) is not dict or not value:
            return
        elif not path and _is_split(value):
            self.add("data", _named_rows(self.source, value), _split_index(value))
        elif _is_numbered(value) or (by_name and _is_rows_by_name(value)):
            self.add(name, list(value.values()), list(value))
        elif by_name and _is_columns_by_name(value):
            for key, cells in value.items():
                self.add(".".join((*path, key)), list(cells.values()), list(cells))
        elif len(path) < json_rows.DEPTH:
            for key, inner in value.items():
                self.walk(inner, (*path, key), by_name=by_name)


def tables(source: Source) -> list[Table]:
    if json_text.is_lines(source):
        return [json_rows.describe(None, json_text.lines(source))]
    return _described(*_lists(source))


def read(source: Source, request: Request) -> Iterator[Block]:
    if json_text.is_lines(source):
        return blocks.merged(_blocks(source, request, json_text.lines(source)))
    both = _lists(source)
    prefix = f"{request.table}." if request.table not in (None, _TOP) else ""
    for lists in both:
        fitting = [(name, rows) for name, rows in lists.rows if _fits(name, rows, request)]
        columns = _columns(lists, request, prefix)
        names = [name for name, _ in fitting] + [_TOP] * bool(columns)
        if len(names) > 1:
            raise source.several_tables(names)
        if fitting:
            return _blocks(source, request, [fitting[0][1]])
        if columns:
            return _side_by_side(lists, request, columns)
    raise _not_found(source, request, _described(*both))


def _lists(source: Source) -> tuple[_Lists, _Lists]:
    """The document's lists, and the same with objects keyed by name taken as lists too.

    Settings and summaries are also keyed by name, so that reading is the last resort.
    """
    document, plain, by_name = json_text.document(source), _Lists(source), _Lists(source)
    plain.walk(document, by_name=False)
    if not (type(document) is dict and _is_split(document)):
        by_name.walk(document, by_name=True)
    return plain, by_name


def _described(plain: _Lists, by_name: _Lists) -> list[Table]:
    longest = [
        max((len(batch.items) for _, batch in lists.rows + lists.columns), default=0)
        for lists in (plain, by_name)
    ]
    lists = by_name if longest[1] > longest[0] and not plain.rows else plain
    named = [(name, rows) for name, rows in lists.rows if is_name(name) or not name]
    found = [json_rows.describe(name or None, [rows]) for name, rows in named[:_TABLES_LISTED]]
    columns = [name for name, _ in lists.columns if is_name(name)][:MAX_COLUMNS]
    index = [INDEX] if any(batch.keys for _, batch in lists.columns) else []
    return [*found, Table(_TOP if found else None, index + columns)] if columns else found


def _is_numbered(value: dict[str, Any]) -> bool:
    """pandas writes a list as an object keyed by number, but never one that leads to more lists."""
    key, first = next(iter(value.items()))
    inner = next(iter(first.values()), None) if type(first) is dict else first
    return key.isdecimal() and type(inner) is not list


def _is_rows_by_name(value: dict[str, Any]) -> bool:
    """Whether these are alike objects that mix text and numbers, or outnumber their keys."""
    rows = list(value.values())
    if len(rows) < 2 or any(type(row) is not dict or not row for row in rows):
        return False
    kinds = set(map(type, rows[0].values()))
    if kinds <= {dict, list} or any(rows[0].keys().isdisjoint(row) for row in rows):
        return False
    return len(rows) > len(rows[0]) or (str in kinds and bool(kinds & {int, float}))


def _is_columns_by_name(value: dict[str, Any]) -> bool:
    first = next(iter(value.values()))
    if type(first) is not dict or {dict, list} & set(map(type, first.values())):
        return False
    alike = all(type(each) is dict and list(each) == list(first) for each in value.values())
    return alike and len(first) > len(value)


def _is_split(value: dict[str, Any]) -> bool:
    """pandas' "split" layout, which lists the column names once."""
    names, rows = value.get("columns"), value.get("data")
    return (
        type(names) is list
        and type(rows) is list
        and bool(names and rows)
        and type(rows[0]) is list
    )


def _split_index(value: dict[str, Any]) -> Sequence[Any]:
    index = value.get("index")
    return index if type(index) is list and len(index) == len(value["data"]) else ()


def _named_rows(source: Source, value: dict[str, Any]) -> list[dict[str, Any]]:
    keys = [written(name) for name in value["columns"]]
    if len(set(keys)) < len(keys):
        raise source.refusal("ambiguous_column", "Two columns have the same name. Rename one.")
    for row, cells in enumerate(value["data"], 1):
        if type(cells) is not list or len(cells) != len(keys):
            detail = f"This row does not have one value for each of the {len(keys)} columns."
            raise source.refusal("ragged_row", detail, row=row)
    return [dict(zip(keys, cells, strict=True)) for cells in value["data"]]


def _fits(name: str, rows: Batch, request: Request) -> bool:
    """Whether these rows are named, or have a score, or failing that several other columns."""
    if request.table is not None or not name:
        return request.accepts(name) or not name
    items = [item for item in rows.items[:100] if type(item) is dict]
    keys = json_rows.spellings(items)
    found = {n for n in request.columns if any(json_rows.values_of(items, keys, fold(n)))}
    return bool(found & (request.scores or found)) or len(found) > 1


def _blocks(source: Source, request: Request, batches: Iterable[Batch]) -> Iterator[Block]:
    rows = json_rows.Rows(source, request)
    for batch in batches:
        yield from rows.read(batch)
    if absent := [name for name in request.columns if name not in rows.seen]:
        raise _not_found(source, replace(request, columns=absent), tables(source))


def _columns(lists: _Lists, request: Request, prefix: str) -> dict[str, Batch]:
    """The requested lists of plain values, or nothing unless all of them are there."""
    columns = {}
    for name in request.columns:
        found = [batch for path, batch in lists.columns if fold(path) == fold(prefix + name)]
        if len(found) > 1:
            raise lists.source.repeats(name)
        if found:
            columns[name] = found[0]
        elif fold(name) != fold(INDEX):
            return {}
    return columns


def _side_by_side(lists: _Lists, request: Request, columns: dict[str, Batch]) -> Iterator[Block]:
    """One block for each set of lists that line up. Two cohorts need not be the same size."""
    aligned = defaultdict[tuple[int, tuple[str, ...]], dict[str, pl.Series]](dict)
    for name, batch in columns.items():
        Budget().spend(rows=len(batch.items))
        cells = json_rows.series(lists.source, name, batch.items, batch.rows)
        aligned[len(cells), tuple(batch.keys)][name] = cells
    for (length, keys), found in aligned.items():
        index = json_rows.lenient(keys) if keys else None
        if index is not None:
            found |= {name: index for name in request.columns if name not in columns}
        yield Block(found, numbered(1, length), headings=index if request.unlabelled else None)


def _not_found(source: Source, request: Request, available: list[Table]) -> Invalid:
    accepted = [table for table in available if request.accepts(table.name or request.table or "")]
    if available and not accepted:
        return source.no_table(request, found=[table.name or "" for table in available])
    return source.lacks(request.columns, found=[name for each in accepted for name in each.columns])
