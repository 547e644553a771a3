"""A record's charts, drawn from its export. Import this only where a chart is wanted."""

from records.domain.export import Json
from records.domain.refusals import NotFound
from records.web.charts import lengths, pairs, precision, rates, standalone
from records.web.charts.chart import Chart

_CHARTS = {
    "rates": rates.chart,
    "pairs": pairs.chart,
    "precision": precision.chart,
    "bands": lengths.band_chart,
    "lengths": lengths.box_chart,
}


def every(export: Json) -> list[Chart]:
    """The charts that this export has the data for."""
    return [chart for draw in _CHARTS.values() if export["results"] and (chart := draw(export))]


def picture(export: Json, name: str) -> bytes:
    """One chart as an SVG file that can travel without its page."""
    chart = _CHARTS[name](export) if name in _CHARTS and export["results"] else None
    if chart is None or not chart.panels:
        raise NotFound("There is no such chart for these results.")
    return standalone.draw(chart, export).encode()
