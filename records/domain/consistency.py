"""How a document's fields must agree with each other.

Any value may be absent, or None where it was refused. A rule that needs it then says nothing.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from records.domain.document import COHORT_COUNTS, COUNTS, QUARTILES, entries
from records.domain.fields import Document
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
    conditions = entries(document, "conditions")
    by_key = {condition.get("key"): condition for _, condition in reversed(conditions)}
    for index, condition in conditions:
        at = f"/conditions/{index}"
        if condition.get("key") and by_key[condition["key"]] is not condition:
            yield Problem(f"{at}/key", "invalid", "An earlier condition has this key. Use another.")
        for rule in (_cohorts, _pairing, _quartiles, _bands, _control_kinds):
            yield from rule(condition, at)
        yield from _baseline(condition, at, by_key)


def _cohorts(condition: Condition, at: str) -> Iterator[Problem]:
    counts = condition.get("counts") or {}
    for cohort, (yes, no) in COHORT_COUNTS.items():
        if counts.get(yes) == counts.get(no) == _unresolved(condition, cohort) == 0:
            examples = "watermarked example" if cohort == "positive" else "control"
            detail = f"A test needs at least one {examples}, in the counts or as unresolved."
            yield Problem(f"{at}/counts", "empty_cohort", detail)


def _pairing(condition: Condition, at: str) -> Iterator[Problem]:
    if not (paired := condition.get("paired")):
        return

    def outside(name: str, low: int, high: int | None, why: str) -> list[Problem]:
        value = paired.get(name)
        if value is None or high is None or low <= value <= high:
            return []
        possible = f"{low:,}" if low == high else f"from {low:,} to {high:,}"
        detail = f"{why}, so this must be {possible}."
        return [Problem(f"{at}/paired/{name}", "impossible_pairing", detail)]

    unresolved = _unresolved(condition, "positive")
    why = f"The condition lists {unresolved or 0:,} unresolved watermarked examples"
    yield from outside("now_unresolved", 0, unresolved, why)

    counts = condition.get("counts") or {}
    tp, fn = counts.get("tp"), counts.get("fn")
    if tp is None or fn is None:
        return
    if tp + fn == 0:
        detail = "No watermarked example got a yes or no, so none can be paired."
        yield Problem(f"{at}/paired", "impossible_pairing", detail)
        return
    partial = "size" in paired or "detected_after" in paired
    size, after = (paired.get("size"), paired.get("detected_after")) if partial else (tp + fn, tp)
    if size is None:
        return
    if problems := outside("size", 1, tp + fn, f"{tp + fn:,} watermarked examples got a result"):
        yield from problems
        return
    why = f"{size:,} examples are paired"
    problems = outside("detected_before", 0, size, why)
    why += f", out of {tp:,} detected and {fn:,} missed"
    problems += outside("detected_after", max(0, size - fn), min(size, tp), why)
    yield from problems
    before = paired.get("detected_before")
    if not problems and before is not None and after is not None:
        why = f"Of {size:,} examples, {before:,} were detected before and {after:,} after"
        yield from outside("detected_both", max(0, before + after - size), min(before, after), why)


def _baseline(
    condition: Condition, at: str, by_key: dict[str | None, Condition]
) -> Iterator[Problem]:
    paired = condition.get("paired") or {}
    if not (key := paired.get("baseline")):
        return
    if key == condition.get("key") or key not in by_key:
        detail = "Choose another condition of this evaluation as the baseline."
        yield Problem(f"{at}/paired/baseline", "invalid", detail)
        return
    detected = (by_key[key].get("counts") or {}).get("tp")
    before, lost = paired.get("detected_before"), paired.get("now_unresolved", 0)
    if detected is None or before is None or lost is None:
        return
    not_run = condition.get("not_run", {"positives": 0})
    whole = not_run is not None and not_run.get("positives") == 0
    if before + lost > detected or (whole and before + lost < detected):
        detail = (
            f"The baseline detected {detected:,}. Those detected before and those now unresolved "
            f"must add up to {'' if whole else 'at most '}{detected:,}, not {before + lost:,}."
        )
        if before + lost < detected:
            detail += " If some examples were left out, count them as not run."
        yield Problem(f"{at}/paired/detected_before", "impossible_pairing", detail)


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
    if not (kinds := _listed(condition, "control_kinds")):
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


def _listed(condition: Condition, name: str) -> list[dict[str, Any]] | None:
    """A list's items, or None if any of them was refused."""
    items = condition.get(name, [])
    return None if items is None or None in items else [item for item in items if item]


def _unresolved(condition: Condition, cohort: str) -> int | None:
    """How many of a cohort are unresolved, or None if that cannot be told yet."""
    items = _listed(condition, "unresolved")
    if items is None or any(None in (item.get("cohort"), item.get("count")) for item in items):
        return None
    return sum(int(item["count"]) for item in items if item["cohort"] == cohort)
