"""How often a detection would be right, as watermarked texts become rarer."""

from collections.abc import Mapping
from math import log10
from typing import Any

from records.domain.documents.document import Condition
from records.domain.exports.formats import Export, Result
from records.domain.exports.shown import as_shown
from records.domain.method import metrics
from records.domain.wording.formatting import expected, percent
from records.domain.wording.sentences import name_of, prevalence_in_words, span
from records.web.charts.canvas import Canvas
from records.web.charts.chart import (
    Cell,
    Chart,
    Key,
    name_cell,
    outcomes,
    rate_cell,
    rate_label,
    small_print,
)

HEIGHT = 120
STEPS = 40
NO_FALSE_POSITIVES = "No false positives were seen, which does not show a rate of zero"


def chart(export: Export) -> Chart:
    """`tried_prevalence` is a reader's own, which a page adds in place of the evaluator's."""
    chosen = as_shown(export).get("tried_prevalence") or export["document"].get("prevalence")
    is_readers_own = chosen != export["document"].get("prevalence")
    shown = [
        # The record's own projection is published, so only a reader's is worked out here.
        (
            each,
            result | {"projection": metrics.projection(result, chosen)}
            if is_readers_own
            else result,
        )
        for each, result in outcomes(export)
    ]
    drawn = [(condition, result) for condition, result in shown if _has_curve(result)]
    legend = [Key("Hypothetical precision", "line", "accent")]
    legend.append(Key("This sample’s own mix", "dot", "ink", hollow=True))
    columns = ["Condition", "Precision in the sample"]
    if chosen:
        legend.append(Key(f"At a hypothetical {prevalence_in_words(chosen)}", "dot", "contrast"))
        columns += [f"Hypothetical precision at {prevalence_in_words(chosen)}"]
        columns += [f"{kind} detections in 100,000 texts" for kind in ("True", "False")]
    if export["document"].get("independent_trials"):
        legend.append(Key("Range from the ends of both intervals", "bar", "soft"))
    left_out = len(export["results"]) - len(drawn)
    which = f" for {left_out} of {len(export['results'])} conditions" if drawn else ""
    own = ""
    if chosen and is_readers_own:
        share = prevalence_in_words(chosen)
        own = f" A reader chose the prevalence of {share}, which is no part of the record."
    return Chart(
        name="precision",
        title="How often a detection would be right",
        explanation="Precision is the share of detections that are right. It is lower where "
        "prevalence, the share of texts that are watermarked, is lower. This is hypothetical: it "
        "supposes that the sample’s rates would hold." + own,
        panels=[_panel(condition, result, chosen) for condition, result in drawn],
        legend=legend if drawn else [],
        columns=columns,
        rows=[
            [name_cell(condition), _sample_cell(result), *_projected_cells(result, chosen)]
            for condition, result in shown
        ],
        footnote=f"No curve can be drawn{which}. "
        "It needs both rates and at least one false positive: seeing none does not show a rate of "
        "zero."
        if left_out
        else "",
    )


def _has_curve(result: Result) -> bool:
    """With no false positive there is no line, but the intervals still give a range."""
    detection, flagged = result["detection_rate"], result["false_positive_rate"]
    has_both = detection["value"] is not None and flagged["value"] is not None
    return has_both and bool(flagged["numerator"] or flagged["interval"])


def _panel(condition: Condition, result: Result, chosen: float | None) -> Canvas:
    name = name_of(condition)
    canvas = Canvas(f"{name}: precision by prevalence. The table has the figures.", left=0.13)
    canvas.heading(name)
    for line in small_print(condition):
        canvas.paragraph(line)
    positives = result["detection_rate"]["denominator"]
    controls = result["false_positive_rate"]["denominator"]
    mix = positives / (positives + controls)
    decades = 4 if min(mix, chosen or 1) >= 1e-4 else 6
    floor = canvas.y + 14 + HEIGHT
    ticks = _grid(canvas, floor, decades)
    _curves(canvas, result, floor, decades)
    canvas.y = floor + 4
    canvas.axis(ticks)
    canvas.y += 16
    canvas.text(0.5, canvas.y - 4, "Prevalence (log scale)", anchor="middle")
    canvas.y += 4
    if not result["false_positive_rate"]["numerator"]:
        canvas.paragraph(f"{NO_FALSE_POSITIVES}, so there is only a range.")
        return canvas

    def mark(prevalence: float, precision: float | None, tone: str) -> None:
        if precision is not None and (x := 1 + log10(prevalence) / decades) >= 0:
            canvas.dot(x, floor - HEIGHT * precision, tone, hollow=tone == "ink")

    mark(mix, result["sample_precision"]["value"], "ink")
    canvas.heading("In the sample", rate_label(result["sample_precision"]))
    if chosen and result["projection"]:
        precision = result["projection"]["precision"]
        mark(chosen, precision, "contrast")
        canvas.heading(f"At a hypothetical {prevalence_in_words(chosen)}", percent(precision))
    return canvas


def _grid(canvas: Canvas, floor: float, decades: int) -> list[tuple[float, str]]:
    for share in (0, 0.5, 1):
        y = floor - HEIGHT * share + 0.5
        canvas.line((0, y), (1, y), "rule")
        canvas.text(None, y + 4, percent(share))
    steps = range(0, decades + 1, 1 if decades == 4 else 2)
    ticks = [(step / decades, prevalence_in_words(10 ** (step - decades))) for step in steps]
    for x, _ in ticks:
        canvas.line((x, floor - HEIGHT), (x, floor + 4), "rule")
    return ticks


def _curves(canvas: Canvas, result: Result, floor: float, decades: int) -> None:
    line, lower, upper = [], [], []
    for step in range(STEPS + 1):
        # Just short of the end, where there would be no unwatermarked text to flag.
        x = min(step / STEPS, 0.9999)
        projected = metrics.projection(result, 10 ** (decades * (x - 1)))
        if projected is None:
            continue
        if projected["precision"] is not None:
            line.append((x, floor - HEIGHT * projected["precision"]))
        if ends := projected["precision_range"]:
            lower.append((x, floor - HEIGHT * ends[0]))
            upper.append((x, floor - HEIGHT * ends[1]))
    if lower:
        canvas.curve([*lower, *reversed(upper)], "soft", filled=True)
    if line:
        canvas.curve(line, "accent")


def _sample_cell(result: Result) -> Cell:
    precision = result["sample_precision"]
    return rate_cell(precision) + (
        ["Some false positives may occur"] if precision["value"] == 1 else []
    )


def _projected_cells(result: Result, chosen: float | None) -> list[Cell]:
    if not chosen:
        return []
    projected: Mapping[str, Any] = result["projection"] or {}
    ends = projected.get("precision_range")
    return [
        [percent(projected.get("precision")), *([f"Range {span(ends)}"] if ends else [])],
        [expected(projected.get("true_positives"))],
        [expected(projected.get("false_positives"))],
    ]
