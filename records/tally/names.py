"""Names that go from a file into the document: conditions and kinds of control."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from pydantic_core import PydanticCustomError

from records.domain.input import scalars
from records.domain.text.matching import slug
from records.tally.cells import Unclear
from records.tally.labels import label, written


class Names:
    """Distinct names, numbered as they are met, each in its first spelling."""

    def __init__(self, noun: str, *, limit: int) -> None:
        self._noun, self._limit = noun, limit
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []

    def __getitem__(self, number: int) -> str:
        return self._names[number]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def find(self, name: str) -> int | None:
        return self._numbers.get(label(name))

    def number(self, value: object) -> int:
        if label(value) not in self._numbers:
            if len(self._names) == self._limit:
                raise Unclear(f"is one {self._noun} too many. The limit is {self._limit}.")
            try:
                name = scalars.title(written(value))
            except PydanticCustomError as error:
                raise Unclear(f"cannot name a {self._noun}. {error.message()}") from None
            if name.lower() == scalars.UNDISCLOSED:
                raise Unclear(f"cannot name a {self._noun}. Describe it in your own words.")
            self._numbers[label(value)] = len(self._names)
            self._names.append(name)
        return self._numbers[label(value)]

    def keys(self) -> list[str]:
        """Each name's slug. A digest tells alike ones apart, whatever order they came in."""
        slugs = list(map(slug, self._names))
        uses = Counter(slugs)
        return [
            key
            if key == name.lower() or (key and uses[key] == 1)
            else f"{key or 'c'}-{hashlib.sha256(label(name).encode()).hexdigest()[:8]}"
            for name, key in zip(self._names, slugs, strict=True)
        ]
