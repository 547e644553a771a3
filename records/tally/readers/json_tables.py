"""JSON and JSON Lines: a list of objects is rows, and a list of plain values is a column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain, compress, repeat
from typing import Any

import polars as pl

from records.tally.labels import fold, written
from records.tally.limits import MAX_COLUMNS, Budget
from records.tally.readers import json_stream
from records.tally.readers.json_stream import Batch, Repeated
from records.tally.readers.source import Block, Request, Source, Table, as_text, is_name, numbered

BLOCK_ROWS = 100_000
_DEPTH = 8
_TABLES_LISTED = 100
# The column's name where the whole file is one list of scores.
_BARE_LIST = "value"
# What `rows` calls the outermost object.
_TOP = "."


def tables(source: Source) -> list[Table]:
    found: list[Table] = []
    columns: list[str] = []
    for name, has_rows, batches in _lists(source):
        if not has_rows:
            if is_name(name) and len(columns) < MAX_COLUMNS:
                columns.append(name)
        elif (is_name(name) or not name) and len(found) < _TABLES_LISTED:
            found.append(Table(name or None, _column_names(batches)))
    return [*found, Table(_TOP if found else None, columns)] if columns else found


def read(source: Source, request: Request) -> Iterator[Block]:
    chosen: str | None = None
    prefix = f"{request.table}." if request.table not in (None, _TOP) else ""
    wanted = {name: fold(prefix + name) for name in request.columns}
    columns: dict[str, tuple[pl.Series, bytes]] = {}
    for name, has_rows, batches in _lists(source):
        if not has_rows:
            if requested := [column for column, path in wanted.items() if path == fold(name)]:
                if requested[0] in columns:
                    raise source.repeats(requested[0])
                columns |= dict.fromkeys(requested, _whole_list(source, requested[0], batches))
        elif request.accepts(name) or not name:
            first = next(batches)
            if request.table is not None or not name or _fits(first, request):
                if chosen is not None:
                    raise source.several_tables([chosen, name])
                chosen = name
                yield from _blocks(source, request, chain([first], batches))
    if chosen is None:
        if len(columns) < len(wanted):
            raise _not_found(source, request, absent=[n for n in wanted if n not in columns])
        yield from _side_by_side(columns)
    elif len(columns) == len(wanted):
        raise source.several_tables([chosen, _TOP])


def _fits(batch: Batch, request: Request) -> bool:
    """Whether these rows have a score, or failing that several of the other columns."""
    rows = [item for item in batch.items if type(item) is dict]
    found = {name for name in request.columns if any(_values(rows, _spellings(rows), fold(name)))}
    return bool(found & (request.scores or found)) or len(found) > 1


def _lists(source: Source) -> Iterator[tuple[str, bool, Iterator[Batch]]]:
    """Each list's dotted name, whether its items are rows, and its items."""
    if json_stream.is_lines(source):
        batches = json_stream.lines(source)
        if first := next(batches, None):
            yield "", True, chain([first], batches)
        return
    names: list[Any] = []
    for path, batches in json_stream.lists(source):
        if (first := next(batches, None)) is None:
            continue
        batches = chain([first], batches)
        item = next((item for item in first.items if item is not None), None)
        if path == ("columns",) and isinstance(item, str):
            names = [name for batch in batches for name in batch.items][:MAX_COLUMNS]
        elif path == ("data",) and isinstance(item, list) and names:
            yield "data", True, (_named(source, batch, names) for batch in batches)
        elif isinstance(item, dict):
            yield ".".join(path), True, batches
        elif not (path == ("index",) and names):
            yield ".".join(path) or _BARE_LIST, False, batches


def _named(source: Source, batch: Batch, names: list[Any]) -> Batch:
    """Rows in pandas' "split" layout, which lists the column names once."""
    keys = [written(name) for name in names]
    if len(set(keys)) < len(keys):
        raise source.refusal("ambiguous_column", "Two columns have the same name. Rename one.")
    for row, cells in zip(batch.rows, batch.items, strict=True):
        if not isinstance(cells, list) or len(cells) != len(keys):
            detail = f"This row does not have one value for each of the {len(keys)} columns."
            raise source.refusal("ragged_row", detail, row=row)
    return replace(batch, items=[dict(zip(keys, cells, strict=True)) for cells in batch.items])


