"""Detection and false-positive rates by condition."""

from typing import Literal

from django.utils.safestring import SafeString

from records.domain.exports.formats import Export, Rate
from records.domain.wording.sentences import name_of
from records.web.charts.canvas import TEXT, Canvas
from records.web.charts.chart import (
    PERCENT_TICKS,
    Chart,
    Key,
    outcomes,
    rate_label,
    small_print,
)

RateName = Literal["detection_rate", "false_positive_rate"]
RATES: tuple[RateName, ...] = ("detection_rate", "false_positive_rate")
SCALES = (0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


def chart(export: Export) -> Chart:
    flagged = [result["false_positive_rate"] for result in export["results"]]
    top = flagged_scale(export)
    legend = [Key("Detected", "dot", "accent"), Key("Wrongly flagged", "dot", "contrast")]
    saw_none = any(rate["value"] == 0 for rate in flagged)
    return Chart(
        name="rates",
        title="Detection and false positives",
        explanation="Conditions are in the evaluator’s order."
        + (" The two scales differ." if top != 1 else ""),
        panels=[
            _panel(export, "detection_rate", "Watermarked texts detected", 1, "accent"),
            _panel(export, "false_positive_rate", "Controls wrongly flagged", top, "contrast"),
        ],
        legend=legend + range_keys(export),
        footnote="Seeing no false positives does not show a rate of zero." if saw_none else "",
    )


def plot(canvas: Canvas, rate: Rate, y: float, tone: str, top: float = 1) -> None:
    if ends := rate["unresolved_range"]:
        canvas.bar(ends[0] / top, ends[1] / top, y, 12, "soft")
    if ends := rate["interval"]:
        canvas.whisker(ends[0] / top, ends[1] / top, y, "ink")
    if rate["value"] is not None:
        canvas.dot(rate["value"] / top, y, tone)


def mark(rate: Rate, tone: str, top: float = 1) -> SafeString:
    """One rate on its scale, for the cell of a table that gives it in words."""
    canvas = Canvas("", left=0.04, right=0.96)
    plot(canvas, rate, canvas.track([(0, ""), (0.5, ""), (1, "")]), tone, top)
    canvas.y -= 4
    return canvas.svg


def range_keys(export: Export) -> list[Key]:
    every_rate = [result[name] for result in export["results"] for name in RATES]
    keys = {
        "interval": Key("95% interval", "whisker", "ink"),
        "unresolved_range": Key("Range counting those with no result", "bar", "soft"),
    }
    return [key for name, key in keys.items() if any(rate.get(name) for rate in every_rate)]


def flagged_scale(export: Export) -> float:
    """A scale of its own, or 0.1% could not be told from 0 beside a detection rate of 95%."""
    rates = [result["false_positive_rate"] for result in export["results"]]
    reach = max(
        max([rate["value"] or 0, *(rate["interval"] or ()), *(rate["unresolved_range"] or ())])
        for rate in rates
    )
    return next(scale for scale in SCALES if scale >= reach) if reach else 0.01


def _panel(export: Export, name: RateName, title: str, top: float, tone: str) -> Canvas:
    enlarged = [(0, "0"), (0.5, f"{50 * top:g}%"), (1, f"{100 * top:g}%")]
    ticks = PERCENT_TICKS if top == 1 else enlarged
    canvas = Canvas(f"{title}, by condition.")
    canvas.paragraph(title, tone="ink", size=TEXT + 1, bold=True)
    canvas.y += 2
    canvas.axis(ticks)
    canvas.line((0, canvas.y + 1.5), (1, canvas.y + 1.5), "muted")
    canvas.y -= 4
    for condition, result in outcomes(export):
        canvas.y += 14
        longer = max((rate_label(result[each]) for each in RATES), key=len)
        canvas.heading(name_of(condition), rate_label(result[name]), reserve=longer)
        for line in small_print(condition):
            canvas.paragraph(line)
        plot(canvas, result[name], canvas.track(ticks), tone, top)
    if len(export["results"]) > 8:
        canvas.axis(ticks)
    return canvas
