"""JSON and JSON Lines as Python's values, with the bare NaN and Infinity that Python writes."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import jiter

from records.domain.problems import Invalid
from records.tally import limits
from records.tally.readers import text
from records.tally.readers.source import Source

# Small enough that a parsed batch stays in the processor's cache.
BLOCK_BYTES = 2**19
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Batch:
    """Consecutive items of one list, and their keys if the list is written as an object."""

    items: list[Any]
    rows: Sequence[int]
    keys: Sequence[Any] = ()


@dataclass(frozen=True)
class Repeated:
    """Stands for the value of a key that one object has twice."""

    last: Any


def _mark_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        members[key] = Repeated(value) if key in members else value
    return members


# Slower than jiter, but it takes half a surrogate pair, and says which key is repeated.
_DECODER = json.JSONDecoder(object_pairs_hook=_mark_repeats)


def is_lines(source: Source) -> bool:
    """Whether the file starts with an object on a line of its own, and is named so or has more."""
    with text.opened(source) as file:
        lines = filter(None, map(str.strip, iter(lambda: file.readline(limits.MAX_ROW_BYTES), "")))
        first = next(lines, "")
        if not (first.startswith("{") and first.endswith("}")):
            return False
        return source.suffix in ("jsonl", "ndjson") or "{" in next(lines, "")[:1]


def lines(source: Source) -> Iterator[Batch]:
    row = 1
    with text.opened(source) as file:
        for block in text.blocks(source, file, BLOCK_BYTES):
            count = block.count(b"\n")
            items = _quickly(b"[%b]" % block[:-1].replace(b"\n", b",\n"))
            if items is not None and len(items) == count:
                yield Batch(items, range(row, row + count))
            elif filled := {
                n: s for n, s in enumerate(block.decode().split("\n"), row) if s.strip()
            }:
                yield Batch([_line(source, n, line) for n, line in filled.items()], list(filled))
            row += count


def document(source: Source) -> Any:
    """The whole file. Objects that follow one another are a list of them."""
    size = 0
    for piece in text.pieces(source):
        # Each list or object takes far more memory than its brackets do.
        size += len(piece) + 8 * (piece.count(b"{") + piece.count(b"["))
        if size > limits.MAX_DOCUMENT_BYTES:
            detail = "A single JSON document can hold about 200 MB. Save it as JSON Lines."
            raise source.refusal("too_large", detail)
    with text.opened(source) as file:
        data = file.read().encode()
    source.share_read = 1
    if (value := _quickly(data)) is not None:
        return value
    whole, at = data.decode(), 0
    values: list[Any] = []
    try:
        while (at := _SPACE.match(whole, at).end()) < len(whole):  # type: ignore[union-attr]
            if values and not (type(values[0]) is dict and whole[at] == "{"):
                raise json.JSONDecodeError("Extra data", whole, at)
            value, at = _DECODER.raw_decode(whole, at)
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise _broken(source, error) from None
    return values[0] if len(values) == 1 else values


def _quickly(data: bytes) -> Any:
    try:
        return jiter.from_json(data, cache_mode="keys", catch_duplicate_keys=True)
    except ValueError:
        return None


def _line(source: Source, row: int, line: str) -> Any:
    try:
        return _quickly(line.encode()) or _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise _broken(source, error, row=row) from None


def _broken(source: Source, error: Exception, *, row: int | None = None) -> Invalid:
    detail = "This line is not valid JSON" if row else "The JSON is not valid"
    if isinstance(error, json.JSONDecodeError):
        line = "" if row else f"line {error.lineno}, "
        detail += f" at {line}character {error.colno:,}. {_cause(error)}"
    else:
        detail += ". It is nested too deeply, or has a number with thousands of digits."
    return source.refusal("invalid_json", detail, row=row)


def _cause(error: json.JSONDecodeError) -> str:
    """In our own words, as the library's may quote the text."""
    rest = error.doc[error.pos : error.pos + 100].strip()
    if error.msg.startswith("Invalid control") and error.doc[error.pos :].strip():
        return "A string holds a raw control character, such as a tab or a line break. Escape it."
    if not rest or error.msg.startswith(("Unterminated", "Invalid control")):
        return "It ends too soon. Is the file cut short?"
    if rest.startswith(("```", "//", "/*", "#")):
        return "JSON has no comments or code fences. Remove this one."
    if error.msg == "Extra data":
        return "More follows the end of a value. Are two files joined?"
    if "escape" in error.msg:
        return "A backslash starts no valid escape. Double it."
    if rest.startswith(("'", "True", "False", "None", "nan", "inf", "tensor(", "np.", "array(")):
        return "This is how Python prints values. Write the file with json.dump."
    if "trailing comma" in error.msg or rest[0] in "]}":
        return "A bracket comes too soon. Is there a comma after the last item?"
    return "A comma, colon, quote mark or value is missing or out of place."
