"""What the evaluator should look at before trusting a tally. A note never changes a count."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

from records.tally.cohorts import Cohort
from records.tally.examples import COHORTS, POSITIVE, Outcome
from records.tally.mapping import Mapping

Note = tuple[str, str]


def on_files(left_out: Counter[str]) -> list[dict[str, str | None]]:
    return [
        {
            "code": "rows_left_out",
            "condition": None,
            "message": f"In {name}, {_count(count, 'row')} not counted, because the mapping keeps "
            "only some values. Check that no condition or label is missing from it.",
        }
        for name, count in left_out.items()
        if count
    ]


def on_scores(positives: Cohort, controls: Cohort, mapping: Mapping, *, reused: bool) -> list[Note]:
    notes = []
    if ties := positives.group.ties + controls.group.ties:
        counted = "detected" if "=" in mapping.operator else "not detected"
        message = (
            f"{_count(ties, 'score')} exactly on the threshold. "
            f"With '{mapping.operator}', that counts as {counted}."
        )
        notes.append(("ties_at_threshold", message))
    if _looks_reversed(positives, controls):
        message = (
            f"{controls.detected:,} of {controls.resolved:,} controls are detected, against "
            f"{positives.detected:,} of {positives.resolved:,} positives. "
            "Check the operator, and which labels are positive."
        )
        notes.append(("direction_looks_reversed", message))
    # Two lots of verdicts that are all "no" are alike without any mistake.
    varied = mapping.operator != "verdict" or (positives.detected and not reused)
    if positives.resolved and varied and positives.group.fingerprint == controls.group.fingerprint:
        message = (
            "The positives and the controls have exactly the same scores. "
            "Check that they are not the same column or file."
        )
        notes.append(("cohorts_identical", message))
    return notes


def on_baseline(cohorts: Sequence[Cohort]) -> list[Note]:
    return [
        ("unmatched_examples", f"{_count(count, word)} blank in the baseline, and so left out.")
        for word, cohort in zip(COHORTS, cohorts, strict=True)
        if (count := cohort.outcomes[Outcome.NOT_RUN])
    ]


def on_pairing(
    cohorts: Sequence[Cohort], steps: Sequence[Counter[tuple[int, int]] | None], *, paired: bool
) -> list[Note]:
    messages = []
    for word, cohort, step in zip(COHORTS, cohorts, steps, strict=False):
        if step is not None:
            matched = sum(count for (_, now), count in step.items() if now != Outcome.NOT_RUN)
            if extra := len(cohort.frame) - matched:
                messages.append(
                    f"{_count(extra, word)} not in the baseline, and so counted but not paired. "
                    "Check that the ids are written the same way."
                )
    if steps[POSITIVE] is not None and not paired:
        messages.append(
            "No positive has a result both here and in the baseline, so none is paired."
        )
    return [("unmatched_examples", message) for message in messages]


def _looks_reversed(positives: Cohort, controls: Cohort) -> bool:
    """Whether controls are detected more than positives, mostly or by more than chance gives."""
    if not positives.resolved or not controls.resolved:
        return False
    false_rate = controls.detected / controls.resolved
    gap = false_rate - positives.detected / positives.resolved
    pooled = (positives.detected + controls.detected) / (positives.resolved + controls.resolved)
    error = sqrt(pooled * (1 - pooled) * (1 / positives.resolved + 1 / controls.resolved))
    return gap > 0 and (false_rate > 0.5 or gap > 2 * error)


def _count(count: int, noun: str) -> str:
    return f"1 {noun} is" if count == 1 else f"{count:,} {noun}s are"
