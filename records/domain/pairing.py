"""The answers about a pairing that follow from its baseline, so that nobody works them out."""

from typing import Any

Condition = dict[str, Any]


def implied_by(baseline: Condition, condition: Condition) -> dict[str, int]:
    """Only what is certain. Either condition may be incomplete."""
    lost = condition.get("paired", {}).get("now_unresolved")
    unresolved = filter(None, condition.get("unresolved", ()))
    if lost is None:
        # Which of the unresolved had been detected is something only the evaluator knows.
        if any(item.get("cohort") != "control" and item.get("count") != 0 for item in unresolved):
            return {}
        lost = 0
    detected = baseline.get("counts", {}).get("tp")
    if detected is None or lost > detected or condition.get("not_run", {}).get("positives"):
        return {"now_unresolved": lost}
    return {"now_unresolved": lost, "detected_before": detected - lost}
