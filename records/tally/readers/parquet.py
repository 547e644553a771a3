"""Parquet. Only the requested columns are decompressed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl
import pyarrow
from pyarrow import parquet, types

from records.tally import limits
from records.tally.labels import fold
from records.tally.readers import blocks
from records.tally.readers.source import INDEX, Block, Request, Source, Table, is_name, numbered

_UNNAMED_INDEX = "__index_level_0__"
_HEADING_BYTES = 2**26
_UUID = r"^(.{8})(.{4})(.{4})(.{4})(.{12})$"


@dataclass(frozen=True)
class _Column:
    # The names that lead to it through structs and lists, and its place among the stored columns.
    path: tuple[str, ...]
    position: int
    in_list: bool


def tables(source: Source) -> list[Table]:
    with parquet.ParquetFile(source.path) as file:
        found = [(name, column) for name, column in _columns(file) if name != _UNNAMED_INDEX]
    found = [(name, column) for name, column in found if is_name(name)]
    lists = [name for name, column in found if isinstance(column, _Column) and column.in_list]
    return [Table(None, [name for name, _ in found], lists)]


def read(source: Source, request: Request) -> Iterator[Block]:
    with parquet.ParquetFile(source.path) as file:
        available, metadata = _columns(file), file.metadata
    wanted = dict[str | None, _Column | range](source.pick(request.columns, available).items())
    if request.unlabelled:
        # pandas stores its index last.
        first = dict(available).get(_UNNAMED_INDEX, available[0][1])
        taken = map(wanted.get, request.scores | request.reasons)
        if first not in taken and _is_heading(metadata, first):
            wanted[None] = first
    yield from blocks.merged(_blocks(source, request, metadata, wanted))


def _is_heading(metadata: Any, column: _Column | range) -> bool:
    """Whether this holds names or numbers of rows, and is small enough to read though unmapped."""
    if isinstance(column, range) or column.in_list:
        return False
    stored = metadata.schema.column(column.position)
    kind = stored.logical_type.type
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    size = sum(group.column(column.position).total_uncompressed_size for group in groups)
    is_plain = kind in ("STRING", "INT") or (kind, stored.physical_type) == ("NONE", "INT64")
    return is_plain and size < _HEADING_BYTES


def _blocks(
    source: Source, request: Request, metadata: Any, wanted: dict[str | None, _Column | range]
) -> Iterator[Block]:
    unnester, done = blocks.Unnester(source, request), 0
    stored = {column.position for column in wanted.values() if isinstance(column, _Column)}
    for batch in _batches(source, metadata, stored or {0}):
        columns, lists, headings = {}, {}, None
        for name, column in wanted.items():
            if isinstance(column, range):
                index = column[done : done + len(batch)]
                cells = pl.int_range(index.start, index.stop, index.step, eager=True)
                lengths = None
            else:
                array, lengths = _leaf(batch.column(column.path[0]), column.path[1:])
                cells = _series(array)
            if name is None:
                headings = cells.str.head(200) if cells.dtype == pl.String else cells
            elif lengths is None:
                columns[name] = blocks.charged(source, cells)
            else:
                lists[name] = blocks.charged(source, cells), lengths
        rows = numbered(done + 1, len(batch))
        done += len(batch)
        source.share_read = done / metadata.num_rows
        yield from unnester.blocks(Block(columns, rows, headings=headings), lists)


def _batches(source: Source, metadata: Any, positions: set[int]) -> Iterator[Any]:
    """These columns, read so that a text which many rows repeat is not copied for each."""
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    budget, size, paths, dictionaries = limits.Budget(), blocks.BLOCK_ROWS, [], []
    for position in positions:
        column, chunks = metadata.schema.column(position), [g.column(position) for g in groups]
        values = sum(chunk.num_values for chunk in chunks)
        sizes = [chunk.total_uncompressed_size for chunk in chunks]
        limits.Budget().spend(rows=max(values, metadata.num_rows))
        budget.spend(size=max(sum(sizes), values * (column.length or 0)))
        paths.append(column.path)
        encodings = " ".join({name for chunk in chunks for name in chunk.encodings})
        if column.physical_type != "BYTE_ARRAY":
            continue
        if "DICTIONARY" in encodings and "DELTA" not in encodings:
            dictionaries.append(column.path)
        elif "DICTIONARY" in encodings or "DELTA_BYTE_ARRAY" in encodings:
            # pyarrow must spell these out, and any one text may be as long as its chunk.
            size = min(size, limits.MAX_BYTES // max(1, *sizes))
    with parquet.ParquetFile(source.path, metadata=metadata, read_dictionary=dictionaries) as file:
        for group in range(len(groups)):
            yield from filter(len, file.iter_batches(size, [group], paths, use_threads=False))


def _columns(file: Any) -> list[tuple[str, _Column | range]]:
    """Each column under its dotted name. pandas stores a range index only as its ends."""
    schema = file.schema_arrow
    leaves = (leaf for field in schema for leaf in _leaves(field.type, (field.name,), 0))
    columns: list[tuple[str, _Column | range]] = [
        (".".join(path), _Column(path, position, in_list=bool(depth)))
        for position, (path, depth) in enumerate(leaves)
        if depth < 2
    ]
    indexes = [(INDEX, column) for name, column in columns if name == _UNNAMED_INDEX]
    for index in json.loads((schema.metadata or {}).get(b"pandas", "{}")).get("index_columns", ()):
        if isinstance(index, dict):
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == file.metadata.num_rows:
                indexes.append((str(index["name"] or INDEX), numbers))
    taken = {fold(name) for name, _ in columns}
    return columns + [(name, column) for name, column in indexes if fold(name) not in taken]


def _leaves(kind: Any, path: tuple[str, ...], depth: int) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each stored column's path, and how many lists it is inside. A map counts as too many."""
    kind = getattr(kind, "storage_type", kind)
    if not kind.num_fields:
        yield path, depth
    for field in map(kind.field, range(kind.num_fields)):
        if types.is_struct(kind):
            yield from _leaves(field.type, (*path, field.name), depth)
        else:
            yield from _leaves(field.type, path, depth + 1 + types.is_map(kind))


def _leaf(array: Any, path: tuple[str, ...]) -> tuple[Any, list[int] | None]:
    """The values at this path, and how many each row has if they are in a list."""
    array = getattr(array, "storage", array)
    if types.is_struct(array.type):
        return _leaf(array.flatten()[array.type.get_field_index(path[0])], path[1:])
    if array.type.num_fields:
        lengths = pl.Series(array.value_lengths()).fill_null(0).to_list()
        return _leaf(array.flatten(), path)[0], lengths
    return array, None


def _series(array: Any) -> pl.Series:
    kind = array.type
    if types.is_dictionary(kind):
        return _series(array.dictionary).gather(pl.Series(array.indices))
    if types.is_timestamp(kind) and (kind.tz or "").startswith(("+", "-")):
        # polars knows time zones only by name.
        array = array.cast(pyarrow.timestamp(kind.unit, "UTC"))
    # polars takes text on trust, and pyarrow checks it only when asked.
    array.validate(full=True)
    cells = pl.Series(array)
    if cells.dtype == pl.Binary:
        try:
            return cells.cast(pl.String)
        except pl.exceptions.PolarsError:
            return cells.bin.encode("hex").str.replace(_UUID, "$1-$2-$3-$4-$5")
    return blocks.widened(cells)
