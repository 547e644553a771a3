"""Finding text as a reader would see it, however it is stored."""

import json
import re
import string
import unicodedata
from functools import cache
from urllib.parse import unquote

Span = tuple[int, int]

SHORTEST = 4
# Shorter text counts inside a longer word only as it was typed: "Mark" is not in "watermark".
DISTINCTIVE = 8

# Latin accents, and the characters outside Unicode's "format" category that draw nothing.
_UNSEEN = re.compile(
    "[\u0300-\u036f\u115f\u1160\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_LOOKALIKES = str.maketrans("‘’ʼ“”‐‒–—−\u2028\u2029", "'''\"\"-----\n\n")
# A word may be broken across lines, with or without a hyphen.
_LINE_BREAK = r"(?:-?[^\S\n]*+\n\s*+)?"
# JSON writes line breaks and tabs with the letters n and t, so those tell us nothing.
_TELLING = set(string.ascii_lowercase + string.digits) - set("nt")
_NOT_TELLING = bytes(byte for byte in range(128) if chr(byte) not in _TELLING)


class Finder:
    """Matches one text in any letter case, spacing or Unicode form, and as a slug."""

    def __init__(self, text: str) -> None:
        self._text, wanted = text, visible(text)
        forms = [r"\s*+".join(_LINE_BREAK.join(map(re.escape, word)) for word in wanted.split())]
        words = re.findall(r"[^\W_]+", wanted)
        # Not for numbers, where it would take the date 2020-05 for the value 0.05.
        if len(words) > 1 and len("".join(words)) >= SHORTEST and re.search(r"[^\W\d_]", wanted):
            forms.append(r"(?:[-_+.]|%20)*+".join(words))
        self._pattern = re.compile("|".join(forms))
        self._skeleton = _skeleton(json.dumps(text, ensure_ascii=False))

    def spans(self, value: str) -> list[Span]:
        """Where each match starts and ends in the value as it is stored."""
        seen = visible(value)
        found = list(self._pattern.finditer(seen))
        if not found:
            return []
        origins = [index for index, char in enumerate(value) for _ in _visible(char)]
        origins.append(len(value))
        spans = []
        for match in found:
            first, after = match.span()
            # Up to the next visible character, so that the last letter takes its accent with it.
            start, end = origins[first], max(origins[after], origins[after - 1] + 1)
            inside_word = seen[first - 1 : first].islower() or seen[after : after + 1].islower()
            if not inside_word or len(match[0]) >= DISTINCTIVE or self._text in value[start:end]:
                spans.append((start, end))
        return spans

    def may_be_in(self, stored: str) -> bool:
        """A quick test of text or JSON, which is never false where there is a match."""
        return any(self._skeleton in _skeleton(form) for form in {stored, unquote(stored)})


def visible(text: str) -> str:
    """The text without its letter case, accents, invisible characters or compatibility forms."""
    return text.lower() if text.isascii() else "".join(map(_visible, text))


def slug(text: str) -> str:
    """The condition key that a tally makes from a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[^a-z0-9_]+", "-", plain)[:60].strip("-")


@cache
def _visible(char: str) -> str:
    if unicodedata.category(char) == "Cf":
        return ""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return _UNSEEN.sub("", plain).translate(_LOOKALIKES)


def _skeleton(text: str) -> bytes:
    letters = unicodedata.normalize("NFKD", text).casefold().encode("ascii", "ignore")
    return letters.translate(None, _NOT_TELLING)
