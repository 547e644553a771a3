"""An export's results and context, arranged for reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from records.domain.documents import bases
from records.domain.documents.counts import Unresolved
from records.domain.documents.document import (
    CONTEXT_GROUPS,
    DESCRIPTION,
    FIELDS,
    Condition,
    Document,
)
from records.domain.exports.formats import Export, PairedResult, Projection, Rate, Result
from records.domain.method import metrics
from records.domain.wording import labels, sentences
from records.domain.wording.findings import findings
from records.domain.wording.formatting import count, expected, percent, points, signed

_ABOUT_TEST = (
    "input_basis",
    "claimed_by",
    "claimed_on",
    "due_on",
    "tested_on",
    "tested_by",
    "counted_by",
    "relationship",
    "independent_trials",
)

Row = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Figure:
    """A number, with the counts and ranges that must stand beside it."""

    label: str
    value: str
    notes: list[str]


@dataclass(frozen=True, slots=True)
class Reading:
    condition: Condition
    name: str
    short: str
    full: str
    figures: list[Figure]
    details: list[Row]


def baseline_first(export: Export) -> list[tuple[Condition, Result]]:
    """Each condition with its result. Apart from baselines, they keep the evaluator's order."""
    conditions = export["document"]["conditions"]
    baselines = {each.get("paired", {}).get("baseline") for each in conditions}
    return sorted(
        zip(conditions, export["results"], strict=True),
        key=lambda pair: pair[0]["key"] not in baselines and pair[0].get("kind") != "none",
    )


def readings(export: Export) -> list[Reading]:
    document = export["document"]
    names = {each["key"]: sentences.name_of(each) for each in document["conditions"]}
    said = {each["key"]: each for each in findings(export)}
    return [
        Reading(
            condition=condition,
            name=names[condition["key"]],
            short=said[condition["key"]]["short"],
            full=said[condition["key"]]["full"],
            figures=list(_figures(condition, result, document.get("prevalence"))),
            details=list(_details(condition, names)),
        )
        for condition, result in baseline_first(export)
    ]


def context(document: Document) -> list[tuple[str, list[Row]]]:
    """The context table: each group's name, and what the document says in it."""
    groups = [
        (
            "The test" if bases.is_counted(document) else "The record",
            [_row(name, document.get(name)) for name in _ABOUT_TEST if name in document],
        )
    ]
    for group in CONTEXT_GROUPS:
        values: Any = document.get(group, {})
        paths = [field.path for field in FIELDS[group].parts]
        stated = [(path, values.get(path.partition("/")[2])) for path in paths]
        groups.append(
            (labels.label(group), [_row(*each) for each in stated if each[1] is not None])
        )
    return [(name, rows) for name, rows in groups if rows]


def ranges(rate: Rate) -> Iterator[str]:
    """The ranges that must stand beside a rate."""
    if rate["interval"]:
        yield f"95% interval {sentences.span(rate['interval'])}"
    if rate["unresolved_range"]:
        yield f"{sentences.span(rate['unresolved_range'])} counting those with no result"


def _row(path: str, value: object) -> Row:
    shown = labels.show(path, value)
    if path in ("claimed_on", "due_on", "tested_on"):
        shown = sentences.date_in_words(shown)
    elif path == "threshold/target_false_positive_rate" and isinstance(value, int | float):
        shown = sentences.prevalence_in_words(value)
    elif path == "threshold/chosen_on" and value == "fixed_in_advance":
        shown += ", the evaluator says"
    return labels.label(path), shown


def _details(condition: Condition, names: dict[str, str]) -> Iterator[Row]:
    """What is known about a condition beyond its rates."""
    for name in DESCRIPTION:
        if name in condition:
            yield _row(f"conditions/{name}", condition.get(name))
    if baseline := condition.get("paired", {}).get("baseline"):
        yield labels.label("conditions/paired/baseline"), names[baseline]
    # One row for each list, which can have 100 items in each of 200 conditions.
    for cohort in ("positive", "control"):
        if items := [each for each in condition.get("unresolved", ()) if each["cohort"] == cohort]:
            name = labels.show("conditions/unresolved/cohort", cohort).lower()
            lines = (f"{count(each['count'])} ({reason(each)})" for each in items)
            yield f"Unresolved {name}", "\n".join(lines)
    if kinds := condition.get("control_kinds"):
        lines = (
            f"{count(each['fp'])} of {count(each['fp'] + each['tn'])} flagged: {each['name']}"
            for each in kinds
        )
        yield labels.label("conditions/control_kinds/name"), "\n".join(lines)
    for each in condition.get("evidence", ()):
        yield "Tallied from", f"{count(each['rows'])} rows of {each['name']}"
        yield _row("conditions/evidence/sha256", each["sha256"])
        if "url" in each:
            yield _row("conditions/evidence/url", each["url"])


def reason(unresolved: Unresolved) -> str:
    return str(unresolved.get("reason", "not given"))


def _figures(condition: Condition, result: Result, prevalence: float | None) -> Iterator[Figure]:
    yield _rate("Detection rate", result["detection_rate"], "watermarked texts detected")
    yield _rate("False-positive rate", result["false_positive_rate"], "controls wrongly flagged")
    precision = _rate("Precision in this sample", result["sample_precision"], "detections right")
    if result["sample_precision"]["value"] == 1:
        precision.notes.append("No false positive was seen, but some may occur")
    yield precision
    if paired := result["paired"]:
        yield from _before_and_after(condition, paired)
    projected = result["projection"]
    if prevalence and projected and projected["precision"] is not None:
        yield _projection(projected, prevalence)


def _rate(label: str, rate: Rate, of_what: str) -> Figure:
    notes = [f"{sentences.fraction(rate)} {of_what}", *ranges(rate)]
    return Figure(label, percent(rate["value"]), notes)


def _before_and_after(condition: Condition, paired: PairedResult) -> list[Figure]:
    figures = [_change(condition, paired)]
    if paired["retention"]:
        figures.append(_retention(condition, paired["retention"]))
    if covered := sentences.partly_paired(condition):
        for figure in figures:
            figure.notes.append(f"Covers {covered}")
    return figures


def _change(condition: Condition, paired: PairedResult) -> Figure:
    size, after = metrics.paired_cohort(condition)
    before = f"{count(condition['paired']['detected_before'])} ({percent(paired['rate_before'])})"
    notes = [f"From {before} to {count(after)} ({percent(paired['rate_after'])}) of {count(size)}"]
    if ends := paired["change_interval_points"]:
        notes.append(f"95% interval {signed(ends[0])} to {points(ends[1])}")
    return Figure("Change in detection", points(paired["change_points"]), notes)


def _retention(condition: Condition, retention: Rate) -> Figure:
    figure = _rate("Retention", retention, "earlier detections kept")
    if unscored := condition["paired"].get("now_unresolved"):
        figure.notes.insert(1, f"{count(unscored)} more could no longer be scored")
    return figure


def _projection(projected: Projection, prevalence: float) -> Figure:
    true, false = expected(projected["true_positives"]), expected(projected["false_positives"])
    share = sentences.prevalence_in_words(prevalence)
    notes = [
        f"If {share} of 100,000 texts were watermarked: {true} detections right, {false} wrong"
    ]
    if ends := projected["precision_range"]:
        notes.append(f"Range {sentences.span(ends)}, not a 95% interval")
    return Figure("Hypothetical precision", percent(projected["precision"]), notes)
