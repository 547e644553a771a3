"""Reading one value, typed in a form or sent as JSON, into its normal form.

No message repeats the value: it might be a secret.
"""

import math
import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from urllib.parse import urlsplit

from records.domain.input import spellings
from records.domain.input.secrecy import holds_secret, looks_secret
from records.domain.problems import refusal

UNDISCLOSED = "undisclosed"
REDACTED = "[redacted]"
MAX_COUNT = 10**9
MAX_TEXT = 2000
MAX_TITLE = 200
EARLIEST_YEAR = 1990
_LONGEST_NUMBER = 400
SLUG = r"[a-z0-9_-]{1,100}"
DATE = r"[0-9]{4}(-[0-9]{2}){0,2}"

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff"
# Controls, lone surrogates, and the two other characters that XML cannot carry.
_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WHOLE = re.compile(r"([+-]?(?:[0-9]{1,100}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,30}))(?:\.00?)?")
_DOTTED_THOUSANDS = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3})+")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?")
_FLAGS = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "0"], False
)
_EARLIEST_TIME_ZONE = timedelta(hours=14)


def normalise_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n")).strip(_SPACES)


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip(_SPACES))


def fold(value: object) -> object:
    """A word without its letter case or outer spaces; anything else as it is."""
    return value.strip(_SPACES).lower() if isinstance(value, str) else value


