"""The table that a record leads with, and the cautions that its rows refer to."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from records.domain.documents import pairing
from records.domain.documents.document import Condition
from records.domain.exports.formats import Export, PairedResult, Rate
from records.domain.method.metrics import unresolved_total
from records.domain.wording import sentences
from records.domain.wording.formatting import count, percent
from records.web.charts import rates
from records.web.charts.chart import Key
from records.web.public import presenters, selection

# An export's message has one condition's numbers in it. These can stand for several conditions.
_SHARED_WORDING = {
    "no_false_positives": "No false positives were seen. That does not show a false-positive rate "
    "of zero, or that every detection is right.",
    "subset": "Only a subset of the texts was run.",
    "unresolved_examples": "The rates leave out texts that got no yes or no from the detector.",
    "above_target_false_positive_rate": "The false-positive rate in this sample was above the "
    "threshold’s target. Chance alone can produce that.",
}
_AGAINST_BASELINE = "The paired numbers do not agree with the baseline’s counts."


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    name: str
    cautions: list[int]
    # Empty where there is nothing to say, which is not the same as a count of zero.
    detected: str
    flagged: str
    kept: str
    no_result: str


@dataclass(frozen=True, slots=True)
class Caution:
    message: str
    # Each condition's name, and anything particular to it.
    covers: list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[Row]
    cautions: list[Caution]
    flagged_scale: str
    legend: list[Key]
    has_kept: bool
    has_no_result: bool


def table(export: Export) -> Table:
    outcomes = presenters.baseline_first(export)
    top = rates.flagged_scale(export)
    numbers: dict[str, int] = {}
    cautions: list[Caution] = []
    found = _cautions_by_condition(export)
    rows = []
    for condition, result in outcomes:
        name, own = sentences.name_of(condition), found[condition["key"]]
        for message, particulars in own:
            if message not in numbers:
                cautions.append(Caution(message, []))
                numbers[message] = len(cautions)
            cautions[numbers[message] - 1].covers.append((name, particulars))
        detected, flagged = result["detection_rate"], result["false_positive_rate"]
        rows.append(
            Row(
                key=condition["key"],
                name=name,
                cautions=sorted(numbers[message] for message, _ in own),
                detected=_cell(detected, mark=rates.mark(detected, "accent")),
                flagged=_cell(flagged, mark=rates.mark(flagged, "contrast", top)),
                kept=_kept(condition, result["paired"]),
                no_result=_no_result(condition),
            )
        )
    return Table(
        rows=rows,
        cautions=cautions,
        flagged_scale=f"{100 * top:g}%",
        legend=rates.range_keys(export),
        has_kept=any(row.kept for row in rows),
        has_no_result=any(row.no_result for row in rows),
    )


def _cautions_by_condition(export: Export) -> dict[str, list[tuple[str, str]]]:
    by_key = {each["key"]: each for each in selection.whole(export)["conditions"]}
    found: dict[str, list[tuple[str, str]]] = {key: [] for key in by_key}
    for caution in export["cautions"]:
        if (key := caution["condition"]) and key in by_key:
            message = _SHARED_WORDING.get(caution["code"], caution["message"])
            found[key].append((message, _particulars(caution["code"], by_key[key], export)))
    for key, condition in by_key.items():
        # Only an edition from before the rule can break it, and its export cannot be rewritten.
        if any(pairing.against_baseline(condition, "", by_key)):
            found[key].append((_AGAINST_BASELINE, ""))
    return found


def _particulars(code: str, condition: Condition, export: Export) -> str:
    """A caution never quotes the document, so the evaluator's reasons are added here."""
    if code == "subset":
        not_run = condition["not_run"]
        sizes = ((not_run["positives"], "watermarked text"), (not_run["controls"], "control"))
        left_out = " and ".join(sentences.some(size, noun) for size, noun in sizes if size)
        return f"{left_out} left out: {sentences.subset_reason(condition)}"
    if code == "unresolved_examples":
        items = (each for each in condition["unresolved"] if each["count"])
        reasons = dict.fromkeys(presenters.reason(each).rstrip(".") for each in items)
        return "; ".join(reasons)
    if code == "above_target_false_positive_rate":
        target = export["document"]["threshold"]["target_false_positive_rate"]
        return f"target {sentences.prevalence_in_words(float(target))}"
    return ""


def _cell(rate: Rate, *notes: str, mark: str = "") -> SafeString:
    return format_html(
        '<b>{}</b> <span class="share">{}</span>{}{}',
        sentences.fraction(rate),
        percent(rate["value"]),
        mark,
        _small_print(*notes, *presenters.ranges(rate)),
    )


def _kept(condition: Condition, paired: PairedResult | None) -> str:
    if not paired:
        return ""
    notes = list(_pairing_notes(condition))
    if paired["retention"]:
        return _cell(paired["retention"], *notes)
    before = f"{count(condition['paired']['detected_before'])} detected before"
    return format_html("Not known{}", _small_print(before, *notes))


def _pairing_notes(condition: Condition) -> Iterator[str]:
    if unscored := condition["paired"].get("now_unresolved"):
        yield f"{count(unscored)} more could no longer be scored"
    if covered := sentences.partly_paired(condition):
        yield f"Covers {covered}"


def _no_result(condition: Condition) -> str:
    positives, controls = (unresolved_total(condition, each) for each in ("positive", "control"))
    if not positives and not controls:
        return ""
    return format_html("{} watermarked, {}", count(positives), sentences.some(controls, "control"))


def _small_print(*lines: str) -> SafeString:
    return format_html_join("", "<small>{}</small>", ((line,) for line in lines))
