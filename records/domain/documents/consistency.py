"""How a document's fields must agree with each other.

Any value may be absent, or None where it was refused. A rule that needs it then says nothing.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from records.domain.documents import bases, pairing, uncounted
from records.domain.documents.counts import COHORT_COUNTS, COUNTS, QUARTILES
from records.domain.documents.document import Document, entries
from records.domain.problems import Problem

Condition = dict[str, Any]

_EXAMPLES = {
    "tp": "watermarked examples detected",
    "fn": "watermarked examples missed",
    "fp": "controls flagged",
    "tn": "controls not flagged",
}


def contradictions(document: Document) -> Iterator[Problem]:
    if document.get("input_basis") == "illustrative" and document.get("tested_on"):
        yield Problem(
            "/tested_on", "invalid", "An illustrative scenario was never run. Leave its date blank."
        )
    threshold = document.get("threshold") or {}
    if threshold.get("operator") == "verdict" and threshold.get("value") is not None:
        yield Problem(
            "/threshold/value",
            "invalid",
            "A yes-or-no verdict has no threshold value. Leave it blank, or choose a comparison.",
        )
    yield from uncounted.contradictions(document)
    yield from _repeated_keys(document)
    conditions = entries(document, "conditions")
    by_key = {condition.get("key"): condition for _, condition in reversed(conditions)}
    for index, condition in conditions:
        at = f"/conditions/{index}"
        for rule in (_cohorts, pairing.against_counts, _quartiles, _bands, _control_kinds):
            yield from rule(condition, at)
        yield from pairing.against_baseline(condition, at, by_key)


def _repeated_keys(document: Document) -> Iterator[Problem]:
    for name in bases.KEYED_LISTS:
        seen = set()
        for index, item in entries(document, name):
            if (key := item.get("key")) and key in seen:
                detail = "An earlier item in this list has this key. Use another."
                yield Problem(f"/{name}/{index}/key", "invalid", detail)
            seen.add(key)


def _cohorts(condition: Condition, at: str) -> Iterator[Problem]:
    counts = condition.get("counts") or {}
    for cohort, (yes, no) in COHORT_COUNTS.items():
        if counts.get(yes) == counts.get(no) == pairing.unresolved(condition, cohort) == 0:
            examples = "watermarked example" if cohort == "positive" else "control"
            detail = f"A test needs at least one {examples}, in the counts or as unresolved."
            yield Problem(f"{at}/counts", "empty_cohort", detail)


def _quartiles(condition: Condition, at: str) -> Iterator[Problem]:
    lengths = condition.get("token_lengths") or {}
    for lower, upper in pairwise(name for name in QUARTILES if lengths.get(name) is not None):
        if lengths[upper] < lengths[lower]:
            detail = f"Lengths run from shortest to longest, so give at least {lengths[lower]:,}."
            yield Problem(f"{at}/token_lengths/{upper}", "invalid", detail)


def _bands(condition: Condition, at: str) -> Iterator[Problem]:
    at = f"{at}/length_bands"
    bands = entries(condition, "length_bands")
    placed = sorted((band["min"], index) for index, band in bands if band.get("min") is not None)
    by_index, reached = dict(bands), -1.0
    for start, index in placed:
        end = by_index[index].get("max", float("inf"))
        if start <= reached:
            detail = "This band overlaps another. Both ends count, and only the last may be open."
            yield Problem(f"{at}/{index}/min", "invalid", detail)
        if end is not None and end < start:
            yield Problem(f"{at}/{index}/max", "invalid", f"Give at least {start:,}.")
        reached = max(reached, end or start)
    counts = condition.get("counts") or {}
    for name in COUNTS:
        total = sum(band.get(name) or 0 for _, band in bands)
        if counts.get(name) is not None and total > counts[name]:
            yield Problem(at, "invalid", _mismatch("bands", name, total, counts[name]))


def _control_kinds(condition: Condition, at: str) -> Iterator[Problem]:
    items = condition.get("control_kinds") or []
    if None in items or not (kinds := [item for item in items if item]):
        return
    counts = condition.get("counts") or {}
    for name in COHORT_COUNTS["control"]:
        if counts.get(name) is None:
            continue
        total = sum(kind.get(name) or 0 for kind in kinds)
        known = all(kind.get(name) is not None for kind in kinds)
        if total > counts[name] or (known and total < counts[name]):
            detail = _mismatch("kinds of control", name, total, counts[name])
            yield Problem(f"{at}/control_kinds", "invalid", detail)


def _mismatch(parts: str, name: str, total: int, count: int) -> str:
    return f"The {parts} add up to {total:,} {_EXAMPLES[name]}, but the counts have {count:,}."