def private_text(value: object, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise refusal("invalid", "Give this as text. In JSON, put it in double quotes.")
    text = value.strip(_SPACES)
    # Composing takes quadratic time in a run of accents, and shrinks text at most fourfold.
    if len(text) <= 4 * limit:
        if not text.isascii() and b"\1" * 31 in bytes(map(bool, map(unicodedata.combining, text))):
            raise refusal("invalid", "One letter here has more than 30 accents. Remove them.")
        text = normalise_text(text)
    if len(text) > limit:
        raise refusal("too_long", f"Shorten this to {limit:,} characters. It has {len(text):,}.")
    if found := _FORBIDDEN.search(text):
        raise refusal(
            "invalid",
            f"Character {found.start() + 1:,} is a control or broken character "
            f"(U+{ord(found[0]):04X}). Remove it, or paste the text again as plain text.",
        )
    if not text:
        raise refusal("required", "Fill this in.")
    return text


def text(value: object, limit: int = MAX_TEXT) -> str:
    result = private_text(value, limit)
    if holds_secret(result):
        raise refusal(
            "looks_like_secret",
            "This seems to hold a watermark key or a private key. Records are public: "
            "take the key out and refer to it by an alias.",
        )
    return result


def title(value: object) -> str:
    return text(value, MAX_TITLE)


def key_alias(value: object) -> str:
    alias = text(str(value) if type(value) is int and value.bit_length() < 1024 else value)
    if looks_secret(alias):
        raise refusal(
            "looks_like_secret",
            "This looks like the key itself. Records are public: "
            "give a name for the key instead, such as eval-key-A.",
        )
    return alias


def matching(value: object, pattern: str, advice: str) -> str:
    if isinstance(value, str) and re.fullmatch(pattern, found := value.strip(_SPACES)):
        return found
    raise refusal("invalid", advice)


def slug(value: object) -> str:
    advice = "Use up to 100 lower-case letters (a to z), digits, hyphens and underscores."
    return matching(value, SLUG, advice)


def address(value: object) -> str:
    url = spellings.address(text(value))
    # A record whose address was redacted must still be able to be corrected.
    if url == REDACTED:
        return url
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or re.search(r"[\s\\]", url):
        raise refusal("invalid", "Give a full web address that starts with https:// or http://.")
    if "@" in parts.netloc:
        raise refusal("looks_like_secret", "Take the user name and password out of this address.")
    return parts.scheme + url[len(parts.scheme) :]


def _short(typed: str) -> str:
    if len(trimmed := typed.strip(_SPACES)) > _LONGEST_NUMBER:
        raise refusal("invalid", "This is too long to be a number or a date.")
    return trimmed


def count(value: object) -> int:
    if isinstance(value, str):
        value = _typed_count(spellings.plain(_short(value)))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int:
        raise refusal("invalid", "Give a whole number, such as 60 or 1,000.")
    if not 0 <= value <= MAX_COUNT:
        raise refusal("out_of_range", f"Give a whole number from 0 to {MAX_COUNT:,}.")
    return value


def _typed_count(typed: str) -> int | None:
    if whole := _WHOLE.fullmatch(typed):
        return int(whole[1].replace(",", ""))
    if typed.endswith("%") or typed.lower() == UNDISCLOSED:
        raise refusal(
            "invalid",
            "Give the number of examples. If the source has only percentages, ask for the counts, "
            "or log it as a claim.",
        )
    if _DOTTED_THOUSANDS.fullmatch(typed):
        raise refusal(
            "invalid",
            "The full stop could mark decimals or thousands. Use digits alone, such as 1000.",
        )
    return None


def number(value: object) -> float:
    """A double. A whole one is an int, so that 3, 3.0 and "3" are stored alike."""
    if isinstance(value, str):
        typed = spellings.decimal(_short(value))
        if typed.endswith("%"):
            raise refusal("invalid", "Give a decimal, not a percentage: 0.01 for 1%.")
        value = float(typed) if _DECIMAL.fullmatch(typed) else None
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        raise refusal("invalid", "Give a number, such as 0.5 or 1e-6.")
    if abs(value) >= 2**53:
        raise refusal("out_of_range", f"Give a number smaller in size than {2**53:,}.")
    return int(value) if value == math.floor(value) else value


def length(value: object) -> float:
    if not 0 <= (tokens := number(value)) <= MAX_COUNT:
        raise refusal("out_of_range", f"Give a number of tokens from 0 to {MAX_COUNT:,}.")
    return tokens


def _fraction(value: object) -> float:
    if isinstance(value, str) and (typed := value.strip(_SPACES)).endswith("%"):
        # In decimal, since 0.07 / 100 is not the double nearest to 0.0007.
        return number(float(Decimal(repr(number(typed[:-1]))) / 100))
    return number(value)


def share(value: object) -> float:
    if not 0 <= (result := _fraction(value)) <= 1:
        raise refusal("out_of_range", "Give a share from 0 to 1, such as 0.01 for 1%.")
    return result


def prevalence(value: object) -> float:
    if not 0 < (result := _fraction(value)) < 1:
        raise refusal("out_of_range", "Give a share above 0 and below 1, such as 0.01 for 1%.")
    return result


def flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(word := fold(value), str) and word in _FLAGS:
        return _FLAGS[word]
    raise refusal("invalid", "Answer yes or no. In JSON, use true or false.")


def any_date(value: object) -> str:
    """A day, month or year."""
    if type(value) is int and 0 < value < 10**4:
        value = str(value)
    if not isinstance(value, str) or not (typed := spellings.date(_short(value))):
        raise refusal("invalid", "Give a real date, such as 2 November 2026, 2026-11 or 2026.")
    if int(typed[:4]) < EARLIEST_YEAR:
        raise refusal("out_of_range", f"Check the year. Give {EARLIEST_YEAR} or a later one.")
    return typed


def past_date(value: object) -> str:
    """A day, month or year that has begun somewhere on Earth."""
    typed = any_date(value)
    if typed > (datetime.now(UTC) + _EARLIEST_TIME_ZONE).date().isoformat():
        raise refusal("out_of_range", "This date is in the future. Give today's or an earlier one.")
    return typed


def day(value: object) -> date:
    """A whole date, for a filter. Near the calendar's ends, a change of time zone overflows."""
    if isinstance(value, date):
        return value
    typed = spellings.date(_short(value)) if isinstance(value, str) else None
    if not typed or not re.fullmatch(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}", typed):
        raise refusal("invalid", "Give a date as YYYY-MM-DD.")
    return date.fromisoformat(typed)
