"""The lists in a JSON or JSON Lines file, a batch of items at a time.

Python's own output is the usual input, so bare NaN and Infinity are accepted.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import from_json

from records.domain.problems import Invalid
from records.tally.labels import fold
from records.tally.limits import MAX_ROW_BYTES
from records.tally.readers import text
from records.tally.readers.source import Source

# Small enough that a parsed batch stays in the processor's cache.
BLOCK_BYTES = 2**17
_DEPTH = 8
# pandas writes a list as an object with numbers for keys, but never one that leads to more lists.
_INDEXED = re.compile(r'\{\s*"\d+"\s*:(?!\s*(\{\s*"[^"]*"\s*:\s*)?\[)')
_BETWEEN = {"{": r"\}\s*(,)\s*\{", "[": r"\]\s*(,)\s*\[", '"': r'(,)\s*"'}
_SPACE = re.compile(r"\s*")


class Repeated:
    """Stands for the value of a key that one object has twice."""


def _mark_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        members[key] = Repeated() if key in members else value
    return members


_DECODER = json.JSONDecoder(object_pairs_hook=_mark_repeats)


@dataclass(frozen=True)
class Batch:
    """Consecutive items of one list. `keys` is set where pandas wrote the list as an object."""

    items: list[Any]
    rows: range | list[int]
    keys: Sequence[str] = ()
    # What the fast parser read, in which a repeated key would have gone unnoticed.
    text: bytes = b""

    def with_repeats_marked(self, folded_keys: set[str]) -> "Batch":
        """Parsed again if any of these keys is written more often than the first row explains."""
        if not self.text or self.text.count(b":") == sum(map(len, self.items)):
            return self
        first = Counter(re.findall(r'"[^"]*"(?=:)', json.dumps(self.items[0])))
        if all(
            self.text.count(key.encode()) <= count * len(self.items)
            for key, count in first.items()
            if fold(key[1:-1]) in folded_keys
        ):
            return self
        items = _DECODER.decode(self.text.decode())
        return replace(self, items=list(items.values()) if self.keys else items)


def is_lines(source: Source) -> bool:
    """Whether the file starts with an object on a line of its own, and is not only that."""
    if source.name.lower().endswith((".jsonl", ".ndjson")):
        return _Scanner(source).peek() != "["
    start = b""
    for block in text.blocks(source, MAX_ROW_BYTES // 4):
        start += block
        first, _, rest = start.lstrip().partition(b"\n")
        if rest.strip() or not first.startswith(b"{") or len(start) > MAX_ROW_BYTES:
            return first.startswith(b"{") and first.rstrip().endswith(b"}") and b"{" in rest
    return False


def lines(source: Source) -> Iterator[Batch]:
    row = 1
    for block in text.lines(source, BLOCK_BYTES):
        count = block.count(b"\n")
        joined = b"[%b]" % block[:-1].replace(b"\n", b",\n")
        items = _parse(joined)
        if items is not None and len(items) == count:
            yield Batch(items, range(row, row + count), text=joined)
        elif filled := {n: line for n, line in enumerate(block.split(b"\n"), row) if line.strip()}:
            yield Batch([_line(source, n, line) for n, line in filled.items()], list(filled))
        row += count


def lists(source: Source) -> Iterator[tuple[tuple[str, ...], Iterator[Batch]]]:
    """Each list that is not inside another, with the keys that lead to it."""
    scanner = _Scanner(source)
    yield from scanner.walk(())
    if scanner.peek():
        raise scanner.broken()


def _line(source: Source, row: int, line: bytes) -> Any:
    try:
        return _DECODER.decode(line.decode())
    except (ValueError, RecursionError) as error:
        place = f" at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        detail = f"This line is not valid JSON{place}. Is the file cut short?"
        raise source.refusal("invalid_json", detail, row=row) from None


def _parse(document: bytes) -> Any:
    """Three times as fast as `json`, which has the last word on whatever this refuses."""
    try:
        return from_json(document, cache_strings="keys")
    except ValueError:
        return None


class _Scanner:
    """A window on one JSON document."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks = text.blocks(source, BLOCK_BYTES)
        self._text, self._at = "", 0
        self._passed, self._line = 0, 1

    def walk(self, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Iterator[Batch]]]:
        opening = self.peek()
        self._fill(BLOCK_BYTES)
        indexed = _INDEXED.match(self._text, self._at)
        if opening == "[" or indexed:
            batches = self._batches("{}" if indexed else "[]")
            yield path, batches
            for _ in batches:
                pass
        elif opening == "{" and len(path) < _DEPTH:
            self._at += 1
            more, seen = not self._take("}"), set[str]()
            while more:
                key = self._key()
                if self.peek() in ("[", "{"):
                    if key in seen:
                        raise self.broken("repeats a key")
                    seen.add(key)
                    yield from self.walk((*path, key))
                else:
                    self._value()
                more = self._more("}")
        else:
            self._value()

    def peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._fill(1):
                return self._text[self._at : self._at + 1]

    def broken(self, fault: str = "is not valid", *, at: int | None = None) -> Invalid:
        line = self._line + self._text.count("\n", 0, at or self._at)
        place = f"line {line} (character {self._passed + (at or self._at) + 1:,} of the file)"
        detail = f"The JSON {fault} at {place}. Is the file cut short, or two files joined?"
        return self._source.refusal("invalid_json", detail)

    def _batches(self, brackets: str) -> Iterator[Batch]:
        self._at += 1
        row, more = 1, not self._take(brackets[1])
        while more:
            self._fill(BLOCK_BYTES)
            batch = self._many(brackets, row) if row > 1 else None
            if batch is None:
                # One item at a time, until the list ends or a block's worth has gone by.
                keys, items = [], []
                end = self._passed + self._at + (BLOCK_BYTES if row > 1 else 1024)
                while more and self._passed + self._at < end:
                    if brackets == "{}":
                        keys.append(self._key())
                    items.append(self._value())
                    more = self._more(brackets[1])
                batch = Batch(items, range(row, row + len(items)), keys)
            yield batch
            row += len(batch.items)

    def _many(self, brackets: str, row: int) -> Batch | None:
        """Every item up to one of the last commas in the window.

        The text before a comma parses only if that comma is between two items of this list.
        """
        indexed = brackets == "{}"
        between = r'(,)\s*"\d+"\s*:' if indexed else _BETWEEN.get(self.peek(), "(,)")
        start = len(self._text) - min(BLOCK_BYTES, len(self._text) - self._at) // 4
        if not (comma := re.compile(between).search(self._text, start)):
            return None
        document = f"{brackets[0]}{self._text[self._at : comma.start(1)]}{brackets[1]}".encode()
        if not (found := _parse(document)):
            return None
        if indexed and len(re.findall(rb'"\d+"\s*:', document)) != len(found):
            return None
        keys, items = (list(found), list(found.values())) if indexed else ([], found)
        self._at = comma.end(1)
        return Batch(items, range(row, row + len(items)), keys, document)

    def _key(self) -> str:
        key = self._value()
        if not isinstance(key, str) or not self._take(":"):
            raise self.broken()
        return key

    def _more(self, closing: str) -> bool:
        if self._take(","):
            return True
        if self._take(closing):
            return False
        raise self.broken()

    def _take(self, mark: str) -> bool:
        taken = self.peek() == mark
        self._at += taken
        return taken

    def _value(self) -> Any:
        self.peek()
        # Enough that a number is never read with its end missing.
        self._fill(8192)
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ahead = len(self._text) - self._at
                if ahead > MAX_ROW_BYTES:
                    raise self.broken("is not valid, or has a row over 16 MB,") from None
                fault = error.pos - self._at
                if not self._fill(2 * ahead + 1):
                    raise self.broken(at=self._at + fault) from None
            except (ValueError, RecursionError):
                raise self.broken() from None
            else:
                return value

    def _fill(self, wanted: int) -> bool:
        """Read on until so many characters lie ahead. False if nothing was added."""
        added = False
        while len(self._text) - self._at < wanted and (block := next(self._blocks, b"")):
            self._line += self._text.count("\n", 0, self._at)
            self._passed += self._at
            self._text, self._at = self._text[self._at :] + block.decode(), 0
            added = True
        return added
