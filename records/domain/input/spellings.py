"""What people type for a number, a date or an address. Whatever has two meanings is refused."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime

from records.domain.problems import refusal

_SPACED_THOUSANDS = re.compile(r"(?<=[0-9])[ '’](?=[0-9]{3}(?![0-9]))")
_COMMA_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_DOTTED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}(?=[.,])(\.[0-9]{3})*(,[0-9]+)?")
_ONE_GROUP = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_SUPERSCRIPT = re.compile("[⁺⁻⁰¹²³⁴-⁹]+")
_POWER = re.compile(r"(?:(.+?) ?[×x*·] ?)?10(?:\^|\*\*)[({]?([+-]?[0-9]+)[)}]?")
_OPERATORS = {"≥": ">=", "⩾": ">=", "=>": ">=", "≤": "<=", "⩽": "<=", "=<": "<="}
_DOI = re.compile(r"(?:doi: ?)?(10\.[0-9]{4,9}/\S+)", re.IGNORECASE)
_ARXIV = re.compile(r"arxiv: ?([0-9]{4}\.[0-9]{4,5}(?:v[0-9]+)?)", re.IGNORECASE)
# With a path or "www", so that a file's name is not taken for a host.
_BARE_HOST = re.compile(r"www\.|(?:[a-z0-9-]+\.)+[a-z]{2,}/", re.IGNORECASE)

# Each order that a date is written in, and how much of a date it gives. `strptime` rather than a
# guessing parser, which reads 2026-13-01 as 13 January.
_DATE_FORMATS = {
    order.replace("%m", month): normal
    for order, normal in {
        "%Y": "%Y",
        **dict.fromkeys(["%Y %m", "%m %Y"], "%Y-%m"),
        **dict.fromkeys(["%Y %m %d", "%d %m %Y", "%m %d %Y"], "%Y-%m-%d"),
    }.items()
    for month in ("%m", "%b", "%B")
}


def plain(typed: str) -> str:
    """A number with ordinary digits and signs, and no spaces or dots between thousands."""
    raised = _SUPERSCRIPT.sub(r"^\g<0>", typed)
    text = unicodedata.normalize("NFKC", raised).lower().replace("−", "-")
    if _DOTTED_THOUSANDS.fullmatch(text):
        return text.replace(".", "")
    if re.match(r"[+-]?[1-9][0-9]{0,2}(?![0-9])", text):
        return _SPACED_THOUSANDS.sub("", text)
    return text


def decimal(typed: str) -> str:
    """As `float` spells it, if it is a number at all."""
    text = plain(typed)
    if power := _POWER.fullmatch(text):
        return f"{decimal(power[1] or '1')}e{power[2]}"
    if _ONE_GROUP.fullmatch(text):
        raise refusal(
            "invalid", "The comma could mark decimals or thousands. Write 1.000 or 1000 instead."
        )
    return text.replace(",", "" if _COMMA_THOUSANDS.fullmatch(text) else ".")


def date(typed: str) -> str | None:
    """YYYY-MM-DD, YYYY-MM or YYYY. None if it is no date."""
    text = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b|(?<=\bsep)t\b|\bof\b", "", typed.lower())
    text = re.sub(r"[\s,./–-]+", " ", text).strip()
    meanings = set()
    for order, normal in _DATE_FORMATS.items():
        with suppress(ValueError):
            day = datetime.strptime(text, order)  # noqa: DTZ007
            meanings.add(day.strftime(normal.replace("%Y", f"{day.year:04}")))
    if len(meanings) > 1:
        raise refusal(
            "invalid",
            "Either number could be the month. Name the month, or put the year first: 2026-11-02.",
        )
    return meanings.pop() if meanings else None


def operator(typed: object) -> object:
    return _OPERATORS.get(typed.strip(), typed) if isinstance(typed, str) else typed


def address(typed: str) -> str:
    if doi := _DOI.fullmatch(typed):
        return f"https://doi.org/{doi[1]}"
    if paper := _ARXIV.fullmatch(typed):
        return f"https://arxiv.org/abs/{paper[1]}"
    return f"https://{typed}" if _BARE_HOST.match(typed) else typed
