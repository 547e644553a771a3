"""What changed between two documents, and whether that is a correction.

A change is `{pointer, before, after}`, with None for what is absent. It is one of:

- a single value, at its place in the newer document;
- a whole list item, added (at its place in the newer document) or removed (in the older list);
- a new order, at the list itself. Only then are `before` and `after` lists: for conditions,
  lists of keys.

Conditions and claims are matched by key. Other items are matched when equal, then by what names
them, then in order.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

from records.domain.documents.bases import KEYED_LISTS
from records.domain.documents.document import Condition, Document
from records.domain.exports.formats import Change, Result
from records.domain.input.fields import UNDISCLOSED
from records.domain.method.metrics import paired_cohort

Identity = Callable[[Any], Hashable]

EDITORIAL_FIELDS = ("title", "summary", "limits", "sources")

_RATES = {
    "detection_rate": ("Detection rate", "detection_rate", "value"),
    "false_positive_rate": ("False-positive rate", "false_positive_rate", "value"),
    "sample_precision": ("Sample precision", "sample_precision", "value"),
    "rate_before": ("Paired detection rate before", "paired", "rate_before"),
    "rate_after": ("Paired detection rate after", "paired", "rate_after"),
    "change_points": ("Change in detection rate", "paired", "change_points"),
    "retention": ("Retention", "paired", "retention", "value"),
    "projected_precision": ("Hypothetical precision", "projection", "precision"),
}


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Change]:
    return list(_compare(before, after, ""))


def must_be_correction(before: Document, after: Document) -> bool:
    """Whether a value that was stated has been changed or removed."""
    return any(map(_alters_statement, changes(before, after))) or _narrows_pairing(before, after)


def moved_rates(results_before: list[Result], results_after: list[Result]) -> list[dict[str, Any]]:
    """`{condition, rate, label, before, after}` for the conditions that both have.

    Values are shares, except that `change_points` is in points. None is undefined or absent.
    """
    earlier = {result["key"]: result for result in results_before}
    return [
        {"condition": result["key"], "rate": name, "label": label, "before": old, "after": new}
        for result in results_after
        if result["key"] in earlier
        for name, (label, *steps) in _RATES.items()
        if (old := _dig(earlier[result["key"]], steps)) != (new := _dig(result, steps))
    ]


def _dig(value: Any, steps: list[str]) -> Any:
    for step in steps:
        value = None if value is None else value[step]
    return value


def _alters_statement(change: Change) -> bool:
    return not (
        change["pointer"].split("/")[1] in EDITORIAL_FIELDS
        or change["before"] in (None, UNDISCLOSED)
        or isinstance(change["before"], list)
    )


def _narrows_pairing(before: Document, after: Document) -> bool:
    """Whether a pairing that covered every positive by default now covers only some.

    That fills in absent fields, but it changes rates that were published.
    """
    earlier = _paired_cohorts(before)
    return any(earlier.get(key, now) != now for key, now in _paired_cohorts(after).items())


def _paired_cohorts(document: Document) -> dict[str, tuple[int, int]]:
    return {
        condition.get("key", ""): paired_cohort(condition)
        for condition in document.get("conditions", ())
        if "paired" in condition and {"tp", "fn"} <= condition.get("counts", {}).keys()
    }


def _compare(before: Any, after: Any, pointer: str) -> Iterator[Change]:
    if before == after:
        return
    if isinstance(before, dict) or isinstance(after, dict):
        before, after = before or {}, after or {}
        for name in sorted(before.keys() | after.keys()):
            yield from _compare(before.get(name), after.get(name), f"{pointer}/{name}")
    elif isinstance(before, list) or isinstance(after, list):
        yield from _compare_lists(before or [], after or [], pointer)
    else:
        yield change(pointer, before, after)


def _compare_lists(before: list[Any], after: list[Any], pointer: str) -> Iterator[Change]:
    keyed = pointer.lstrip("/") in KEYED_LISTS
    origins = _match(before, after, [_key] if keyed else [_content, _name, lambda item: None])
    for index, item in enumerate(after):
        if index in origins:
            yield from _compare(before[origins[index]], item, f"{pointer}/{index}")
        else:
            yield change(f"{pointer}/{index}", None, item)
    for index in sorted(set(range(len(before))) - set(origins.values())):
        yield change(f"{pointer}/{index}", before[index], None)
    order = [origins[index] for index in sorted(origins)]
    if order != sorted(order):
        if keyed:
            before, after = list(map(_key, before)), list(map(_key, after))
        yield change(pointer, before, after)


def _match(before: list[Any], after: list[Any], identities: list[Identity]) -> dict[int, int]:
    """For each place in `after` whose item was there before, the place that it had."""
    origins: dict[int, int] = {}
    for identity in identities:
        unmatched: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index in sorted(set(range(len(before))) - set(origins.values())):
            unmatched[identity(before[index])].append(index)
        for index, item in enumerate(after):
            if index not in origins and (candidates := unmatched[identity(item)]):
                origins[index] = candidates.popleft()
    return origins


def _key(condition: Condition) -> Hashable:
    return condition.get("key")


def _content(item: dict[str, Any] | str) -> Hashable:
    return frozenset(item.items()) if isinstance(item, dict) else item


def _name(item: dict[str, Any] | str) -> Hashable:
    if isinstance(item, str):
        return item
    return tuple(item.get(field) for field in ("cohort", "reason", "min", "name"))


def change(pointer: str, before: object, after: object) -> Change:
    return {"pointer": pointer, "before": before, "after": after}
