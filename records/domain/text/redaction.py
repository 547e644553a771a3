"""Destroying text in documents, notices and exports, leaving their numbers alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import unquote

from records.domain.documents.bases import KEYED_LISTS, keyed_items
from records.domain.documents.document import FIELDS, Document
from records.domain.input.fields import Holds
from records.domain.input.scalars import REDACTED, UNDISCLOSED
from records.domain.text.matching import SHORTEST, Finder, Span, slug


def _holding(*kinds: Holds) -> set[str]:
    return {field.name for field in FIELDS.values() if field.holds in kinds}


# The document's fields by their declarations, then the rest of an export's.
FIXED_FIELDS = (
    _holding(Holds.CHOICE, Holds.NAME)
    | {"added_at", "published_at", "redacted_at", "reviewed_on", "withdrawn_at"}
    | {"approved_by", "by", "logged_by", "code", "finding", "kind", "message", "pointer"}
    | {"record", "results_sha256", "slug"}
)
# In a change of order, each keyed list is a list of keys.
KEY_FIELDS = _holding(Holds.KEY) | {"condition", *KEYED_LISTS}
ADDRESS_FIELDS = _holding(Holds.ADDRESS) | {"url", "previous_url"}
REDACTED_KEY = re.compile(r"redacted-\d+")


@dataclass(frozen=True, slots=True)
class Match:
    """The text, within one value."""

    pointer: str
    # Each spelling of it, exactly as stored.
    spellings: list[str]
    # False in a number, a choice, a date, a byline or a source's slug.
    erasable: bool


class Redactor:
    """Finds and replaces one text. `documents` are all the revisions of the evaluation."""

    def __init__(self, text: str, documents: Iterable[Document] = ()) -> None:
        self.finder = Finder(text)
        self._slug = slug(text)
        conditions = [each for document in documents for each in keyed_items(document)]
        taken = {each.get("key") for each in conditions}
        unused = (key for number in count(1) if (key := f"redacted-{number}") not in taken)
        doomed = dict.fromkeys(key for each in conditions for key in self._revealing_keys(each))
        # The same in every revision, since conditions are matched across editions by key.
        self.new_keys = dict(zip(doomed, unused, strict=False))

    def redact(self, value: Any, field: str = "") -> Any:
        """A copy of any JSON value, with the text gone from its free text and its keys."""
        if isinstance(value, dict):
            return {name: self.redact(item, _field(value, name)) for name, item in value.items()}
        if isinstance(value, list):
            return [self.redact(item, field) for item in value]
        if not isinstance(value, str) or field in FIXED_FIELDS:
            return value
        if field in KEY_FIELDS:
            return self.new_keys.get(value, value)
        if value == UNDISCLOSED:
            return value
        for start, end in reversed(self._spans(value, field)):
            # What is left of an address would be a link to somewhere else.
            value = REDACTED if field in ADDRESS_FIELDS else value[:start] + REDACTED + value[end:]
        return value

    def matches(self, value: Any, field: str = "", pointer: str = "") -> Iterator[Match]:
        if isinstance(value, dict):
            for name, item in value.items():
                yield from self.matches(item, _field(value, name), f"{pointer}/{name}")
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.matches(item, field, f"{pointer}/{index}")
        elif field in KEY_FIELDS:
            if value in self.new_keys:
                yield Match(pointer, [value], erasable=True)
        elif type(value) in (str, int, float) and (spans := self._spans(text := str(value), field)):
            spellings = list(dict.fromkeys(text[start:end] for start, end in spans))
            yield Match(pointer, spellings, erasable=self.redact(value, field) != value)

    def _spans(self, value: str, field: str) -> list[Span]:
        spans = self.finder.spans(value)
        if not spans and field in ADDRESS_FIELDS and self.finder.spans(unquote(value)):
            return [(0, len(value))]
        # Text such as "acted" must not eat into the mark of an earlier redaction.
        marks = [mark.span() for mark in re.finditer(re.escape(REDACTED), value)] if spans else []
        return [
            (a, b) for a, b in spans if not any(start <= a and b <= end for start, end in marks)
        ]

    def _revealing_keys(self, condition: dict[str, Any]) -> Iterator[str]:
        for key in (condition.get("key"), condition.get("paired", {}).get("baseline")):
            if key and not REDACTED_KEY.fullmatch(key) and self._is_in_key(key):
                yield key
        # A key that a tally made from the name may hold only part of the text, or a digest of it.
        name, key = condition.get("name", ""), condition.get("key", "")
        made_from_name = rf"{slug(name)}|{slug(name) or 'c'}-[0-9a-f]{{8}}"
        if key and self._spans(name, "name") and re.fullmatch(made_from_name, key):
            yield key

    def _is_in_key(self, key: str) -> bool:
        is_slug = len(self._slug) >= SHORTEST and f"-{self._slug}-" in f"-{key}-"
        return is_slug or bool(self.finder.spans(key))


def _field(parent: dict[str, Any], name: str) -> str:
    """A change's `before` and `after` belong to the field that its pointer names."""
    if name in ("before", "after"):
        return next(step for step in str(parent["pointer"]).split("/")[::-1] if not step.isdigit())
    return name
