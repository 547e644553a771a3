"""The arithmetic: rates, paired change and projection, from a document that can be calculated."""

from math import sqrt
from typing import Any

from records.domain.fields import Document

Result = dict[str, Any]

# The 97.5th percentile of the standard normal distribution.
Z = 1.959963984540054
PROJECTED_ITEMS = 100_000


def results(document: Document) -> list[Result]:
    independent = document.get("independent_trials", False)
    return [
        _result(condition, independent, document.get("prevalence"))
        for condition in document["conditions"]
    ]


def wilson(k: int, n: int) -> list[float]:
    """The two-sided 95% Wilson interval for `k` of `n`."""
    centre = (k + Z * Z / 2) / (n + Z * Z)
    reach = Z * sqrt(k * (n - k) / n + Z * Z / 4) / (n + Z * Z)
    # Rounding error would put these two ends just outside 0 to 1.
    return [0.0 if k == 0 else centre - reach, 1.0 if k == n else centre + reach]


def rate(k: int, n: int, *, independent: bool = False, unresolved: int = 0) -> Result:
    everyone = n + unresolved
    return {
        "numerator": k,
        "denominator": n,
        "value": k / n if n else None,
        "interval": wilson(k, n) if n and independent else None,
        "unresolved_range": [k / everyone, (k + unresolved) / everyone] if unresolved else None,
    }


def projection(result: Result, prevalence: float | None) -> Result | None:
    """What one condition's rates would give among 100,000 items at this prevalence."""
    detection, false_positive = result["detection_rate"], result["false_positive_rate"]
    if prevalence is None or detection["value"] is None or false_positive["value"] is None:
        return None

    def precision(detected: float, flagged: float) -> float:
        true, false = prevalence * detected, (1 - prevalence) * flagged
        return true / (true + false) if false else 1.0

    projected = {
        "true_positives": PROJECTED_ITEMS * prevalence * detection["value"],
        "false_positives": None,
        "precision": None,
        "precision_range": None,
    }
    # Seeing no false positives does not show a rate of zero, so none is projected.
    if false_positive["numerator"]:
        projected["false_positives"] = PROJECTED_ITEMS * (1 - prevalence) * false_positive["value"]
        projected["precision"] = precision(detection["value"], false_positive["value"])
    if detection["interval"] and false_positive["interval"]:
        (low, high), (fewest, most) = detection["interval"], false_positive["interval"]
        projected["precision_range"] = [precision(low, most), precision(high, fewest)]
    return projected


def unresolved_total(condition: dict[str, Any], cohort: str) -> int:
    return sum(
        item["count"] for item in condition.get("unresolved", ()) if item["cohort"] == cohort
    )


def paired_cohort(condition: dict[str, Any]) -> tuple[int, int]:
    """How many positives are paired, and how many of those were detected after."""
    paired, counts = condition["paired"], condition["counts"]
    size = paired.get("size", counts["tp"] + counts["fn"])
    return size, paired.get("detected_after", counts["tp"])


def _result(condition: dict[str, Any], independent: bool, prevalence: float | None) -> Result:
    tp, fn, fp, tn = (condition["counts"][name] for name in ("tp", "fn", "fp", "tn"))
    result = {
        "key": condition["key"],
        "detection_rate": rate(
            tp, tp + fn, independent=independent, unresolved=unresolved_total(condition, "positive")
        ),
        "false_positive_rate": rate(
            fp, fp + tn, independent=independent, unresolved=unresolved_total(condition, "control")
        ),
        "sample_precision": rate(tp, tp + fp),
        "paired": _paired(condition, independent) if "paired" in condition else None,
    }
    return result | {"projection": projection(result, prevalence)}


def _paired(condition: dict[str, Any], independent: bool) -> Result:
    paired = condition["paired"]
    size, after = paired_cohort(condition)
    before, both = paired["detected_before"], paired.get("detected_both")
    result: Result = {
        "rate_before": before / size,
        "rate_after": after / size,
        "change_points": 100 * (after - before) / size,
        "table": None,
        "retention": None,
        "change_interval_points": None,
    }
    if both is not None:
        lost, gained = before - both, after - both
        table = {"both": both, "lost": lost, "gained": gained, "neither": size - before - gained}
        result["table"] = table
        result["retention"] = rate(
            both, before, independent=independent, unresolved=paired.get("now_unresolved", 0)
        )
        if independent:
            result["change_interval_points"] = _change_interval(**table)
    return result


def _change_interval(*, both: int, lost: int, gained: int, neither: int) -> list[float]:
    """Newcombe's (1998) method 10 for a difference of paired proportions, in points."""
    size, before, after = both + lost + gained + neither, both + lost, both + gained
    association: float = both * neither - lost * gained
    if association > 0:
        association = max(association - size / 2, 0)
    margins = before * (size - before) * after * (size - after)
    correlation = association / sqrt(margins) if margins else 0

    def reach(one: float, other: float) -> float:
        return sqrt(max(one * one - 2 * correlation * one * other + other * other, 0))

    before_low, before_high = wilson(before, size)
    after_low, after_high = wilson(after, size)
    change = (after - before) / size
    low = change - reach(after / size - after_low, before_high - before / size)
    high = change + reach(after_high - after / size, before / size - before_low)
    return [100 * max(low, -1.0), 100 * min(high, 1.0)]
