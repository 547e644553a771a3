"""A record's charts, drawn from its export. Import this only where a chart is wanted."""

import font_source_sans_pro
import resvg_py

from records.domain.exports.formats import Export
from records.domain.refusals import NotFound
from records.web.charts import lengths, pairs, precision, rates, standalone
from records.web.charts.chart import Chart

CHARTS = {
    "rates": rates.chart,
    "pairs": pairs.chart,
    "precision": precision.chart,
    "bands": lengths.band_chart,
    "lengths": lengths.box_chart,
}


def below_the_table(export: Export) -> list[Chart]:
    """The page's table draws the rates. A chart with no marks stays only to answer a reader."""
    drawn = (draw(export) for name, draw in CHARTS.items() if name != "rates")
    return [chart for chart in drawn if chart and (chart.panels or "tried_prevalence" in export)]


def picture(export: Export, name: str) -> bytes:
    """One chart as an SVG file that can travel without its page."""
    chart = CHARTS[name](export) if name in CHARTS and export["results"] else None
    if chart is None or not chart.panels:
        raise NotFound("There is no such chart for these results.")
    return standalone.draw(chart, export).encode()


def png(export: Export) -> bytes:
    """The rates chart at twice its size. The font is a package's, since a server may have none."""
    fonts = font_source_sans_pro.font_files_ttf
    return resvg_py.svg_to_bytes(
        picture(export, "rates").decode(),
        zoom=2,
        font_files=[fonts["SourceSansPro"], fonts["SourceSansProSemibold"]],
        # Clipping each panel would double the time, and its text is already wrapped to fit.
        style_sheet="svg { overflow: visible } text { font-family: 'Source Sans Pro' }",
    )
