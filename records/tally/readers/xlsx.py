"""The cells of an xlsx file, a row at a time.

Spreadsheet libraries hold a workbook's every text, some of them once for each cell that shares it,
and read an error or a formula that was never calculated as a blank.
"""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from records.tally.labels import written
from records.tally.limits import MAX_COLUMNS, MAX_ROW_BYTES
from records.tally.readers.source import Source

# Text, or the number of a shared text that is too long to keep unless it is wanted.
Cell = str | int

VALUELESS = "#error or uncalculated formula"
_KEPT_CHARACTERS = 40
_CHUNK_BYTES = 2**14
_DIGITS = "0123456789"
_DATE_FORMATS = {str(number) for number in (*range(14, 23), *range(27, 37), *range(45, 59))}
_DATE_FORMATS -= {"48", "49"}
_NOT_FORMAT_CODES = re.compile(r'"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].')
_RUN = re.compile(r"(?<![\w!])([A-Z]{1,2})\d+:\1\d+")
_ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


class Book:
    def __init__(self, source: Source, archive: ZipFile) -> None:
        self._source, self._archive = source, archive
        if "xl/workbook.xml" not in archive.namelist():
            detail = (
                "This is an archive, not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
            )
            raise source.refusal("unknown_format", detail)
        book = self._whole("xl/workbook.xml")
        self._links = self._whole("xl/_rels/workbook.xml.rels")
        self._v, self._f, self._is, self._t, self._r = (
            book.tag.removesuffix("workbook") + name for name in ("v", "f", "is", "t", "r")
        )
        parts = self._parts("worksheet")
        self.sheets = {
            sheet.attrib["name"]: parts[value]
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id") and value in parts
        }
        from_1904 = any(
            each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr")
        )
        self._epoch = datetime.fromisoformat("1904-01-01" if from_1904 else "1899-12-30")
        # XlsxWriter gives every formula the value 0, and leaves the rest to whoever opens the file.
        self._uncalculated = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        self._date_styles = {
            style for part in self._parts("styles").values() for style in _dates(self._whole(part))
        }
        self._shared: list[Cell] = [
            text if len(text) <= _KEPT_CHARACTERS else number if text.strip() else ""
            for number, text in enumerate(self._shared_texts())
        ]

    def rows(self, sheet: str, merged: list[str]) -> Iterator[tuple[int, dict[int, Element]]]:
        """Each row's number, and its cells by column. Merged ranges, which come last, are added."""
        number = 0
        for row in self._elements(self.sheets[sheet], depth=2):
            if row.tag.endswith("}mergeCell"):
                merged.append(row.attrib["ref"])
            elif row.tag.endswith("}row"):
                before, number = number, int(row.get("r") or number + 1)
                if not before < number < 2**31:
                    raise ValueError("Rows are out of order")
                cells, column = {}, -1
                for cell in row:
                    reference = cell.get("r")
                    column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
                    cells[column] = cell
                if len(cells) != len(row):
                    raise ValueError("A cell is given twice")
                yield number, cells

    def value(self, cell: Element | None) -> Cell:
        """A cell as a text file would hold it."""
        if cell is None:
            return ""
        kind, text = cell.get("t", "n"), cell.findtext(self._v)
        if kind == "inlineStr" and (inline := cell.find(self._is)) is not None:
            return self._text(inline)
        if not text:
            calculated = kind == "str" and text is not None
            return "" if calculated or cell.find(self._f) is None else VALUELESS
        if kind == "s":
            return self._shared[int(text)]
        if kind == "n":
            if text == "0" and self._uncalculated and cell.find(self._f) is not None:
                return VALUELESS
            if cell.get("s") in self._date_styles:
                return self._date(float(text))
            return text if text.isdigit() else written(float(text))
        if kind == "b":
            return "false" if text in ("0", "false") else "true"
        return VALUELESS if kind == "e" else text

    def sums_up(self, cell: Element | None, column: int) -> bool:
        """Whether this is a formula over a run of its own column, or a table's total."""
        formula = "" if cell is None else cell.findtext(self._f, "").replace("$", "")
        return formula.startswith("SUBTOTAL(") or column in map(_column, _RUN.findall(formula))

    def texts(self, numbers: set[int]) -> dict[int, str]:
        """The long shared texts that have these numbers."""
        wanted = range(max(numbers, default=-1) + 1)
        found = zip(wanted, self._shared_texts(), strict=False)
        return {number: text for number, text in found if number in numbers}

    def _shared_texts(self) -> Iterator[str]:
        for part in self._parts("sharedStrings").values():
            yield from map(self._text, self._elements(part, depth=1))

    def _text(self, item: Element) -> str:
        """Plain or formatted text, without any guide to pronouncing it."""
        text = item.findtext(self._t, "")
        for run in item.findall(self._r):
            text += run.findtext(self._t, "")
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text

    def _date(self, days: float) -> str:
        try:
            moment = self._epoch + timedelta(seconds=round(days * 86_400))
        except OverflowError:
            return VALUELESS
        return str(moment).removesuffix(" 00:00:00")

    def _parts(self, kind: str) -> dict[str, str]:
        return {
            link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"]).lstrip("/")
            for link in self._links
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def _whole(self, part: str) -> Element:
        # Not `archive.read`, which unpacks all of a part before it notices a false size.
        with self._archive.open(part) as file:
            return ElementTree.parse(file).getroot()

    def _elements(self, part: str, *, depth: int) -> Iterator[Element]:
        """Those at this depth, each dropped once used. `iterparse` would report every cell."""
        builder = ElementTree.TreeBuilder()
        top, parser = builder.start("top", {}), ElementTree.XMLParser(target=builder)
        waiting = 0
        with self._archive.open(part) as file:
            while chunk := file.read(_CHUNK_BYTES):
                parser.feed(chunk)
                finished = _take(top, depth, closed=False)
                waiting = 0 if finished else waiting + len(chunk)
                if waiting > MAX_ROW_BYTES:
                    detail = "A row is over 16 MB long. Remove the texts."
                    raise self._source.refusal("too_large", detail)
                yield from finished
        parser.close()
        yield from _take(top, depth, closed=True)


def place(reference: str) -> tuple[int, int]:
    """The column, from 0, and the row, from 1, of a reference such as B7."""
    letters = reference.rstrip(_DIGITS)
    return _column(letters), int(reference.removeprefix(letters))


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper()[:4]:
        number = number * 26 + ord(letter) - ord("A") + 1
    if not (letters.isalpha() and 0 < number <= MAX_COLUMNS):
        raise ValueError("No such column")
    return number - 1


def _take(parent: Element, depth: int, *, closed: bool) -> list[Element]:
    """Remove what is finished from a tree that is being built, and give what was at this depth."""
    taken = parent[:] if closed else parent[:-1]
    count = len(taken)
    if depth:
        taken = [
            element
            for number, child in enumerate(parent)
            for element in _take(child, depth - 1, closed=number < count)
        ]
    del parent[:count]
    return taken


def _dates(styles: Element) -> list[str]:
    """The numbers of the styles that show a number as a date or a time."""
    is_date = dict.fromkeys(_DATE_FORMATS, True)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes = _NOT_FORMAT_CODES.sub("", custom.attrib["formatCode"].lower())
        is_date[custom.attrib["numFmtId"]] = bool(re.search("[dmyhs]", codes))
    return [
        str(number)
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if is_date.get(style.get("numFmtId", ""))
    ]
