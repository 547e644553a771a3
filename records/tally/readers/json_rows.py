"""Columns from JSON objects. Dots in a name reach into an object, or a list of objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from typing import Any

import polars as pl

from records.tally.labels import fold, written
from records.tally.limits import MAX_COLUMNS
from records.tally.readers import blocks
from records.tally.readers.json_text import Batch, Repeated
from records.tally.readers.source import INDEX, Block, Request, Source, Table, is_name, numbered
from records.tally.suggestions import suggest

DEPTH = 8
_TYPES = {str: pl.String, float: pl.Float64, int: pl.Int64, bool: pl.Boolean}


class Rows:
    """Turns one table's batches into blocks. `seen` has the requested columns that any row had."""

    def __init__(self, source: Source, request: Request) -> None:
        self.source, self.request, self.seen = source, request, set[str]()
        self._unnester = blocks.Unnester(source, request)
        # For each column that has had a value, whether it was a list.
        self._is_list: dict[str, bool] = {}
        self._usual_keys: dict[str, None] = {}

    def read(self, batch: Batch) -> Iterator[Block]:
        if set(map(type, batch.items)) != {dict}:
            row = _first(batch.rows, (type(item) is not dict for item in batch.items))
            detail = "This is not an object of named values, as a row must be."
            raise self.source.refusal("invalid_row", detail, row=row)
        keys = spellings(batch.items)
        columns, lists = {}, {}
        for name in self.request.columns:
            values = self._column(batch, keys, name)
            kinds = set(map(type, values)) - {type(None)}
            if kinds:
                self._is_list.setdefault(
                    name, type(next(v for v in values if v is not None)) is list
                )
            if not self._is_list.get(name):
                columns[name] = series(self.source, name, values, batch.rows, kinds)
                continue
            if kinds - {list}:
                row = _first(batch.rows, (v is not None and type(v) is not list for v in values))
                detail = "This is one value, and the rows above hold lists. Make them alike."
                raise self.source.refusal("invalid_cell", detail, row=row, column=name)
            lengths = [len(value or ()) for value in values]
            owners = list(chain.from_iterable(map(repeat, batch.rows, lengths, strict=True)))
            items = list(chain.from_iterable(filter(None, values)))
            lists[name] = series(self.source, name, items, owners), lengths
        yield from self._unnester.blocks(self._block(batch, columns), lists)

    def _column(self, batch: Batch, keys: dict[str, list[str]], name: str) -> list[Any]:
        found = list(values_of(batch.items, keys, fold(name)))
        if not found and batch.keys and fold(name) == fold(INDEX):
            found = [list(batch.keys)]
        if found:
            self.seen.add(name)
        if len(found) < 2:
            return found[0] if found else [None] * len(batch.items)
        # The name is spelt in more than one way, which is clear if each row uses only one.
        filled = [[value for value in row if value is not None] for row in zip(*found, strict=True)]
        if row := _first(batch.rows, (len(values) > 1 for values in filled)):
            raise self.source.repeats(name, row=row)
        return [values[0] if values else None for values in filled]

    def _block(self, batch: Batch, columns: dict[str, pl.Series]) -> Block:
        first, count = batch.rows[0], len(batch.rows)
        is_run = batch.rows[-1] == first + count - 1
        rows = numbered(first, count) if is_run else pl.Series(batch.rows, dtype=pl.UInt32)
        scores = [columns[name] for name in self.request.scores & columns.keys()]
        if not (self.request.unlabelled and scores):
            return Block(columns, rows)
        unscored = pl.select(pl.all_horizontal(cells.is_null() for cells in scores)).to_series()
        examples = compress(batch.items, ~unscored)
        self._usual_keys |= dict.fromkeys(chain.from_iterable(examples))
        doubts = {
            batch.rows[at]: "This looks like a line of settings or totals, not an example."
            for at in (unscored.arg_true() if self._usual_keys else ())
            if self._is_stray(batch.items[at], [cells[at] for cells in columns.values()])
        }
        taken = {
            fold(name).partition(".")[0] for name in self.request.scores | self.request.reasons
        }
        key = next((key for key in self._usual_keys if fold(key) not in taken), None)
        headings = batch.keys or (key and [item.get(key) for item in batch.items])
        return Block(columns, rows, headings=lenient(headings) if headings else None, doubts=doubts)

    def _is_stray(self, item: dict[str, Any], mapped: list[Any]) -> bool:
        """Whether a row with no score has mostly keys that the examples lack, and no error."""
        foreign = list(item.keys() - self._usual_keys.keys())
        if len(foreign) == len(item):
            return bool(item) and all(value is None for value in mapped)
        reasons = set(map(fold, self.request.reasons)).intersection(map(fold, foreign))
        return len(foreign) > len(item) / 2 and not (reasons or suggest(foreign)["reason"])


