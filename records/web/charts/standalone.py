"""A chart as a file. Pictures travel without their page, so its scope is written on it."""

from html import escape

from records.domain.exports.export import LIMITS
from records.domain.exports.formats import Export
from records.domain.wording import sentences
from records.web.charts import lettering
from records.web.charts.canvas import SMALL, TEXT, TONES, Canvas
from records.web.charts.chart import Chart
from records.web.public import selection

WIDTH, MARGIN, GAP = 820, 32, 40
ROOM = WIDTH - 2 * MARGIN
FONT = "'Segoe UI', Roboto, 'Noto Sans', Helvetica, Arial, sans-serif"


class _Sheet:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.y: float = MARGIN

    def add(self, *row: Canvas, columns: int = 1, after: int = 14) -> None:
        width = (ROOM - GAP * (columns - 1)) / columns
        for column, canvas in enumerate(row):
            self.parts.append(canvas.placed(MARGIN + column * (width + GAP), self.y, width))
        self.y += max(canvas.y for canvas in row) + after


def draw(chart: Chart, export: Export) -> str:
    sheet = _Sheet()
    sheet.add(_head(chart, export))
    _legend(sheet, chart)
    columns = min(len(chart.panels), 2)
    for first in range(0, len(chart.panels), columns):
        sheet.add(*chart.panels[first : first + columns], columns=columns, after=24)
    sheet.add(_foot(chart, export), after=MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{sheet.y:g}" '
        f'viewBox="0 0 {WIDTH} {sheet.y:g}" font-family="{FONT}" role="img">'
        f"<title>{escape(chart.title)}</title>"
        f'<rect width="100%" height="100%" fill="{TONES["paper"]}"/>{"".join(sheet.parts)}</svg>'
    )


def _head(chart: Chart, export: Export) -> Canvas:
    document, head = export["document"], Canvas("")
    if standing := sentences.standing(export):
        head.paragraph(f"From {standing}".upper(), tone="contrast", bold=True, room=ROOM)
    if document["input_basis"] == "illustrative":
        head.paragraph("ILLUSTRATIVE SCENARIO", tone="contrast", bold=True, room=ROOM)
    else:
        head.paragraph("REPORTED TEST, NOT VERIFIED", tone="accent", bold=True, room=ROOM)
    head.paragraph(chart.title, tone="ink", size=22, bold=True, room=ROOM)
    head.paragraph(document.get("title", ""), tone="ink", size=TEXT + 2, room=ROOM)
    head.y += 6
    scope = f"{sentences.introduction(export)} {selection.extent(export)} {chart.explanation}"
    head.paragraph(scope, size=TEXT, room=ROOM)
    return head


def _legend(sheet: _Sheet, chart: Chart) -> None:
    x: float = MARGIN
    for key in chart.legend:
        width = lettering.width(key.label, SMALL)
        if x + 26 + width > WIDTH - MARGIN:
            x, sheet.y = MARGIN, sheet.y + 20
        label = Canvas("")
        label.paragraph(key.label, tone="ink", room=ROOM)
        sheet.parts += [
            key.swatch.placed(x, sheet.y, 20),
            label.placed(x + 26, sheet.y, width + 12),
        ]
        x += width + 40
    sheet.y += 30 if chart.legend else 0


def _foot(chart: Chart, export: Export) -> Canvas:
    foot = Canvas("", left=0, right=1)
    foot.line((0, 0.5), (1, 0.5), "rule")
    foot.y += 8
    general = [each["message"] for each in export["cautions"] if each["condition"] is None]
    foot.paragraph(" ".join([chart.footnote, *general, LIMITS[1]]), room=ROOM)
    foot.y += 4
    origin = f"edition {export['edition']}, {export['url']}" if export["url"] else "not published"
    foot.paragraph(f"Source: {export['publisher']['name']}, {origin}", tone="ink", room=ROOM)
    return foot
