"""Names that go from a file into the document: conditions and kinds of control."""

import hashlib
import re
import unicodedata
from collections import Counter

from pydantic_core import PydanticCustomError

from records.domain import readers
from records.tally.cells import Unclear
from records.tally.labels import label, written

_KEY_LENGTH = 60


class Names:
    """Distinct names, numbered as they are met, each in its first spelling."""

    def __init__(self, noun: str, *, limit: int) -> None:
        self._noun, self._limit = noun, limit
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []

    def __getitem__(self, number: int) -> str:
        return self._names[number]

    def find(self, name: str) -> int | None:
        return self._numbers.get(label(name))

    def number(self, value: object) -> int:
        if label(value) not in self._numbers:
            if len(self._names) == self._limit:
                raise Unclear(f"is one {self._noun} too many. The limit is {self._limit}.")
            try:
                name = readers.title(written(value))
            except PydanticCustomError as error:
                raise Unclear(f"cannot name a {self._noun}. {error.message()}") from None
            if name.lower() == readers.UNDISCLOSED:
                raise Unclear(f"cannot name a {self._noun}. Describe it in your own words.")
            self._numbers[label(value)] = len(self._names)
            self._names.append(name)
        return self._numbers[label(value)]

    def keys(self) -> list[str]:
        """Each name's slug. A digest tells alike ones apart, whatever order they came in."""
        slugs = list(map(_slug, self._names))
        uses = Counter(slugs)
        return [
            slug
            if slug == name.lower() or (slug and uses[slug] == 1)
            else f"{slug or 'c'}-{hashlib.sha256(label(name).encode()).hexdigest()[:8]}"
            for name, slug in zip(self._names, slugs, strict=True)
        ]


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[^a-z0-9_]+", "-", plain)[:_KEY_LENGTH].strip("-")