def spellings(items: list[dict[str, Any]]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for key in set().union(*items):
        found[fold(key)].append(key)
    return found


def values_of(items: list[Any], keys: dict[str, list[str]], name: str) -> Iterator[list[Any]]:
    """Each item's value under each key, or chain of nested keys, that spells this name."""
    for key in keys.get(name, ()):
        yield list(map(dict.get, items, repeat(key)))
    for dot in (at for at, character in enumerate(name) if character == "."):
        for key in keys.get(name[:dot], ()):
            outer = list(map(dict.get, items, repeat(key)))
            inner = [each if type(each) is dict else {} for each in _flattened(outer)]
            for found in map(iter, values_of(inner, spellings(inner), name[dot + 1 :])):
                yield [_nested_like(value, found) for value in outer]


def _flattened(values: list[Any]) -> Iterator[Any]:
    return chain.from_iterable(value if type(value) is list else (value,) for value in values)


def _nested_like(outer: Any, found: Iterator[Any]) -> Any:
    value = list(islice(found, len(outer))) if type(outer) is list else next(found)
    return outer if type(outer) is Repeated else value


def series(
    source: Source,
    name: str,
    values: list[Any],
    rows: Sequence[int],
    kinds: set[type] | None = None,
) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)} if kinds is None else kinds
    if wrong := kinds & {Repeated} or kinds & {dict, list}:
        row = _first(rows, (type(value) in wrong for value in values))
        if Repeated in wrong:
            raise source.repeats(name, row=row)
        detail = "This holds a list or an object, not one value. Dots reach into an object."
        raise source.refusal("invalid_cell", detail, row=row, column=name)
    if len(kinds) < 2:
        try:
            return pl.Series(values, dtype=_TYPES[next(iter(kinds), str)])
        except OverflowError, TypeError, UnicodeError:
            pass  # A huge integer or half a surrogate pair, both of which can be written out.
    return lenient(values)


def lenient(values: Iterable[Any]) -> pl.Series:
    """Any values as text. A list or an object is blank."""
    texts = (written(value) if type(value) in _TYPES else "" for value in values)
    return pl.Series([_encodable(text) or None for text in texts], dtype=pl.String)


def describe(name: str | None, batches: Iterable[Batch]) -> Table:
    names: dict[str, tuple[str, bool]] = {}
    data, count = set[str](), 0
    for batch in batches:
        count += len(batch.items)
        index = [(INDEX, False)] if batch.keys else []
        for column, is_list in chain(index, _leaves(batch.items, "", data)):
            if is_name(column) and len(names) < MAX_COLUMNS:
                names.setdefault(fold(column), (_encodable(column.strip()), is_list))
    shown = {key: is_list for key, is_list in names.values() if not key.startswith(tuple(data))}
    lists = [column for column, is_list in shown.items() if is_list]
    # Beside the lists of a single row stand their averages, which are not examples.
    return Table(name, lists if lists and count == 1 else list(shown), lists)


def _leaves(
    items: list[Any], prefix: str, data: set[str], *, in_list: bool = False
) -> Iterator[tuple[str, bool]]:
    """Dotted names, and whether each is in a list. Objects whose keys vary go into `data`."""
    rows = [item for item in items if type(item) is dict]
    keys = dict.fromkeys(chain.from_iterable(rows))
    if len(keys) > 4 * max(map(len, rows), default=0) + 8:
        data.add(prefix)
    if prefix in data or prefix.count(".") > DEPTH:
        return
    for key in keys:
        values = [row.get(key) for row in rows]
        kinds = set(map(type, values))
        if is_list := list in kinds and not in_list:
            values = list(_flattened(values))
            kinds = set(map(type, values))
        if dict in kinds:
            yield from _leaves(values, f"{prefix}{key}.", data, in_list=in_list or is_list)
        elif kinds and list not in kinds:
            yield prefix + key, in_list or is_list


def _encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def _first(rows: Sequence[int], tests: Iterable[bool]) -> int | None:
    return next(compress(rows, tests), None)
