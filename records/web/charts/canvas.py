"""A panel of SVG that is drawn from the top down.

Across, positions are shares of the width. Down, they are pixels. So a panel stretches to fit its
column while its lettering keeps its size, which scaling a viewBox would not allow.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from records.web.charts import lettering

# On a page the stylesheet paints each class, for dark mode. A file has no stylesheet.
TONES = {
    "ink": "#1b1b19",
    "muted": "#5c5a54",
    "rule": "#dcd8cd",
    "paper": "#ffffff",
    "accent": "#0f5499",
    "soft": "#8fb4dc",
    "contrast": "#c2571a",
}
_PAINT = re.compile(r'class="(fill|stroke)-(\w+)"')
# The width of a panel on a 360 px screen. Lettering is wrapped to fit it.
NARROWEST = 324
TEXT, SMALL = 13, 12
LEADING = 17

Point = tuple[float, float]


class Canvas:
    def __init__(self, label: str, *, left: float = 0.02, right: float = 0.98) -> None:
        """`left` and `right` are where 0 and 1 fall, leaving room for a dot at either end."""
        self.label = label
        self.y = 0.0
        self._left, self._span = left, right - left
        self._marks: list[str] = []

    def text(
        self,
        x: float | None,
        y: float,
        words: str,
        *,
        tone: str = "muted",
        size: int = SMALL,
        anchor: str = "start",
        bold: bool = False,
    ) -> None:
        """With no `x`, the text stands against the panel's edge."""
        across = self._x(x) if x is not None else "100%" if anchor == "end" else "0"
        face = f' font-size="{size}"' if size != SMALL else ""
        face += f' text-anchor="{anchor}"' if anchor != "start" else ""
        face += ' font-weight="600"' if bold else ""
        self._marks.append(
            f'<text x="{across}" y="{y:g}"{face} class="fill-{tone}">{escape(words)}</text>'
        )

    def paragraph(
        self,
        words: str,
        *,
        tone: str = "muted",
        size: int = SMALL,
        bold: bool = False,
        room: float = NARROWEST,
        most: int | None = None,
    ) -> None:
        for line in lettering.wrap(words, size=size * (1.06 if bold else 1), room=room, most=most):
            self.y += round(size * 1.35)
            self.text(None, self.y - size / 3, line, tone=tone, size=size, bold=bold)

    def heading(self, name: str, value: str = "", *, reserve: str = "") -> None:
        """A row's name, with its value on the right. Rows that `reserve` alike line up."""
        lines = lettering.wrap(name, size=TEXT, room=NARROWEST, most=3) or [""]
        if value and lettering.width(f"{lines[-1]}   {reserve or value}", TEXT) > NARROWEST:
            lines.append("")
        for line in lines:
            self.y += LEADING
            self.text(None, self.y - 4, line, tone="ink", size=TEXT)
        if value:
            self.text(None, self.y - 4, value, tone="ink", size=TEXT, anchor="end", bold=True)

    def line(self, start: Point, end: Point, tone: str, *, weight: float = 1) -> None:
        width = f' stroke-width="{weight}"' if weight != 1 else ""
        self._marks.append(
            f'<line x1="{self._x(start[0])}" y1="{start[1]:g}" x2="{self._x(end[0])}" '
            f'y2="{end[1]:g}"{width} class="stroke-{tone}"/>'
        )

    def whisker(self, start: float, end: float, y: float, tone: str) -> None:
        self.line((start, y), (end, y), tone, weight=1.5)
        for x in (start, end):
            self.line((x, y - 4), (x, y + 4), tone, weight=1.5)

    def bar(self, start: float, end: float, y: float, height: float, tone: str) -> None:
        if end <= start:
            return
        self._marks.append(
            f'<rect x="{self._x(start)}" y="{y - height / 2:g}" height="{height}" '
            f'width="{(end - start) * self._span:.2%}" class="fill-{tone}"/>'
        )

    def dot(self, x: float, y: float, tone: str, *, hollow: bool = False) -> None:
        centre = f'cx="{self._x(x)}" cy="{y:.1f}"'
        if hollow:
            self._marks.append(f'<circle {centre} r="4.5" class="fill-paper"/>')
        self._marks.append(f'<circle {centre} r="4.5" {_paint(tone, hollow=hollow)}/>')

    def curve(self, points: Iterable[Point], tone: str, *, filled: bool = False) -> None:
        # A path takes no percentages, so it gets a box of its own that is stretched sideways.
        path = " ".join(f"{1000 * (self._left + x * self._span):.0f},{y:.1f}" for x, y in points)
        paint = _paint(tone, hollow=not filled) + (' opacity=".45"' if filled else "")
        self._marks.append(
            '<svg width="100%" height="1000" viewBox="0 0 1000 1000" preserveAspectRatio="none">'
            f'<polyline points="{path}" vector-effect="non-scaling-stroke" {paint}/></svg>'
        )

    def axis(self, ticks: Sequence[tuple[float, str]]) -> None:
        self.y += LEADING
        for x, label in ticks:
            anchor = "start" if x == 0 else "end" if x == 1 else "middle"
            self.text(x, self.y - 4, label, anchor=anchor)

    def track(self, ticks: Sequence[tuple[float, str]]) -> float:
        """A row's own ruler, so that no grid runs through the lettering. Gives its height."""
        middle = self.y + 8.5
        self.line((0, middle), (1, middle), "rule")
        for x, _ in ticks:
            self.line((x, middle - 4), (x, middle + 4), "rule")
        self.y += LEADING
        return middle

    def placed(self, x: float, y: float, width: float) -> str:
        """The panel as a part of a larger picture."""
        box = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{self.y + 4:g}"'
        marks = _PAINT.sub(lambda paint: f'{paint[1]}="{TONES[paint[2]]}"', "".join(self._marks))
        return f'<svg {box} font-size="{SMALL}">{marks}</svg>'

    @property
    def svg(self) -> SafeString:
        """With no label, it only repeats the words beside it."""
        role = (
            f'role="img" aria-label="{escape(self.label)}"' if self.label else 'aria-hidden="true"'
        )
        return mark_safe(
            f'<svg width="100%" height="{self.y + 4:g}" font-size="{SMALL}" {role}>'
            f"{''.join(self._marks)}</svg>"
        )

    def _x(self, x: float) -> str:
        return f"{self._left + x * self._span:.2%}"


def _paint(tone: str, *, hollow: bool) -> str:
    return (
        f'fill="none" stroke-width="2" class="stroke-{tone}"' if hollow else f'class="fill-{tone}"'
    )
