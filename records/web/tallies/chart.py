"""One condition's scores around the threshold, for the uploader alone."""

from typing import Any

from records.domain.wording.formatting import count
from records.tally.feedback import Histogram, Preview
from records.web.charts.canvas import Canvas

_TALLEST, _SHORTEST = 34, 2
_GAP = 0.003


def panel(histogram: Histogram, preview: Preview, rule: dict[str, Any]) -> Canvas:
    cohorts = [("Watermarked", histogram.positives, "accent")]
    if any(histogram.controls):
        cohorts.append(("Controls", histogram.controls, "contrast"))
    sides = {name: _sides(bins) for name, bins, _ in cohorts}
    described = "; ".join(f"{name}: {text}" for name, text in sides.items())
    canvas = Canvas(f"Scores around the threshold in {histogram.name}. {described}.")
    canvas.heading(histogram.name)
    for name, bins, tone in cohorts:
        canvas.paragraph(f"{name}: {sides[name]}")
        floor = canvas.y + _TALLEST + 2
        for place, texts in enumerate(bins):
            if texts:
                height = max(_SHORTEST, round(_TALLEST * texts / max(bins)))
                start, end = place / len(bins) + _GAP, (place + 1) / len(bins) - _GAP
                canvas.bar(start, end, floor - height / 2, height, tone)
        canvas.line((0, floor), (1, floor), "rule")
        canvas.line((0.5, canvas.y + 1), (0.5, floor + 3), "ink", weight=1.5)
        canvas.y = floor + 3
    ticks = f"≤ {preview.low:.3g}", f"{rule['value']:.4g}", f"≥ {preview.high:.3g}"
    canvas.axis(list(zip((0, 0.5, 1), ticks, strict=True)))
    return canvas


def _sides(bins: list[int]) -> str:
    middle = len(bins) // 2
    return f"{count(sum(bins[:middle]))} lower, {count(sum(bins[middle:]))} higher"
