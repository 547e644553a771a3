"""Fitting typed text into a picture. SVG does not wrap, and the server has no font to measure."""

import re
import unicodedata
from functools import cache


@cache
def _ems(char: str) -> float:
    """An estimate of the width in a system sans. Symbols allow for DejaVu, where they are wide."""
    if unicodedata.combining(char):
        return 0
    if char in "iljI \xa0.,:;'’()":
        return 0.3
    if char in "frt-/":
        return 0.41
    if char in "mwMW%@" or char > "\u0900":
        return 1.02
    if char in "<>=+#~^&×±":
        return 0.85
    return 0.72 if char.isupper() else 0.6


def width(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def wrap(text: str, *, size: float, room: float, most: int | None = None) -> list[str]:
    """Lines that fit the room, broken inside a word only if it is longer than a line."""
    lines: list[str] = []
    rest = re.sub(r"[ \t\n]+", " ", text).strip()
    while rest:
        fits = _fitting(rest, room / size)
        if fits < len(rest) and len(lines) + 1 == most:
            return [*lines, rest[: fits - 2].rstrip() + "…"]
        if fits < len(rest) and " " in rest[: fits + 1]:
            fits = rest.rindex(" ", 0, fits + 1)
        lines.append(rest[:fits])
        rest = rest[fits:].lstrip()
    return lines


def _fitting(text: str, ems: float) -> int:
    for count, char in enumerate(text):
        ems -= _ems(char)
        if ems < 0:
            return max(count, 1)
    return len(text)
