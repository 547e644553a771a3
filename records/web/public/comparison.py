"""Two documents side by side, in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from records.domain.documents import bases, diff
from records.domain.documents.document import Condition, Document
from records.domain.documents.validation import Need, missing
from records.domain.exports.formats import Change, Result
from records.domain.method import metrics
from records.domain.wording import labels, sentences
from records.domain.wording.formatting import count, percent, points


@dataclass(frozen=True, slots=True)
class Difference:
    subject: str
    before: str | None
    after: str | None


def fields(changes: list[Change], document: Document) -> list[Difference]:
    """`document` is the newer of the two that were compared."""
    return [
        Difference(
            labels.describe_change(change, document),
            *(
                None if value is None else labels.show(change["pointer"], value)
                for value in (change["before"], change["after"])
            ),
        )
        for change in changes
    ]


def rates(
    before: Document,
    after: Document,
    results_before: list[Result] | None = None,
    results_after: list[Result] | None = None,
) -> list[Difference] | None:
    """None where either is a draft that cannot be calculated yet."""
    if not bases.is_counted(after):
        return []
    earlier, later = _outcomes(before, results_before), _outcomes(after, results_after)
    if not earlier or not later:
        return None
    moved = diff.moved_rates(
        *([result for _, result in side.values()] for side in (earlier, later))
    )
    return [
        Difference(
            f"{sentences.name_of(later[each['condition']][0])}: "
            + labels.in_sentence(each["label"]),
            _shown(each["rate"], each["before"], *earlier[each["condition"]]),
            _shown(each["rate"], each["after"], *later[each["condition"]]),
        )
        for each in moved
    ]


def _outcomes(
    document: Document, results: list[Result] | None
) -> dict[str, tuple[Condition, Result]]:
    """Each condition and its result, by key."""
    if results is None and missing(document, need=Need.CALCULATE):
        return {}
    pairs = zip(document["conditions"], results or metrics.results(document), strict=True)
    return {condition["key"]: (condition, result) for condition, result in pairs}


def _shown(name: str, value: float | None, condition: Condition, result: Result) -> str:
    holder: Mapping[str, Any] = (result["paired"] or {}) if name == "retention" else result
    rate = holder.get(name)
    notes = [sentences.fraction(rate)] if rate else []
    if name == "retention" and (unscored := condition.get("paired", {}).get("now_unresolved")):
        notes.append(f"{count(unscored)} more could no longer be scored")
    if name == "sample_precision" and value == 1:
        notes.append("no false positive was seen, but some may occur")
    if reason := sentences.subset_reason(condition):
        notes.append(f"subset: {reason}")
    shown = points(value) if name == "change_points" else percent(value)
    return f"{shown} ({'; '.join(notes)})" if notes else shown