def _blocks(source: Source, request: Request, batches: Iterable[Batch]) -> Iterator[Block]:
    seen: set[str] = set()
    pending: list[tuple[dict[str, pl.Series], Sequence[int]]] = []
    count = 0
    usual: set[str] = set()
    for batch in batches:
        if count >= BLOCK_ROWS:
            yield _joined(request, pending)
            pending, count = [], 0
        columns = _columns(source, batch, request.columns)
        if request.unlabelled:
            _check_strays(source, batch, columns.values(), usual)
        seen.update(columns)
        pending.append((columns, batch.rows))
        count += len(batch.rows)
    if absent := [name for name in request.columns if name not in seen]:
        raise _not_found(source, request, absent=absent)
    yield _joined(request, pending)


def _check_strays(
    source: Source, batch: Batch, columns: Iterable[pl.Series], usual: set[str]
) -> None:
    """Refuse a line of settings or totals, which would count as an example with no score."""
    if usual and not any(map(usual.isdisjoint, batch.items)):
        return
    blank = pl.repeat(True, len(batch.items), eager=True)
    for cells in columns:
        blank &= cells.is_null()
    if not usual and not blank.all():
        usual.update(*compress(batch.items, ~blank))
    for index in blank.arg_true() if usual else ():
        if batch.items[index] and usual.isdisjoint(batch.items[index]):
            detail = (
                "This has none of the keys that the examples have. "
                "Remove it or, if it is an example, give it a score of null."
            )
            raise source.refusal("ambiguous_row", detail, row=batch.rows[index])


def _joined(request: Request, parts: list[tuple[dict[str, pl.Series], Sequence[int]]]) -> Block:
    columns = {
        name: _concat(
            [part[name] if name in part else pl.Series([None] * len(rows)) for part, rows in parts]
        )
        for name in request.columns
    }
    first, count = parts[0][1][0], sum(len(rows) for _, rows in parts)
    if parts[-1][1][-1] == first + count - 1:
        return Block(columns, numbered(first, count))
    return Block(columns, pl.Series([row for _, rows in parts for row in rows], dtype=pl.UInt32))


def _columns(source: Source, batch: Batch, names: Sequence[str]) -> dict[str, pl.Series]:
    """Those of the named columns that any row of the batch has."""
    if set(map(type, batch.items)) != {dict}:
        row = next(
            n for n, item in zip(batch.rows, batch.items, strict=True) if type(item) is not dict
        )
        detail = "This is not an object of named values, as a row must be."
        raise source.refusal("invalid_row", detail, row=row)
    keys = {fold(key) for name in names for key in (name, name.rpartition(".")[2])}
    batch = batch.with_repeats_marked(keys)
    spellings = _spellings(batch.items)
    columns = {}
    for name in names:
        found = list(_values(batch.items, spellings, fold(name)))
        if len(found) > 1:
            # The name is spelt in more than one way, which is clear if each row uses only one.
            filled = [
                [value for value in row if value is not None] for row in zip(*found, strict=True)
            ]
            for row, values in zip(batch.rows, filled, strict=True):
                if len(values) > 1:
                    raise source.repeats(name, row=row)
            found = [[values[0] if values else None for values in filled]]
        if found:
            columns[name] = _series(source, name, found[0], batch.rows)
    return columns


def _spellings(items: list[dict[str, Any]]) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for key in set().union(*items):
        spellings[fold(key)].append(key)
    return spellings


def _values(
    items: list[dict[str, Any]], spellings: dict[str, list[str]], name: str
) -> Iterator[list[Any]]:
    """The values under each key, or chain of nested keys, that spells this name."""
    for key in spellings.get(name, ()):
        yield list(map(dict.get, items, repeat(key)))
    for dot in (index for index, character in enumerate(name) if character == "."):
        for key in spellings.get(name[:dot], ()):
            inner = [value if type(value := item.get(key)) is dict else {} for item in items]
            yield from _values(inner, _spellings(inner), name[dot + 1 :])


