"""Excel workbooks."""

import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import fastexcel
import polars as pl

from records.tally.limits import MAX_ROW_BYTES, MAX_SHEET_CELLS
from records.tally.readers import header
from records.tally.readers.source import Block, Request, Source, Table, numbered

_CHUNK_BYTES = 4 * 2**20
_FILLED_CELL = r"<(?:\w+:)?c\s[^>]*[^/]>"
# An error such as #DIV/0!, or a formula that no spreadsheet has worked out yet.
_VALUELESS_CELL = (
    r"""<(?:\w+:)?c\s[^>]*\bt=["']e["'][^>]*>"""
    r"|<c\s[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"
)
_VALUELESS = "#error or uncalculated formula"
_MERGED_CELLS = r"""<(?:\w+:)?mergeCell\s+ref=["'][A-Za-z]+\d+:[A-Za-z]+\d+"""


def tables(source: Source) -> list[Table]:
    return [Table(sheet.name, header.names(sheet.sample)) for sheet in _sheets(source, None)]


def read(source: Source, request: Request) -> Iterator[Block]:
    chosen, found = None, list[str]()
    for sheet in _sheets(source, request):
        if head := header.find(source, sheet.sample, request):
            if chosen:
                raise source.several_tables([chosen[0].name, sheet.name])
            chosen = sheet, head
        else:
            found = found or header.names(sheet.sample)
    if not chosen:
        raise header.missing(source, request, found)
    source.share_read = 1
    yield chosen[0].block(chosen[1], scores=request.scores)


def unpacked_size(source: Source) -> int:
    with zipfile.ZipFile(source.path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _sheets(source: Source, request: Request | None) -> Iterator["_Sheet"]:
    parts = _parts(source)
    names = [name for name in parts if request is None or request.accepts(name)]
    if request and not names:
        raise source.no_table(request, found=parts)
    book, room = fastexcel.read_excel(source.path), MAX_SHEET_CELLS
    for name in names:
        span, valueless, merged = _inspect(source, parts[name])
        # fastexcel reserves memory for every cell up to the furthest one.
        if (room := room - span) < 0:
            detail = (
                f"The sheets up to '{name}' span more than {MAX_SHEET_CELLS:,} cells. "
                "Delete stray cells far from the table, or save it as CSV."
            )
            raise source.refusal("too_large", detail)
        yield _Sheet(source, book, name, valueless, merged)


def _parts(source: Source) -> dict[str, str]:
    """Where in the archive each worksheet is."""
    with zipfile.ZipFile(source.path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            detail = (
                "This is an archive, not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
            )
            raise source.refusal("unknown_format", detail)
        for member in archive.infolist():
            # Reading a member fails if it is larger than it claims, so the size limit holds.
            if "worksheets/" not in member.filename:
                with archive.open(member) as file:
                    while file.read(_CHUNK_BYTES):
                        pass
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): posixpath.join("/xl", link.attrib["Target"]).lstrip("/")
        for link in links
        if link.get("Type", "").endswith("/worksheet")
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id") and value in targets
    }


