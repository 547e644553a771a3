"""The arithmetic: rates, paired change and projection, from a document that can be calculated."""

from records.domain.documents.counts import COUNTS
from records.domain.documents.document import Condition, Document
from records.domain.exports.formats import PairedResult, PairedTable, Projection, Rate, Result
from records.domain.method.intervals import change_interval, wilson

PROJECTED_ITEMS = 100_000


def results(document: Document) -> list[Result]:
    independent = document.get("independent_trials", False)
    return [
        _result(condition, independent, document.get("prevalence"))
        for condition in document["conditions"]
    ]


def rate(k: int, n: int, *, independent: bool = False, unresolved: int = 0) -> Rate:
    everyone = n + unresolved
    return {
        "numerator": k,
        "denominator": n,
        "value": k / n if n else None,
        "interval": wilson(k, n) if n and independent else None,
        "unresolved_range": [k / everyone, (k + unresolved) / everyone] if unresolved else None,
    }


def projection(result: Result, prevalence: float | None) -> Projection | None:
    """What one condition's rates would give among 100,000 items at this prevalence."""
    detection, false_positive = result["detection_rate"], result["false_positive_rate"]
    if prevalence is None or detection["value"] is None or false_positive["value"] is None:
        return None

    def precision(detected: float, flagged: float) -> float:
        true, false = prevalence * detected, (1 - prevalence) * flagged
        return true / (true + false) if false else 1.0

    projected: Projection = {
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


def unresolved_total(condition: Condition, cohort: str) -> int:
    return sum(
        item["count"] for item in condition.get("unresolved", ()) if item["cohort"] == cohort
    )


def paired_cohort(condition: Condition) -> tuple[int, int]:
    """How many positives are paired, and how many of those were detected after."""
    paired, counts = condition["paired"], condition["counts"]
    size = paired.get("size", counts["tp"] + counts["fn"])
    return size, paired.get("detected_after", counts["tp"])


def _result(condition: Condition, independent: bool, prevalence: float | None) -> Result:
    tp, fn, fp, tn = (condition["counts"][name] for name in COUNTS)
    result: Result = {
        "key": condition["key"],
        "detection_rate": rate(
            tp, tp + fn, independent=independent, unresolved=unresolved_total(condition, "positive")
        ),
        "false_positive_rate": rate(
            fp, fp + tn, independent=independent, unresolved=unresolved_total(condition, "control")
        ),
        "sample_precision": rate(tp, tp + fp),
        "paired": _paired(condition, independent) if "paired" in condition else None,
        "projection": None,
    }
    return result | {"projection": projection(result, prevalence)}


def _paired(condition: Condition, independent: bool) -> PairedResult:
    paired = condition["paired"]
    size, after = paired_cohort(condition)
    before, both = paired["detected_before"], paired.get("detected_both")
    result: PairedResult = {
        "rate_before": before / size,
        "rate_after": after / size,
        "change_points": 100 * (after - before) / size,
        "table": None,
        "retention": None,
        "change_interval_points": None,
    }
    if both is not None:
        lost, gained = before - both, after - both
        table = PairedTable(both=both, lost=lost, gained=gained, neither=size - before - gained)
        result["table"] = table
        result["retention"] = rate(
            both, before, independent=independent, unresolved=paired.get("now_unresolved", 0)
        )
        if independent:
            result["change_interval_points"] = change_interval(**table)
    return result
