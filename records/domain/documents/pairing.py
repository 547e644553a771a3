"""Whether some set of examples could give a pairing, and which of its numbers follow from the rest.

Any value may be absent, or None where it was refused. A rule that needs it then says nothing.
Only watermarked examples are paired, so the controls play no part.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from records.domain.problems import Problem

Condition = Mapping[str, Any]


def against_counts(condition: Condition, at: str) -> Iterator[Problem]:
    if not (paired := condition.get("paired")):
        return

    def outside(name: str, low: int, high: int | None, why: str) -> list[Problem]:
        value = paired.get(name)
        if value is None or high is None or low <= value <= high:
            return []
        detail = f"{why}, so this must be {_range(low, high)}."
        return [Problem(f"{at}/paired/{name}", "impossible_pairing", detail)]

    unscored = unresolved(condition, "positive")
    why = f"The condition lists {unscored or 0:,} unresolved watermarked examples"
    yield from outside("now_unresolved", 0, unscored, why)

    counts = condition.get("counts") or {}
    tp, fn = counts.get("tp"), counts.get("fn")
    if tp is None or fn is None:
        return
    if tp + fn == 0:
        detail = "No watermarked example got a yes or no, so none can be paired."
        yield Problem(f"{at}/paired", "impossible_pairing", detail)
        return
    if (size := _size(condition)) is None:
        return
    after = paired.get("detected_after") if "size" in paired else tp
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


def against_baseline(
    condition: Condition, at: str, by_key: Mapping[Any, Condition]
) -> Iterator[Problem]:
    """Each of the baseline's examples is scored again, unresolved or not run."""
    if not (key := _baseline_key(condition)):
        return
    if key not in by_key or _is_own_baseline(condition, by_key):
        detail = "Choose another condition of this evaluation, scored before it, as the baseline."
        yield Problem(f"{at}/paired/baseline", "invalid", detail)
    elif detail := _detections(by_key[key], condition) or _misses(by_key[key], condition):
        yield Problem(f"{at}/paired/detected_before", "impossible_pairing", detail)
    elif detail := _left_out(by_key[key], condition):
        yield Problem(f"{at}/not_run/positives", "impossible_pairing", detail)


def implied_by(baseline: Condition, condition: Condition) -> dict[str, int]:
    """Only what is certain. Either condition may be incomplete."""
    lost = condition.get("paired", {}).get("now_unresolved")
    items = filter(None, condition.get("unresolved", ()))
    if lost is None:
        # Which of the unresolved had been detected is something only the evaluator knows.
        if any(item.get("cohort") != "control" and item.get("count") != 0 for item in items):
            return {}
        lost = 0
    detected = baseline.get("counts", {}).get("tp")
    if detected is None or lost > detected or condition.get("not_run", {}).get("positives"):
        return {"now_unresolved": lost}
    return {"now_unresolved": lost, "detected_before": detected - lost}


def unresolved(condition: Condition, cohort: str) -> int | None:
    """How many of a cohort are unresolved, or None if that cannot be told yet."""
    items = condition.get("unresolved", [])
    if items is None or None in items:
        return None
    if any(None in (item.get("cohort"), item.get("count")) for item in items if item):
        return None
    return sum(int(item["count"]) for item in items if item and item["cohort"] == cohort)


def _detections(baseline: Condition, condition: Condition) -> str:
    paired = condition["paired"]
    detected, not_run = _count(baseline, "tp"), _not_run(condition)
    before, lost = paired.get("detected_before"), paired.get("now_unresolved", 0)
    if detected is None or before is None or lost is None:
        return ""
    fewest = 0 if not_run is None else max(detected - not_run, 0)
    if fewest <= before + lost <= detected:
        return ""
    possible = f"{detected:,}" if fewest == detected else f"between {fewest:,} and {detected:,}"
    advice = " If some were left out, count them as not run." if before + lost < fewest else ""
    return (
        f"The baseline detected {detected:,}. Those detected before and those now unresolved must "
        f"add up to {possible}, not {before + lost:,}.{advice}"
    )


def _misses(baseline: Condition, condition: Condition) -> str:
    missed, size = _count(baseline, "fn"), _size(condition)
    before = condition["paired"].get("detected_before")
    if missed is None or size is None or before is None or size - before <= missed:
        return ""
    return (
        f"If {before:,} of the {size:,} paired examples were detected before, {size - before:,} "
        f"were missed, but the baseline missed only {missed:,}. If some examples had no result in "
        "the baseline, give the number paired."
    )


def _left_out(baseline: Condition, condition: Condition) -> str:
    """What is wrong with the number not run, given where else the baseline's examples can be."""
    paired, not_run, size = condition["paired"], _not_run(condition), _size(condition)
    before, lost = paired.get("detected_before"), paired.get("now_unresolved", 0)
    scored_before, scored = _scored(baseline), _scored(condition)
    unscored_before, unscored = unresolved(baseline, "positive"), unresolved(condition, "positive")
    never_run = _not_run(baseline)
    if before is None or lost is None or size is None or not_run is None or never_run is None:
        return ""
    if scored_before is None or scored is None or unscored_before is None or unscored is None:
        return ""
    if not before <= size <= scored or lost > unscored:
        return ""  # `against_counts` has said so.
    # Detections that are neither paired nor now unresolved can only have been left out.
    detections = baseline["counts"]["tp"] - before - lost
    misses = baseline["counts"]["fn"] - (size - before)
    # Only an example with no result before can have one now without being paired.
    never_scored = max(unscored_before - (scored - size), 0)
    fewest = detections + max(misses + never_scored - (unscored - lost), 0)
    most = detections + misses + unscored_before + never_run
    if fewest <= not_run <= most:
        return ""
    return (
        f"Of the baseline's watermarked examples, {_range(fewest, most)} are neither scored nor "
        "unresolved here. Count those as not run, or check the pairing."
    )


def _is_own_baseline(condition: Condition, by_key: Mapping[Any, Condition]) -> bool:
    """Directly, or through the baseline's baseline."""
    seen = set()
    key = _baseline_key(condition)
    while key and key in by_key and key not in seen:
        seen.add(key)
        key = _baseline_key(by_key[key])
    return condition.get("key") in seen


def _baseline_key(condition: Condition) -> str | None:
    return (condition.get("paired") or {}).get("baseline")


def _count(condition: Condition, name: str) -> int | None:
    return (condition.get("counts") or {}).get(name)


def _scored(condition: Condition) -> int | None:
    tp, fn = _count(condition, "tp"), _count(condition, "fn")
    return None if tp is None or fn is None else tp + fn


def _size(condition: Condition) -> int | None:
    paired: dict[str, int | None] = condition["paired"]
    partial = "size" in paired or "detected_after" in paired
    return paired.get("size") if partial else _scored(condition)


def _not_run(condition: Condition) -> int | None:
    return (condition.get("not_run", {"positives": 0}) or {}).get("positives")


def _range(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"from {low:,} to {high:,}"
