"""Cells copied from a spreadsheet, put in the grid of counts. The validator reads them later."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain

from records.domain.documents.counts import COUNTS
from records.domain.documents.document import DESCRIPTION, MAX_CONDITIONS
from records.domain.wording import labels
from records.web.drafting.form_data import GRID, FormData, without_blanks

_COUNT_HEADINGS = {
    "tp": ("detected", "true positive", "true positives"),
    "fn": ("missed", "false negative", "false negatives"),
    "fp": ("flagged", "wrongly flagged", "false positive", "false positives"),
    "tn": ("not flagged", "true negative", "true negatives"),
}
_ORDER = "name, detected, missed, flagged, not flagged"


class Unreadable(ValueError):
    """Nothing was changed."""


def paste(
    text: str, conditions: list[FormData], keys: Iterator[str], *, row: int | None, column: str
) -> str:
    """`row` and `column` are the cell pasted into, if any. Gives a notice of what was done."""
    rows = _read(text, column)
    places = _places(rows, conditions, row)
    if max(places) >= MAX_CONDITIONS:
        raise Unreadable(f"An evaluation can have {MAX_CONDITIONS} conditions at most.")
    conditions += [{"key": next(keys)} for _ in range(len(conditions), max(places) + 1)]
    replaced = sum(_fill(conditions[place], each) for place, each in zip(places, rows, strict=True))
    notice = f"Pasted {len(rows)} row{'s' * (len(rows) > 1)}."
    if replaced:
        notice += f" That replaced {replaced} earlier answer{'s' * (replaced > 1)}."
    return f"{notice} Check that each number is under the right heading."


def _read(text: str, column: str) -> list[dict[str, str]]:
    """Each row, by the fields that its cells belong to."""
    try:
        lines = list(csv.reader(StringIO(text, newline=""), csv.excel_tab, strict=True))
    except csv.Error:
        raise Unreadable(
            "These cells could not be read. Look for a stray quotation mark."
        ) from None
    lines = [[cell.strip() for cell in line] for line in lines]
    # A blank line inside one column is a blank cell, so it must keep the later rows in place.
    filled = [index for index, line in enumerate(lines) if any(line)]
    lines = lines[filled[0] : filled[-1] + 1] if filled else []
    if not lines:
        raise Unreadable("Those cells are empty.")
    if len(lines) > MAX_CONDITIONS + 1:
        raise Unreadable(f"An evaluation can have {MAX_CONDITIONS} conditions at most.")
    width = max(index + 1 for line in lines for index, cell in enumerate(line) if cell)
    if width > len(GRID) + len(DESCRIPTION):
        raise Unreadable(f"That is too many columns. Copy only these: {_ORDER}.")
    lines = [(line + [""] * width)[:width] for line in lines]
    has_headings = _is_heading(lines[0])
    fields = _by_heading(lines.pop(0)) if has_headings else _by_position(lines, column)
    if not lines:
        raise Unreadable("Copy the rows under the headings too.")
    rows = [dict(zip(fields, line, strict=True)) for line in lines]
    return [row for row in rows if any(row.values()) or not _is_named(row)]


def _is_named(row: dict[str, str]) -> bool:
    """Whether its name says where it goes. A column of names alone renames the rows it covers."""
    return "name" in row and len(row) > 1


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


_HEADINGS = {
    _words(heading): field
    for field in (*GRID, *DESCRIPTION)
    for name in [field.removeprefix("counts/")]
    for heading in (name, labels.label(f"conditions/{field}"), *_COUNT_HEADINGS.get(name, ()))
} | {"condition": "name"}


def _is_heading(line: list[str]) -> bool:
    others = "".join(line[1:])
    return not re.search(r"\d", others) and bool(others or _words(line[0]) in _HEADINGS)


def _by_heading(headings: list[str]) -> list[str]:
    fields = [_HEADINGS.get(_words(heading), "") for heading in headings]
    if not fields[0] and "name" not in fields:
        fields[0] = "name"
    for heading, field in zip(headings, fields, strict=True):
        if not field:
            raise Unreadable(
                f"The heading “{heading[:40]}” was not recognised. Leave that column out, or use "
                f"these headings: {_ORDER}."
            )
        if fields.count(field) > 1:
            raise Unreadable(f"Two columns have the same meaning as “{heading[:40]}”.")
    return fields


def _by_position(lines: list[list[str]], column: str) -> tuple[str, ...]:
    width = len(lines[0])
    has_names = any(char.isalpha() for line in lines for char in line[0])
    if width == len(GRID) and column in ("", "name", GRID[1]):
        return GRID
    if width == len(COUNTS) and column in ("", "name") and not has_names:
        return GRID[1:]
    # Names with too few numbers could be any of the counts, so their order is not guessed.
    if column and (width == 1 or (column != "name" and not has_names)):
        fields = GRID[GRID.index(column) :]
        if width <= len(fields):
            return fields[:width]
    raise Unreadable(
        f"Those columns do not fit. Copy the cells from a spreadsheet with their headings, or in "
        f"this order: {_ORDER}."
    )


def _places(rows: list[dict[str, str]], conditions: list[FormData], start: int | None) -> list[int]:
    if not _is_named(rows[0]):
        if start is None:
            counted = (index + 1 for index, each in enumerate(conditions) if each.get("counts"))
            start = max(counted, default=0)
        return list(range(start, start + len(rows)))
    # A named row never lands on another condition, whose description would then be wrong for it.
    named: dict[str, list[int]] = {}
    for index, each in enumerate(conditions):
        if "name" in each:
            named.setdefault(each["name"].strip().casefold(), []).append(index)
    empty = (n for n, each in enumerate(conditions) if without_blanks(each).keys() == {"key"})
    free = chain(empty, range(len(conditions), len(conditions) + len(rows)))
    return [
        same.pop(0) if (same := named.get(row["name"].casefold())) else next(free) for row in rows
    ]


def _fill(condition: FormData, row: dict[str, str]) -> int:
    """Gives the number of answers that were changed."""
    replaced = 0
    for field, cell in row.items():
        group, _, name = field.rpartition("/")
        place = condition.setdefault(group, {}) if group else condition
        value = _choice(field, cell)
        replaced += place.pop(name, value) != value
        if value:
            place[name] = value
    return replaced


def _choice(field: str, cell: str) -> str:
    """The stored value, where the cell has a choice's label."""
    choices = labels.choices(f"conditions/{field}")
    return next((name for name, label in choices.items() if _words(label) == _words(cell)), cell)
