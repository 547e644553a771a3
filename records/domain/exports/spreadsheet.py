"""CSV that means the same in Excel and pandas, and in which nobody's text runs as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

CONTENT_TYPE = "text/csv; charset=utf-8"

Cell = str | int | float | bool | None

# Excel also takes the full-width forms, and looks past leading white space.
_FORMULA_STARTERS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_CHUNK = 64 * 1024


class _Blank(float):
    """Unquoted and empty. The writer would quote None, and polars reads "" as text."""

    def __str__(self) -> str:
        return ""


def stream(header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    """The file's bytes, a few rows at a time. Text is quoted, numbers are not, None is empty."""
    buffer = io.StringIO()
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    buffer.write("\N{BYTE ORDER MARK}")
    csv.writer(buffer).writerow(header)
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(map(_cell, row))
        if buffer.tell() >= _CHUNK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _cell(value: Cell) -> Cell:
    if value is None:
        return _Blank()
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTERS):
        return f"'{value}"
    return value
