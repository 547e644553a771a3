"""What every chart is made of."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Literal

from django.utils.safestring import SafeString, mark_safe

from records.domain.documents.document import Condition
from records.domain.exports.formats import Export, Rate, Result
from records.domain.wording import sentences
from records.domain.wording.formatting import percent
from records.web.charts.canvas import Canvas
from records.web.public.presenters import ranges

PERCENT_TICKS = [(0, "0"), (0.25, "25%"), (0.5, "50%"), (0.75, "75%"), (1, "100%")]
LONGEST_REASON = 240

# A value, and any lines of small print under it.
Cell = list[str]


@dataclass(frozen=True, slots=True)
class Key:
    """One entry of a legend."""

    label: str
    shape: Literal["dot", "whisker", "bar", "line"]
    tone: str
    hollow: bool = False

    @property
    def swatch(self) -> Canvas:
        canvas = Canvas(self.label, left=0.05, right=0.95)
        canvas.y = 12
        if self.shape == "dot":
            canvas.dot(0.5, 8, self.tone, hollow=self.hollow)
        elif self.shape == "bar":
            canvas.bar(0, 1, 8, 10, self.tone)
        elif self.shape == "whisker":
            canvas.whisker(0, 1, 8, self.tone)
        else:
            canvas.line((0, 8), (1, 8), self.tone, weight=2)
        return canvas


@dataclass(frozen=True, slots=True)
class Chart:
    name: str
    title: str
    explanation: str
    panels: list[Canvas]
    columns: list[str] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)
    footnote: str = ""
    page: int = 1
    pages: int = 1

    @property
    def table_rows(self) -> SafeString:
        """Joined here, because a template loop is slow over the cells of 200 conditions."""
        return mark_safe(
            "".join(
                f'<tr><th scope="row" class="typed">{_cell(name)}</th>'
                + "".join(f'<td class="number">{_cell(cell)}</td>' for cell in cells)
                + "</tr>"
                for name, *cells in self.rows
            )
        )


def _cell(lines: Cell) -> str:
    return escape(lines[0]) + "".join(f"<small>{escape(line)}</small>" for line in lines[1:])


def outcomes(export: Export) -> Iterator[tuple[Condition, Result]]:
    return zip(export["document"]["conditions"], export["results"], strict=True)


def subset(condition: Condition) -> list[str]:
    """Every chart repeats this, so a long reason is cut. The finding has it whole."""
    reason = sentences.subset_reason(condition, longest=LONGEST_REASON)
    return [f"Subset: {reason}"] if reason else []


def small_print(condition: Condition) -> list[str]:
    """What a condition's rates must never be shown without."""
    unresolved = sentences.unresolved_examples(condition)
    lines = subset(condition)
    lines += [f"No result for {unresolved}"] if unresolved else []
    if sentences.controls_unedited(condition):
        edited = sentences.states_an_edit(condition)
        lines.append("The controls were not edited" if edited else "Controls scored as they were")
    return lines


def name_cell(condition: Condition) -> Cell:
    return [sentences.name_of(condition), *small_print(condition)]


def rate_label(rate: Rate) -> str:
    return f"{percent(rate['value'])} ({sentences.fraction(rate)})"


def rate_cell(rate: Rate) -> Cell:
    return [percent(rate["value"]), sentences.fraction(rate), *ranges(rate)]
