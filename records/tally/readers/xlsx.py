"""The cells of an xlsx file as text, from openpyxl.

Its streaming mode gives either a cell's formula or its value, and no merged cells. Its sheet parser
has all three in one pass, so that is used directly.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, cast
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from records.tally.labels import written
from records.tally.limits import MAX_ROW_BYTES, MAX_ROWS
from records.tally.readers.source import Source

VALUELESS = "#error or uncalculated formula"
_MERGED_TAG = f"{{{SHEET_MAIN_NS}}}mergeCell"
_EAST_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy")
# Excel's "Strict" workbooks differ in their namespaces, which openpyxl does not know.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}

# Some of its warnings quote a cell.
warnings.filterwarnings("ignore", module="openpyxl")


class _Part(io.RawIOBase):
    """A part of the archive, read in pieces because the size that it states may be false."""

    def __init__(self, source: Source, file: IO[bytes]) -> None:
        self._source, self._file, self._waiting = source, file, 0

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(iter(self._piece, b""))
        data = self._piece()
        # A sheet and the shared texts are streamed, so there the limit is on each row or text.
        if b"row>" in data or b"si>" in data:
            self._waiting = 0
        return data

    def _piece(self) -> bytes:
        data = self._file.read(2**14)
        self._waiting += len(data)
        if self._waiting > MAX_ROW_BYTES:
            detail = "A row or a list of styles is over 16 MB long. Save the sheet as CSV."
            raise self._source.refusal("too_large", detail)
        for strict, usual in _STRICT.items():
            data = data.replace(strict, usual)
        return data


class _Archive(ZipFile):
    def __init__(self, source: Source) -> None:
        super().__init__(source.path)
        self._source = source

    def open(self, name: Any, *args: Any, **kwargs: Any) -> Any:
        return _Part(self._source, super().open(name))


class Book:
    def __init__(self, source: Source, archive: _Archive) -> None:
        with source.path.open("rb") as file:
            reader: Any = ExcelReader(file, read_only=True, keep_links=False)
        reader.archive = self._archive = archive
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        styles = [link for link in reader.parser.rels.values() if link.Type.endswith("/styles")]
        self.date_styles = {n for link in styles for n in _date_styles(archive.read(link.target))}
        self.epoch, self.texts = reader.wb.epoch, list(map(_text, reader.shared_strings))
        self.sheets: dict[str, str] = {
            sheet.name: link.target
            for sheet, link in reader.parser.find_sheets()
            if link.Type.endswith("/worksheet")
        }
        # XlsxWriter gives every formula the value 0, and leaves the rest to whoever opens the
        # file. openpyxl reports this flag as set wherever it is absent.
        self.uncalculated = b'fullCalcOnLoad="1"' in archive.read(reader.parser.workbook_part_name)

    def sheet(self, name: str) -> "Sheet":
        return Sheet(self, self._archive.open(self.sheets[name]))


class Sheet(WorkSheetParser):
    def __init__(self, book: Book, part: Any) -> None:
        super().__init__(part, book.texts, True, book.epoch, book.date_styles)
        self._uncalculated = book.uncalculated
        # Those of the row that was given last, by column.
        self.formulas: dict[int, str] = {}
        # Left, top, right and bottom of each merged range. They are listed after the last row.
        self.merged: list[tuple[Any, ...]] = []

    def rows(self) -> Iterator[tuple[int, dict[int, str]]]:
        """Each row's number, and its cells that are not blank by column. Both count from 1."""
        last = 0
        # Not `parse`, which refuses a sheet for any oddity in its margins, views or validations.
        for _, element in ElementTree.iterparse(self.source):
            if element.tag == _MERGED_TAG:
                self.merged.append(range_boundaries(element.attrib["ref"]))
            if element.tag != ROW_TAG:
                continue
            number, cells = self.parse_row(cast(Any, element))
            element.clear()
            row = {cell["column"]: cell["value"] for cell in cells}
            if not last < number <= MAX_ROWS or len(row) != len(cells):
                raise ValueError("A row or a cell is out of place")
            yield number, {at: text for at, text in row.items() if text}
            last, self.formulas = number, {}
            self.row_dimensions.clear()

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        value, kind = cell["value"], element.get("t")
        if (formula := element.findtext(FORMULA_TAG)) is not None:
            self.formulas[cell["column"]] = formula
            stored = element.findtext(VALUE_TAG)
            is_absent = value is None and (kind != "str" or stored is None)
            if is_absent or (self._uncalculated and stored == "0" and kind in (None, "n")):
                value = VALUELESS
        if cell["data_type"] == "e" and value:
            value = VALUELESS
        cell["value"] = value if kind == "s" else _text(value)
        return cell


@contextmanager
def opened(source: Source) -> Iterator[Book]:
    with _Archive(source) as archive:
        yield Book(source, archive)


def _date_styles(part: bytes) -> list[int]:
    """Only the number formats are read, as openpyxl refuses some programs' fills and fonts."""
    styles, codes = ElementTree.fromstring(part), BUILTIN_FORMATS | _EAST_ASIAN_DATES
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(custom.attrib["numFmtId"])] = custom.attrib["formatCode"]
    used = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [style for style, number in enumerate(used) if is_date_format(codes.get(number, ""))]


def _text(value: object) -> str:
    if isinstance(value, str):
        return (unescape(value) if "_x00" in value else value).strip()
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else written(value)
