"""NumPy's .npy and .npz files. One that holds Python objects is a pickle, and is never loaded."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from records.tally.limits import Budget
from records.tally.readers import blocks
from records.tally.readers.source import BARE, Block, Request, Source, Table, is_name


def tables(source: Source) -> list[Table]:
    return [Table(None, list(filter(is_name, _columns(source))))]


def read(source: Source, request: Request) -> Iterator[Block]:
    columns = {}
    for name, array in source.pick(request.columns, _columns(source).items()).items():
        Budget().spend(rows=len(array))
        native = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
        # polars would take a damaged character on trust, and fail later.
        if native.dtype.kind == "U" and native.view("u4").max(initial=0) > sys.maxunicode:
            raise ValueError("Not a character")
        columns[name] = blocks.widened(pl.Series(native))
    yield from blocks.side_by_side(columns)


def _columns(source: Source) -> dict[str, Any]:
    try:
        with source.path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            if not isinstance(loaded, np.ndarray):
                arrays = dict(loaded)
            else:
                arrays = {name: loaded[name] for name in loaded.dtype.names or ()} or {BARE: loaded}
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        detail = "This is a pickle of Python objects, which can run code. Save plain numbers."
        raise source.refusal("unknown_format", detail) from None
    columns = {
        name: array.reshape(-1)
        for name, array in arrays.items()
        if np.ndim(array) and array.size == max(array.shape) and array.dtype.kind in "biufSU"
    }
    if not columns:
        detail = "This is not one list of scores. Save each column as an array of its own."
        raise source.refusal("no_table", detail)
    return columns
