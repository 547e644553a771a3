"""The cells of an xlsx file as text.

openpyxl reads the archive, its texts and its dates. Its streamed sheets give a cell's formula or
its value but not both, and no merged cells, so a sheet's cells are taken from ElementTree.
"""

import io
import warnings
from collections.abc import Iterator
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from records.tally.labels import written
from records.tally.limits import MAX_ROW_BYTES, MAX_ROWS
from records.tally.readers.source import Source

VALUELESS = "#error or uncalculated formula"
_MIDNIGHT = " 00:00:00"
_NS = f"{{{SHEET_MAIN_NS}}}"
_ROW, _CELL, _VALUE, _FORMULA, _MERGED = (_NS + tag for tag in ("row", "c", "v", "f", "mergeCell"))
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


class Book(ZipFile):
    def __init__(self, source: Source) -> None:
        super().__init__(source.path)
        self._source = source
        with source.path.open("rb") as file:
            reader: Any = ExcelReader(file, read_only=True, keep_links=False)
        reader.archive = self
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        styles = [link for link in reader.parser.rels.values() if link.Type.endswith("/styles")]
        self._dates = {n for link in styles for n in _date_styles(self.read(link.target))}
        self._epoch, self._texts = reader.wb.epoch, list(map(_text, reader.shared_strings))
        self.sheets: dict[str, str] = {
            sheet.name: link.target
            for sheet, link in reader.parser.find_sheets()
            if link.Type.endswith("/worksheet")
        }
        # XlsxWriter gives every formula the value 0, and leaves the rest to whoever opens the
        # file. openpyxl reports this flag as set wherever it is absent.
        self._uncalculated = b'fullCalcOnLoad="1"' in self.read(reader.parser.workbook_part_name)
        # Left, top, right and bottom of a sheet's merged ranges, known once its rows are read.
        self.merged: list[tuple[Any, ...]] = []

    def open(self, name: Any, *args: Any, **kwargs: Any) -> Any:
        return _Part(self._source, super().open(name))

    def rows(self, sheet: str) -> Iterator[tuple[int, dict[int, str], dict[int, str]]]:
        """Each row's number, filled cells and formulas. Rows and columns count from 1."""
        last, self.merged = 0, []
        for _, element in ElementTree.iterparse(self.open(self.sheets[sheet])):
            if element.tag == _MERGED:
                self.merged.append(range_boundaries(element.attrib["ref"]))
            elif element.tag == _ROW:
                number = int(float(element.get("r", last + 1)))
                if not last < number <= MAX_ROWS:
                    raise ValueError("A row is out of place")
                yield (last := number), *self._cells(element)
                element.clear()

    def _cells(self, row: ElementTree.Element) -> tuple[dict[int, str], dict[int, str]]:
        texts, formulas, column = dict[int, str](), {}, 0
        for cell in row.findall(_CELL):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if column in texts:
                raise ValueError("A cell is given twice")
            kind, stored = cell.get("t", "n"), cell.findtext(_VALUE)
            if (formula := cell.findtext(_FORMULA)) is not None:
                formulas[column] = formula
                is_zero = self._uncalculated and (kind, stored) == ("n", "0")
                if is_zero or not (stored or kind == "inlineStr" or (kind, stored) == ("str", "")):
                    kind, stored = "e", VALUELESS
            texts[column] = self._value(cell, kind, stored)
        return {column: text for column, text in texts.items() if text}, formulas

    def _value(self, cell: Any, kind: str, stored: str | None) -> str:
        if kind == "inlineStr":
            texts: list[Any] = [Text.from_tree(text) for text in cell.findall(_NS + "is")]
            return _text("".join(text.content for text in texts))
        if not stored:
            return ""
        match kind:
            case "s":
                return self._texts[int(stored)]
            case "n" if int(cell.get("s") or 0) in self._dates:
                return _date(float(stored), self._epoch)
            case "n":
                return written(int(stored) if stored.lstrip("-").isdecimal() else float(stored))
            case "d":
                return str(from_ISO8601(stored)).removesuffix(_MIDNIGHT)
            case "b":
                return written(bool(int(stored)))
            case "e":
                return VALUELESS
        return _text(stored)


def _date_styles(part: bytes) -> list[int]:
    """Only the number formats are read, as openpyxl refuses some programs' fills and fonts."""
    styles, codes = ElementTree.fromstring(part), BUILTIN_FORMATS | _EAST_ASIAN_DATES
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(custom.attrib["numFmtId"])] = custom.attrib["formatCode"]
    used = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [style for style, number in enumerate(used) if is_date_format(codes.get(number, ""))]


def _date(days: float, epoch: Any) -> str:
    try:
        return str(from_excel(days, epoch)).removesuffix(_MIDNIGHT)
    except OverflowError, ValueError:
        return VALUELESS


def _text(text: str) -> str:
    return (unescape(text) if "_x00" in text else text).strip()
