"""`evidence` says that a condition's counts came from those files. Editing them makes it untrue."""

from collections import Counter
from typing import Any

from records.domain.documents.context import Threshold
from records.domain.documents.document import Condition, Document, only
from records.domain.input.fields import UNDISCLOSED

# Leaving one of these out withholds a breakdown, but alters no count.
_BREAKDOWNS = ("paired", "token_lengths", "length_bands", "control_kinds")


def without_stale_evidence(before: Document, after: Document) -> Document:
    """`after`, less any evidence that it carries over from `before` beside other numbers."""
    earlier = {condition.get("key"): condition for condition in before.get("conditions", ())}
    rule_changed = _rule_changed(before.get("threshold", {}), after.get("threshold", {}))

    def checked(condition: Condition) -> Condition:
        tallied: Condition = earlier.get(condition.get("key"), {})
        if _digests(condition) != _digests(tallied):
            return condition
        if not rule_changed and not _recounted(tallied, condition):
            return condition
        return only(condition, [name for name in condition if name != "evidence"])

    if "conditions" not in after:
        return after
    return after | {"conditions": list(filter(None, map(checked, after["conditions"])))}


def _digests(condition: Condition) -> list[str | None]:
    return [file.get("sha256") for file in condition.get("evidence", ())]


def _rule_changed(before: Threshold, after: Threshold) -> bool:
    return any(
        before.get(name) not in (None, UNDISCLOSED, after.get(name))
        for name in ("operator", "value")
    )


def _recounted(before: Condition, after: Condition) -> bool:
    return _totals(before) != _totals(after) or any(
        _numbers(before.get(name)) != _numbers(after.get(name))
        for name in _BREAKDOWNS
        if name in after
    )


def _totals(condition: Condition) -> tuple[object, Counter[tuple[str, object]]]:
    """Unresolved examples are totalled, because their reasons may be reworded or merged."""
    left_out: Counter[tuple[str, object]] = Counter()
    for item in condition.get("unresolved", ()):
        left_out["unresolved", item.get("cohort")] += item.get("count", 0)
    for cohort, count in _numbers(condition.get("not_run", {})).items():
        left_out["not_run", cohort] += count
    return condition.get("counts"), left_out


def _numbers(part: Any) -> Any:
    if isinstance(part, list):
        return [_numbers(item) for item in part]
    return {name: value for name, value in (part or {}).items() if type(value) in (int, float)}
