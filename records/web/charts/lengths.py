"""How long the texts were, and how detection varied with that."""

from math import floor, log10

from django.core.paginator import Paginator

from records.domain.documents.counts import COHORT_COUNTS, QUARTILES, LengthBand, TokenLengths
from records.domain.documents.document import Condition
from records.domain.exports.formats import Export
from records.domain.exports.shown import as_shown
from records.domain.method import metrics
from records.domain.wording import labels
from records.domain.wording.formatting import count
from records.domain.wording.sentences import name_of
from records.web.charts import rates
from records.web.charts.canvas import TEXT, Canvas
from records.web.charts.chart import (
    PERCENT_TICKS,
    Cell,
    Chart,
    Key,
    name_cell,
    rate_cell,
    rate_label,
    small_print,
)

# A record can have 20,000 bands, so its conditions are drawn a page at a time.
BANDS_ON_A_PAGE = 600


def band_chart(export: Export) -> Chart | None:
    """A page may add `bands_page`. Results have no rate for a band, so it comes from the counts."""
    banded = [each for each in export["document"]["conditions"] if "length_bands" in each]
    if not banded:
        return None
    most = max(len(each["length_bands"]) for each in banded)
    page = Paginator(banded, BANDS_ON_A_PAGE // most).get_page(as_shown(export).get("bands_page"))
    independent = export["document"].get("independent_trials", False)
    panels: list[Canvas] = []
    rows: list[list[Cell]] = []
    for condition in page:
        name = name_of(condition)
        canvas = Canvas(f"{name}: detection by length. The table has the figures.")
        canvas.paragraph(name, tone="ink", size=TEXT + 1, bold=True, most=3)
        for line in small_print(condition) + _coverage(condition):
            canvas.paragraph(line)
        named = name_cell(condition) + _coverage(condition)
        for band in sorted(condition["length_bands"], key=lambda band: band["min"]):
            detected, flagged = (
                metrics.rate(band[yes], band[yes] + band[no], independent=independent)
                for yes, no in COHORT_COUNTS.values()
            )
            canvas.y += 10
            canvas.heading(_band_name(band), rate_label(detected))
            rates.plot(canvas, detected, canvas.track(PERCENT_TICKS), "accent")
            cells = [[_band_name(band)], rate_cell(detected), rate_cell(flagged)]
            rows.append([named, *cells])
        canvas.axis(PERCENT_TICKS)
        panels.append(canvas)
    shown = f"{page.start_index()} to {page.end_index()} of the {len(banded)}"
    return Chart(
        name="bands",
        title="Detection by length",
        explanation="The share of watermarked texts detected in each band of length. A shorter "
        "text gives the detector less to go on.",
        panels=panels,
        legend=[Key("95% interval", "whisker", "ink")] if independent else [],
        columns=["Condition", "Length", "Detected", "Wrongly flagged"],
        rows=rows,
        footnote=f"These are {shown} conditions that have bands." if page.has_other_pages() else "",
        page=page.number,
        pages=page.paginator.num_pages,
    )


def box_chart(export: Export) -> Chart | None:
    conditions = [each for each in export["document"]["conditions"] if "token_lengths" in each]
    if not conditions:
        return None
    lengths = {condition["key"]: condition["token_lengths"] for condition in conditions}
    top = _round_up(max(each["max"] for each in lengths.values()))
    ticks = [(0, "0"), (0.5, count(top / 2)), (1, f"{count(top)} tokens")]
    canvas = Canvas("Text lengths in tokens, by condition. The table has the figures.")
    legend = {"accent": Key("As scored", "bar", "soft")}
    for condition in conditions:
        own = condition["token_lengths"]
        canvas.heading(name_of(condition), f"median {count(own['median'])}")
        for line in small_print(condition):
            canvas.paragraph(line)
        if before := lengths.get(condition.get("paired", {}).get("baseline", "")):
            legend["muted"] = Key("All baseline texts", "bar", "rule")
            _box(canvas, before, top, canvas.y + 6.5, 7, ("muted", "rule"))
            canvas.y += 12
        _box(canvas, own, top, canvas.track(ticks), 13, ("accent", "soft"))
        canvas.y += 14
    canvas.y -= 12
    canvas.axis(ticks)
    return Chart(
        name="lengths",
        title="Text lengths",
        explanation="Each line runs from the shortest text to the longest. The box holds the "
        "middle half, and the stroke across it is the median.",
        panels=[canvas],
        legend=list(legend.values()),
        columns=["Condition", *(labels.label(f"conditions/token_lengths/{q}") for q in QUARTILES)],
        rows=[
            [name_cell(condition), *([count(condition["token_lengths"][q])] for q in QUARTILES)]
            for condition in conditions
        ],
    )


def _coverage(condition: Condition) -> list[str]:
    """Bands may leave out texts whose length is unknown."""
    banded = sum(band["tp"] + band["fn"] for band in condition["length_bands"])
    scored = condition["counts"]["tp"] + condition["counts"]["fn"]
    if banded == scored:
        return []
    return [f"Covers only {count(banded)} of the {count(scored)} scored watermarked texts"]


def _band_name(band: LengthBand) -> str:
    if "max" in band:
        return f"{count(band['min'])} to {count(band['max'])} tokens"
    return f"{count(band['min'])} tokens and up"


def _box(
    canvas: Canvas, lengths: TokenLengths, top: float, y: float, height: int, tones: tuple[str, str]
) -> None:
    shortest, lower, median, upper, longest = (lengths[name] / top for name in QUARTILES)
    canvas.line((shortest, y), (longest, y), tones[0])
    canvas.bar(lower, upper, y, height, tones[1])
    canvas.line((median, y - height / 2), (median, y + height / 2), tones[0], weight=2)


def _round_up(longest: float) -> float:
    unit = 10.0 ** floor(log10(max(longest, 10)))
    return next(
        unit * step for step in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if unit * step >= longest
    )
