"""Parquet. Only the requested columns are decompressed."""

from collections.abc import Iterator, Mapping

import polars as pl

from records.tally.labels import fold
from records.tally.limits import Budget
from records.tally.readers import header
from records.tally.readers.source import Block, Request, Source, Table, is_name, numbered

BLOCK_ROWS = 250_000


def tables(source: Source) -> list[Table]:
    return [Table(None, [name for name, _ in _columns(source) if is_name(name)])]


def read(source: Source, request: Request) -> Iterator[Block]:
    available = _columns(source)
    selected = []
    for position, wanted in enumerate(request.columns):
        matches = [column for name, column in available if fold(name) == fold(wanted)]
        if not matches:
            raise header.missing(source, request, tables(source)[0].columns)
        if len(matches) > 1:
            raise source.repeats(wanted)
        selected.append(matches[0].alias(str(position)))
    total = _scan(source).select(pl.len()).collect().item()
    Budget().spend(rows=total)
    done = 0
    for frame in _scan(source).select(selected).collect_batches(chunk_size=BLOCK_ROWS):
        source.budget.spend(size=int(frame.estimated_size()))
        rows = numbered(done + 1, len(frame))
        done += len(frame)
        source.share_read = done / max(total, 1)
        yield Block(dict(zip(request.columns, map(_plain, frame), strict=True)), rows)


def _scan(source: Source) -> pl.LazyFrame:
    return pl.scan_parquet(source.path.resolve(), glob=False, hive_partitioning=False)


def _columns(source: Source) -> list[tuple[str, pl.Expr]]:
    return list(_leaves(_scan(source).collect_schema(), None))


def _leaves(
    schema: Mapping[str, pl.DataType], parent: pl.Expr | None
) -> Iterator[tuple[str, pl.Expr]]:
    """Each column of single values, under its dotted name."""
    for position, (name, kind) in enumerate(schema.items()):
        column = pl.nth(position) if parent is None else parent.struct[position]
        if isinstance(kind, pl.Struct):
            inner = {field.name: field.dtype for field in kind.fields}
            for leaf, nested in _leaves(pl.Schema(inner), column):
                yield f"{name}.{leaf}", nested
        elif not kind.is_nested():
            yield name, column


def _plain(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_integer() or cells.dtype in (pl.Float64, pl.Boolean):
        return cells
    if cells.dtype.is_float():
        # Widened directly, a single-precision 0.52 would fall just below a threshold of 0.52.
        return cells.cast(pl.String).cast(pl.Float64)
    return cells.cast(pl.String)
