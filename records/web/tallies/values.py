"""The questions about the values found in the truth, condition and filter columns."""

from dataclasses import dataclass

from django.forms import BoundField

from records.domain.input.scalars import normalise_text
from records.domain.wording.formatting import count
from records.selectors.tallies import Layout
from records.tally.labels import label
from records.tally.mapping import Series
from records.web.forms import Checkbox, Checkboxes, Radios, Text
from records.web.tallies import initial
from records.web.tallies.questions import Questions, picked, token

COHORTS = {"positive": "Watermarked", "control": "Not watermarked"}


@dataclass(frozen=True, slots=True)
class Condition:
    """One value of the condition column."""

    value: str
    kept: BoundField
    name: BoundField


class Values:
    def __init__(self, form: Questions, layout: Layout, was: list[Series]) -> None:
        self.form, self.layout, self._was = form, layout, was
        self._found = {column: self._in_all_tables(column) for column in layout.label_columns}
        # Rows can only be filtered by a column of their own file.
        is_own = layout.truth_table is None
        self._cohort_choices = COHORTS | ({initial.LEFT_OUT: "Leave out"} if is_own else {})
        self.cohorts = self._ask_cohorts(layout.truth) if layout.truth else {}
        self.conditions = self._ask_conditions(layout.condition) if layout.condition else []
        self.filters = {column: self._ask_filter(column) for column in layout.filters}

    @property
    def kept(self) -> list[Condition]:
        return [each for each in self.conditions if each.kept.data]

    @property
    def are_renamed(self) -> bool:
        return any(typed(each.name) != normalise_text(each.value) for each in self.kept)

    def insist(self) -> None:
        insist = self.form.insist
        for radios in self.cohorts.values():
            insist(radios, radios.data in self._cohort_choices, "Say what these texts are.")
        for first in self.conditions[:1]:
            insist(first.kept, self.kept, "Tick at least one condition.")
        for each in self.kept:
            insist(each.name, typed(each.name), "Give the condition a name.")
        for column, boxes in self.filters.items():
            insist(boxes, picked(boxes, self._found[column]), "Tick at least one value.")

    def labelled(self, *cohorts: str) -> list[str]:
        return [value for value, radios in self.cohorts.items() if radios.data in cohorts]

    def where(self, conditions: list[Condition]) -> dict[str, list[str]]:
        """One column may play several parts, and a row has to pass them all."""
        choices = [
            (self.layout.truth, self.labelled(*COHORTS)),
            (self.layout.condition, [each.value for each in conditions]),
            *((name, picked(boxes, self._found[name])) for name, boxes in self.filters.items()),
        ]
        where: dict[str, list[str]] = {}
        for column, values in choices:
            if column and (column in self.filters or len(values) < len(self._found[column])):
                where[column] = [value for value in where.get(column, values) if value in values]
        return where

    def any_in(self, table: int, where: dict[str, list[str]]) -> bool:
        if combinations := self.form.work.combinations.get(table):
            wanted = {column: set(map(label, values)) for column, values in where.items()}
            return any(all(each[c] in wanted[c] for c in wanted) for each in combinations)
        found = self.form.work.values[table]
        return all(
            set(map(label, values)) & set(map(label, found[column]))
            for column, values in where.items()
        )

    def _ask_cohorts(self, column: str) -> dict[str, BoundField]:
        choices = self._cohort_choices
        return {
            value: self._ask(
                "truth",
                (column, value),
                Radios(_with_rows(value, rows), choices),
                initial.cohort(self._was, column, value),
            )
            for value, rows in self._found[column].items()
        }

    def _ask_conditions(self, column: str) -> list[Condition]:
        conditions = []
        for value, rows in self._found[column].items():
            about = column, value
            box = Checkbox(_with_rows(value, rows))
            text = Text(f"Name for {_quoted(value)}", autocomplete="off")
            kept = self._ask("kept", about, box, initial.is_kept(self._was, *about))
            name = self._ask("name", about, text, initial.condition(self._was, *about))
            conditions.append(Condition(value, kept, name))
        return conditions

    def _ask_filter(self, column: str) -> BoundField:
        values = self._found[column]
        choices = {token(value): _with_rows(value, rows) for value, rows in values.items()}
        was = [each for each in self._was if initial.spelt([column], each.where)]
        kept = [token(value) for value in values if was and initial.is_kept(was, column, value)]
        boxes = Checkboxes(f"Keep the rows whose {column} is", choices)
        return self._ask("filter", column, boxes, kept)

    def _ask(self, part: str, about: object, question: Text, answer: object) -> BoundField:
        return self.form.ask(part, (self.layout.tables[0], about), question, answer)

    def _in_all_tables(self, column: str) -> dict[str, int]:
        """The number of rows with each value, under its first spelling."""
        spellings: dict[str, str] = {}
        totals: dict[str, int] = {}
        is_shared = self.layout.truth_table is not None and column == self.layout.truth
        for number in self.layout.tables[:1] if is_shared else self.layout.tables:
            for text, rows in self.form.work.values[number][column].items():
                value = spellings.setdefault(label(text), text)
                totals[value] = totals.get(value, 0) + rows
        return totals


def typed(field: BoundField) -> str:
    return normalise_text(field.data or "")


def _quoted(value: str) -> str:
    return f"“{value}”" if value else "a blank"


def _with_rows(value: str, rows: int) -> str:
    return f"{_quoted(value) if value else 'Blank'} ({count(rows)} row{'' if rows == 1 else 's'})"