def _series(source: Source, name: str, values: list[Any], rows: Sequence[int]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if wrong := kinds & {Repeated} or kinds & {dict, list}:
        row = next(n for n, value in zip(rows, values, strict=True) if type(value) in wrong)
        if Repeated in wrong:
            raise source.repeats(name, row=row)
        detail = "This holds a list or an object, not one value. Dots reach into an object."
        raise source.refusal("invalid_cell", detail, row=row, column=name)
    if not kinds:
        return pl.Series(values)
    if len(kinds) == 1:
        dtype = {str: pl.String, float: pl.Float64, int: pl.Int64, bool: pl.Boolean}[kinds.pop()]
        try:
            return pl.Series(values, dtype=dtype)
        except (OverflowError, TypeError, UnicodeError):
            pass  # A huge integer or half a surrogate pair, both of which can be written out.
    return pl.Series([written(value).encode(errors="replace").decode() for value in values])


def _concat(parts: list[pl.Series]) -> pl.Series:
    kinds = {part.dtype for part in parts if part.dtype != pl.Null} or {pl.String()}
    if len(kinds) == 1:
        kind = kinds.pop()
        return pl.concat([part if part.dtype == kind else part.cast(kind) for part in parts])
    return pl.concat([as_text(part) for part in parts])


def _whole_list(source: Source, name: str, batches: Iterable[Batch]) -> tuple[pl.Series, bytes]:
    """A list of plain values, and a digest of the keys that number them, if any do."""
    parts, keys, budget = [], sha256(), Budget()
    for batch in batches:
        budget.spend(rows=len(batch.items))
        parts.append(_series(source, name, batch.items, batch.rows))
        if batch.keys:
            keys.update(f"{','.join(batch.keys)},".encode(errors="replace"))
    return _concat(parts), keys.digest()


def _side_by_side(columns: dict[str, tuple[pl.Series, bytes]]) -> Iterator[Block]:
    """One block for each set of lists that line up. Two cohorts need not be the same size."""
    aligned = defaultdict[tuple[int, bytes], dict[str, pl.Series]](dict)
    for name, (cells, keys) in columns.items():
        aligned[len(cells), keys][name] = cells
    for (length, _), block in aligned.items():
        yield Block(block, numbered(1, length))


def _column_names(batches: Iterable[Batch]) -> list[str]:
    names: dict[str, str] = {}
    data: set[str] = set()
    for batch in batches:
        for name in _leaves(batch.items, "", data):
            if is_name(name) and len(names) < MAX_COLUMNS:
                names.setdefault(fold(name), name)
    return [
        name.strip().encode(errors="replace").decode()
        for name in names.values()
        if not name.startswith(tuple(data))
    ]


def _leaves(items: list[Any], prefix: str, data: set[str]) -> Iterator[str]:
    """The dotted names of plain values. Objects whose keys vary like data are added to `data`."""
    rows = [item for item in items if type(item) is dict]
    keys = dict.fromkeys(chain.from_iterable(rows))
    if len(keys) > 4 * max(map(len, rows), default=0) + 8:
        data.add(prefix)
    if prefix in data or prefix.count(".") > _DEPTH:
        return
    for key in keys:
        values = [row.get(key) for row in rows]
        kinds = set(map(type, values))
        if dict in kinds:
            yield from _leaves(values, f"{prefix}{key}.", data)
        elif list not in kinds:
            yield prefix + key


def _not_found(source: Source, request: Request, *, absent: list[str]) -> Exception:
    available = tables(Source(source.name, source.path))
    accepted = [table for table in available if request.accepts(table.name or request.table or "")]
    if available and not accepted:
        return source.no_table(request, found=[table.name or "" for table in available])
    return source.lacks(absent, found=[name for table in accepted for name in table.columns])