class _Sheet:
    def __init__(
        self,
        source: Source,
        book: fastexcel.ExcelReader,
        name: str,
        valueless: pl.DataFrame,
        merged: pl.DataFrame,
    ) -> None:
        self.source, self.name = source, name
        self._book, self._valueless, self._merged = book, valueless, merged
        sheet = self._book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        self._indexes = [column.absolute_index for column in sheet.selected_columns]
        self._text = pl.DataFrame(sheet)
        self.sample = self._text.head(header.SAMPLE_ROWS).fill_null("").rows()

    def block(self, head: header.Header, *, scores: frozenset[str]) -> Block:
        numbers = pl.DataFrame(
            self._book.load_sheet(self.name, header_row=None, skip_rows=0, dtypes="float")
        )
        columns = {
            name: self._cells(position, numbers.to_series(position))
            for name, position in head.positions.items()
        }
        rows = numbered(1, len(self._text))
        filled = pl.select(
            pl.any_horizontal(
                cells.str.strip_chars().fill_null("") != ""
                for cells in (*self._text, *columns.values())
            )
        ).to_series()
        for name, position in head.positions.items():
            merged = self._merged_in(position, below=head.row)
            if len(merged) and name in scores:
                detail = (
                    "A merged cell could be one score or several. Unmerge it, or remove the row."
                )
                raise self.source.refusal(
                    "ambiguous_row", detail, row=merged["top"][0], column=name
                )
            if len(merged):
                columns[name] = _filled_down(columns[name], merged)
        below = rows > head.row
        block = Block(columns, rows).filter(below & filled)
        empty = rows.filter(below & ~filled)
        if head.only_scores and len(empty) and (block.rows > empty[0]).any():
            raise header.unclear_empty_row(self.source, empty[0])
        last = block.rows.tail(header.LAST_ROWS)
        cells = self._text[last - 1].fill_null("").rows()
        head.check_last_rows(self.source, dict(zip(last, cells, strict=True)))
        return block

    def _merged_in(self, position: int, *, below: int) -> pl.DataFrame:
        column = pl.lit(self._indexes[position] + 1)
        return self._merged.filter(
            column.is_between("left", "right"), pl.col("top").is_between(below + 1, len(self._text))
        ).sort("top")

    def _cells(self, position: int, numbers: pl.Series) -> pl.Series:
        """One column as text. fastexcel rounds to nine decimals, which makes a p-value 0."""
        cells = self._text.to_series(position)
        rounded = (cells.cast(pl.Float64, strict=False) != numbers).fill_null(False)
        cells = numbers.cast(pl.String).zip_with(rounded, cells)
        column = self._valueless["column"] == self._indexes[position] + 1
        rows = self._valueless["row"].filter(column & (self._valueless["row"] <= len(cells)))
        return cells.scatter(rows - 1, _VALUELESS) if len(rows) else cells


def _filled_down(cells: pl.Series, merged: pl.DataFrame) -> pl.Series:
    """A merged cell's value in every row that it covers. pandas merges the labels of an index."""
    row = pl.col("row")
    tops = (
        pl.DataFrame({"row": numbered(1, len(cells)).cast(pl.Int64)})
        .join_asof(merged, left_on="row", right_on="top")
        .select(pl.when(row <= pl.col("bottom")).then("top").otherwise(row))
    )
    return cells.gather(tops.to_series() - 1)


def _inspect(source: Source, part: str) -> tuple[int, pl.DataFrame, pl.DataFrame]:
    """How many cells a sheet spans, and two kinds that fastexcel wrongly reads as blank."""
    last_column = last_row = 0
    valueless = [_places(pl.Series(dtype=pl.String))]
    merged = [pl.Series(dtype=pl.String)]
    for xml in _rows_of_xml(source, part):
        merged.append(xml.str.extract_all(_MERGED_CELLS).explode().drop_nulls())
        filled = _places(xml.str.extract_all(_FILLED_CELL).explode().drop_nulls())
        column, row = filled.max().row(0)
        last_column, last_row = max(last_column, column or 0), max(last_row, row or 0)
        cells = xml.str.extract_all(_VALUELESS_CELL).explode().drop_nulls()
        # A formula may have worked out to empty text.
        valueless.append(_places(cells.filter(~cells.str.contains('t="str"', literal=True))))
    ranges = pl.concat(merged)
    left, top = _coordinates(ranges.str.extract(r"(\w+):\w+$"))
    right, bottom = _coordinates(ranges.str.extract(r"(\w+)$"))
    corners = pl.DataFrame({"left": left, "top": top, "right": right, "bottom": bottom})
    return last_column * last_row, pl.concat(valueless), corners


def _rows_of_xml(source: Source, part: str) -> Iterator[pl.Series]:
    rest = b""
    with zipfile.ZipFile(source.path) as archive, archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            whole, mark, rest = (rest + chunk).rpartition(b"row>")
            if len(rest) > MAX_ROW_BYTES:
                raise source.refusal("too_large", "A row is over 16 MB long. Remove the texts.")
            yield pl.Series([(whole + mark).decode(errors="replace")])
    yield pl.Series([rest.decode(errors="replace")])


def _places(tags: pl.Series) -> pl.DataFrame:
    return _coordinates(tags.str.extract(r"""\sr=["'][A-Za-z]+\d+""", 0).drop_nulls().str.slice(4))


def _coordinates(references: pl.Series) -> pl.DataFrame:
    letters = references.str.strip_chars_end("0123456789")
    numbers = {text: _column_number(text) for text in letters.unique()}
    return pl.DataFrame(
        {
            "column": letters.replace_strict(numbers, return_dtype=pl.Int64).cast(pl.Int64),
            "row": references.str.slice(letters.str.len_bytes()).cast(pl.Int64),
        }
    )


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper()[:5]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
