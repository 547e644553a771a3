"""What the evaluator should look at before trusting a tally. A note never changes a count."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from records.tally.cohorts import Cohort, matched
from records.tally.examples import Examples, Outcome
from records.tally.feedback import Doubt
from records.tally.mapping import Mapping, TruthColumn
from records.tally.readers.source import Source
from records.tally.threshold import Threshold
from records.tally.truth import COHORTS, POSITIVE

Note = tuple[str, str]

_ROWS_LISTED = 10
_ENDING_BYTES, _ENDING_LINES = 2**16, 10


def on_files(examples: Examples) -> Iterator[Note]:
    for name, count in examples.left_out.items():
        if count:
            message = (
                f"In {name}, {_count(count, 'row')} not counted, because the mapping keeps only "
                "some values. Check that no condition or label is missing from it."
            )
            yield "rows_left_out", message
    skipped: dict[str, set[int]] = {}
    for index, source in examples.sources.items():
        skipped.setdefault(source.name, set()).update(examples.mapping.series[index].skip_rows)
    for name, rows in skipped.items():
        if rows:
            numbers = ", ".join(map(str, sorted(rows)[:_ROWS_LISTED]))
            more = " and others" if len(rows) > _ROWS_LISTED else ""
            message = f"In {name}, {_count(len(rows), 'row')} skipped by number: {numbers}{more}."
            yield "rows_left_out", message


def on_encoding(examples: Examples) -> Iterator[Note]:
    """Code pages cannot be told apart in a table of numbers, but they only matter to names."""
    reasons = (reason for group in examples.groups.values() for reason in group.reasons)
    names = [
        name for name in (*examples.conditions, *examples.kinds, *reasons) if not name.isascii()
    ]
    for source in {source.name: source for source in examples.sources.values()}.values():
        if names and source.assumed_encoding:
            message = (
                f"{source.name} is not Unicode, and was read as {source.assumed_encoding}. "
                f"If '{names[0]}' or another name is garbled, give the file's encoding."
            )
            yield "encoding_assumed", message


def on_endings(sources: Iterable[Source]) -> Iterator[Note]:
    """A table that was cut inside its last score is still well formed."""
    for source in sources:
        with source.path.open("rb") as file:
            file.seek(max(0, source.path.stat().st_size - _ENDING_BYTES))
            lines = file.read().split(b"\n")[1:][-_ENDING_LINES:]
        endings = [re.search(rb"(?:^|[,;\t| ])-?(\d[\d.]*)\r?$", line) for line in lines]
        *above, last = [len(each[1]) for each in endings if each] or [0]
        if len(above) >= _ENDING_LINES // 2 and endings[-1] and last < min(above):
            message = (
                f"{source.name} ends without a line break, in a number that is shorter than those "
                "above it. Check that the file was not cut short."
            )
            yield "file_may_be_cut", message


def on_lists(sources: Iterable[Source]) -> Iterator[Note]:
    """Nothing in a file shows whether such a list is of texts or of one text's parts."""
    for source in sources:
        for column, rows in source.lists_read.items():
            if rows > 1:
                message = (
                    f"In {source.name}, {rows:,} rows each have a list in '{column}', and every "
                    "item was counted as an example. Check that each item is a whole text."
                )
                yield "lists_read_as_rows", message


def on_last_row(doubt: Doubt) -> Note:
    advice = "It is counted as an example, so skip it if it is a summary."
    return "last_row_may_be_summary", f"{doubt.file}, row {doubt.row}: {doubt.why} {advice}"


def truths_like_verdicts(examples: Examples, threshold: Threshold) -> list[TruthColumn]:
    """The truth columns that say just what the threshold says, in every row."""
    agreeing: dict[tuple[str, str], TruthColumn | None] = {}
    for number, group in examples.groups.items():
        for index, parts in group.parts.items():
            truth = examples.mapping.series[index].truth
            if isinstance(truth, TruthColumn):
                key = truth.file or examples.sources[index].name, truth.column
                is_positive = number % 2 == POSITIVE
                wrong = ((threshold.detects(p["score"]) != is_positive).any() for p in parts)
                if agreeing.setdefault(key, truth) and any(wrong):
                    agreeing[key] = None
    return list({truth.column: truth for truth in agreeing.values() if truth}.values())


def on_truth(truth: TruthColumn) -> Note:
    message = (
        f"The truth in '{truth.column}' equals the threshold's own result in every row. Check "
        "that it records how each text was made, and is not the detector's verdict."
    )
    return "truth_equals_result", message


def on_scores(positives: Cohort, controls: Cohort, mapping: Mapping, *, reused: bool) -> list[Note]:
    notes = []
    ties = positives.ties + controls.ties
    # A rate makes one control's own score the threshold.
    if ties > (mapping.false_positive_rate is not None):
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
    if positives.resolved and varied and positives.group.has_scores_of(controls.group):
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
        if step is not None and (extra := len(cohort.frame) - matched(step)):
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
