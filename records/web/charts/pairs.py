"""What became of the same watermarked texts, before and after an edit."""

from typing import Any

from records.domain.documents.document import Condition
from records.domain.exports.formats import Export
from records.domain.wording.formatting import count
from records.domain.wording.sentences import name_of, partly_paired
from records.web.charts.canvas import Canvas
from records.web.charts.chart import Chart, Key, name_cell, outcomes, subset

# The three that were detected before come first, so that together they read as one length.
PARTS = {
    "both": Key("Kept", "bar", "accent"),
    "lost": Key("Lost", "bar", "contrast"),
    "now_unresolved": Key("Now unresolved", "bar", "ink"),
    "gained": Key("Gained", "bar", "soft"),
    "neither": Key("Never detected", "bar", "rule"),
}


def chart(export: Export) -> Chart | None:
    flows: list[tuple[Condition, dict[str, Any]]] = [
        (condition, {**table, "now_unresolved": condition["paired"].get("now_unresolved", 0)})
        for condition, result in outcomes(export)
        if result["paired"] and (table := result["paired"]["table"])
    ]
    if not flows:
        return None
    canvas = Canvas("What became of the paired texts. The table has the figures.", left=0, right=1)
    for condition, flow in flows:
        _row(canvas, condition, flow)
    return Chart(
        name="pairs",
        title="The same texts, before and after",
        explanation="Each bar follows one set of watermarked texts from one scoring to the next. "
        "Kept, lost and now unresolved texts were all detected the first time. Gained ones were "
        "detected only the second time.",
        panels=[canvas],
        legend=list(PARTS.values()),
        columns=["Condition", *(key.label for key in PARTS.values())],
        rows=[
            [name_cell(condition) + _coverage(condition), *([count(flow[part])] for part in PARTS)]
            for condition, flow in flows
        ],
    )


def _row(canvas: Canvas, condition: Condition, flow: dict[str, int]) -> None:
    total, done = sum(flow.values()), 0
    canvas.heading(name_of(condition))
    for part, key in PARTS.items():
        start, done = done / total, done + flow[part]
        canvas.bar(start, done / total, canvas.y + 10, 16, key.tone)
        if start and flow[part]:
            canvas.line((start, canvas.y + 2), (start, canvas.y + 18), "paper")
    canvas.y += 21
    named = (
        f"{count(flow[part])} {key.label.lower()}" for part, key in PARTS.items() if flow[part]
    )
    canvas.paragraph(", ".join(each.replace(" ", "\xa0") for each in named), tone="ink")
    for line in subset(condition) + _coverage(condition):
        canvas.paragraph(line)
    canvas.y += 12


def _coverage(condition: Condition) -> list[str]:
    covered = partly_paired(condition)
    return [f"Covers {covered}"] if covered else []
