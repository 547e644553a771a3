"""What a reader must be told beside the numbers.

A message holds numbers and the register's own words, never the document's text, so a redaction
has nothing to find in it.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from records.domain.documents.completeness import missing_context
from records.domain.documents.document import Condition, Document
from records.domain.exports.formats import Caution
from records.domain.input.fields import UNDISCLOSED
from records.domain.method.metrics import unresolved_total
from records.domain.wording.formatting import percent
from records.domain.wording.labels import in_sentence, label
from records.domain.wording.sentences import controls_unedited

# The only caution that does not follow from the document, and so comes and goes within an edition.
SOURCE_CHANGED: Caution = {
    "code": "source_changed",
    "condition": None,
    "message": "A cited source has changed or become unavailable since this record was first "
    "published. An editor has not yet confirmed that the record still stands.",
}

# A code and its message.
Found = Iterator[tuple[str, str]]


def cautions(document: Document) -> list[Caution]:
    """Those about the whole evaluation first, then each condition's."""
    target = document.get("threshold", {}).get("target_false_positive_rate")
    found: list[tuple[str | None, Found]] = [(None, _about_evaluation(document))]
    found += [(each["key"], _about_condition(each, target)) for each in document["conditions"]]
    return [
        {"code": code, "condition": key, "message": message}
        for key, about in found
        for code, message in about
    ]


def _about_evaluation(document: Document) -> Found:
    if document["input_basis"] == "illustrative":
        yield "illustrative", "These counts are an invented scenario. They measure no watermark."
    if missing_context(document):
        yield (
            "context_incomplete",
            "Some of the test's context is missing. The rates cannot be interpreted without the "
            "generator, detector, threshold, texts and transformation.",
        )
    yield from _undisclosed(_undisclosed_paths(document, ""))
    if document.get("threshold", {}).get("chosen_on") == "test_set":
        yield (
            "threshold_from_test_set",
            "The threshold was chosen on the test set, so the rates may be better than new texts "
            "would give.",
        )


def _about_condition(condition: Condition, target: float | str | None) -> Found:
    yield from _undisclosed(_undisclosed_paths(condition, "conditions"))
    not_run = condition.get("not_run", {})
    if left_out := _examples(not_run.get("positives", 0), not_run.get("controls", 0)):
        yield "subset", f"This condition was run on a subset, which leaves out {left_out}."
    fp, tn = condition["counts"]["fp"], condition["counts"]["tn"]
    if fp == 0 and tn:
        yield (
            "no_false_positives",
            f"No false positives were seen in {_examples(0, tn)}. That does not show a "
            "false-positive rate of zero, or that every detection is right.",
        )
    unresolved = unresolved_total(condition, "positive"), unresolved_total(condition, "control")
    if any(unresolved):
        yield (
            "unresolved_examples",
            f"The rates leave out {_examples(*unresolved)} that got no yes or no from the "
            "detector.",
        )
    if controls_unedited(condition):
        yield (
            "controls_not_transformed",
            "The controls were scored without this transformation, so the false-positive rate "
            "does not show its effect.",
        )
    if isinstance(target, int | float) and fp and fp / (fp + tn) > target:
        yield (
            "above_target_false_positive_rate",
            f"In this sample the false-positive rate was {percent(fp / (fp + tn))} ({fp:,} of "
            f"{fp + tn:,}), above the threshold's target of {100 * target:g}%. Chance alone can "
            "produce that.",
        )


def _undisclosed(paths: Iterable[str]) -> Found:
    # Sorted, because a stored document has its fields in another order than a fresh one.
    if names := sorted({in_sentence(label(path)) for path in paths}):
        yield "context_undisclosed", f"Undisclosed: {'; '.join(names)}."


def _undisclosed_paths(group: Mapping[str, Any], path: str) -> Iterator[str]:
    for name, value in group.items():
        if value == UNDISCLOSED and name not in ("key", "baseline", "summary", "supersedes"):
            yield f"{path}/{name}"
        elif isinstance(value, dict):
            yield from _undisclosed_paths(value, f"{path}/{name}")
        elif name == "unresolved":
            for item in value:
                yield from _undisclosed_paths(item, f"{path}/{name}")


def _examples(positives: int, controls: int) -> str:
    cohorts = ((positives, "watermarked example"), (controls, "control"))
    return " and ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for n, noun in cohorts if n)
