"""Which fields a document needs before it can be calculated, and before it can be published.

A field whose value was refused is None. It has a problem already, so it is not also missing.
"""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from records.domain.document import (
    COMPARING_OPERATORS,
    CONTEXT_GROUPS,
    COUNTS,
    QUARTILES,
    entries,
)
from records.domain.fields import Document
from records.domain.problems import Problem

# A group of fields: its pointer, what it holds, and the names that it must hold.
Wanted = tuple[str, dict[str, Any] | None, Iterable[str]]


class Need(Enum):
    DRAFT = "draft"
    CALCULATE = "calculate"
    PUBLISH = "publish"


_ITEM_FIELDS = {
    "unresolved": ("cohort", "count"),
    "length_bands": ("min", *COUNTS),
    "control_kinds": ("name", "fp", "tn"),
    "evidence": ("name", "sha256", "rows"),
}
_NUMBER = "Give this count. Blank is not zero: enter 0 if there were none."
_TOGETHER = "Give the number paired and the number of them detected after together, or neither."
_TO_CALCULATE = {
    "input_basis": "Say whether these counts are from a reported test or are illustrative.",
    "conditions": "Add at least one condition, with its counts.",
    "key": "Give this condition a key, such as c1.",
    "cohort": "Say whether these examples are positives or controls.",
    "same_examples": "Pairing needs you to confirm that the same examples, detector, key and "
    "threshold were used before and after.",
    "size": _TOGETHER,
    "detected_after": _TOGETHER,
    **dict.fromkeys((*COUNTS, "count", "positives", "controls", "detected_before"), _NUMBER),
}
_TO_PUBLISH = {"title": "Give the record a title.", "name": "Give this condition a name."}


def missing(document: Document, *, need: Need = Need.PUBLISH) -> list[Problem]:
    problems = []
    if need is not Need.DRAFT:
        problems += _absent(_to_calculate(document), _TO_CALCULATE, "Fill this in.")
    if need is Need.PUBLISH:
        problems += missing_context(document)
    return problems


def missing_context(document: Document) -> list[Problem]:
    advice = "Fill this in, or mark it as undisclosed if the evaluator did not say."
    return _absent(_to_publish(document), _TO_PUBLISH, advice)


def _absent(wanted: Iterable[Wanted], details: dict[str, str], advice: str) -> list[Problem]:
    return [
        Problem(f"{pointer}/{name}", "required", details.get(name, advice))
        for pointer, group, names in wanted
        if group is not None
        for name in names
        if name not in group
    ]


def _to_calculate(document: Document) -> Iterator[Wanted]:
    yield "", document, ("input_basis", "conditions")
    for index, condition in entries(document, "conditions"):
        at = f"/conditions/{index}"
        yield at, condition, ("key",)
        yield f"{at}/counts", condition.get("counts", {}), COUNTS
        yield f"{at}/not_run", condition.get("not_run"), ("positives", "controls")
        yield f"{at}/token_lengths", condition.get("token_lengths"), QUARTILES
        if paired := condition.get("paired"):
            yield f"{at}/paired", paired, ("same_examples", "detected_before")
            if "size" in paired or "detected_after" in paired:
                yield f"{at}/paired", paired, ("size", "detected_after")
        for name, fields in _ITEM_FIELDS.items():
            for place, item in entries(condition, name):
                yield f"{at}/{name}/{place}", item, fields


def _to_publish(document: Document) -> Iterator[Wanted]:
    yield "", document, ("title",)
    if document.get("input_basis") == "user_reported":
        yield "", document, ("tested_on", "tested_by", "relationship")
    for name, fields in CONTEXT_GROUPS.items():
        group = document.get(name, {})
        yield f"/{name}", group, fields
        if group and group.get("operator") in COMPARING_OPERATORS:
            yield f"/{name}", group, ("value",)
    for index, condition in entries(document, "conditions"):
        at = f"/conditions/{index}"
        yield at, condition, ("name", "kind", "operation", "texts", "controls_transformed")
        if condition.get("kind") != "none":
            yield at, condition, ("software",)
        not_run = condition.get("not_run") or {}
        if not_run.get("positives") or not_run.get("controls"):
            yield f"{at}/not_run", not_run, ("reason",)
        for place, item in entries(condition, "unresolved"):
            yield f"{at}/unresolved/{place}", item, ("reason",)
