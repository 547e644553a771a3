"""Conditions are compared by key across editions, so a new one must never take an old key."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from records.domain.documents.bases import keyed_items


def unused_keys(*documents: Mapping[str, Any]) -> Iterator[str]:
    """c1, c2 and so on, from above the highest that any of these has or pairs against."""
    taken = {
        key
        for document in documents
        for condition in keyed_items(document)
        for key in (condition.get("key", ""), condition.get("paired", {}).get("baseline", ""))
    }
    numbers = (int(key[1:]) for key in taken if re.fullmatch("c[0-9]{1,9}", key))
    return (key for n in count(max(numbers, default=0) + 1) if (key := f"c{n}") not in taken)


def with_keys[Group: Mapping[str, Any]](document: Group, *others: Mapping[str, Any]) -> Group:
    """The form has no input for a key, so it supplies any that a draft from elsewhere lacks."""
    keys = unused_keys(document, *others)
    for condition in keyed_items(document):
        if "key" not in condition:
            condition["key"] = next(keys)
    return document
