"""When two spellings are the same column name or label."""

import re
import unicodedata
from decimal import Decimal

BLANKS = ("", "null", "nan", "-")
# How a missing score, length or reason is written: also by R, pandas and Python.
MISSING = (*BLANKS, "na", "n/a", "<na>", "none")
# The verdicts that need no explaining.
YES_OR_NO = {"true": 1, "yes": 1, "1": 1, "false": 0, "no": 0, "0": 0}

_NUMBER = re.compile(r"[+-]?(\d{1,40}([.,]\d{0,40})?|\.\d{1,40})(e[+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def fold(name: str) -> str:
    """A column name, without regard to case and spacing."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def written(value: object) -> str:
    """A cell as a text file would hold it, so that every format gives the same labels."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def label(value: object) -> str:
    """A cell as a label: folded, and with 1, 1.0 and "1" alike."""
    text = fold(written(value))
    if _NUMBER.fullmatch(text) and not _THOUSANDS.fullmatch(text):
        number = f"{Decimal(text.replace(',', '.')):f}"
        return number.rstrip("0").rstrip(".") if "." in number else number
    return text


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(fold(text)))
