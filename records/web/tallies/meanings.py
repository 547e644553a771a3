"""The second step of a mapping: what the chosen columns mean. The answers are its series."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django.forms import BoundField
from django.http import QueryDict

from records.domain.problems import Invalid, invalid
from records.selectors.tallies import Layout, Work
from records.tally.labels import label
from records.tally.suggestions import suggest
from records.web.forms import Radios, Select, Text
from records.web.tallies import initial, naming
from records.web.tallies.questions import Questions, options, picked_one, title, token
from records.web.tallies.values import COHORTS, Values, typed

BLANKS = {
    "unresolved": "Unresolved: the detector had the text, but gave no answer",
    "not_run": "Not run: the text was left out of that condition",
}
EXTRAS = {"tokens": "Length in tokens", "reason": "Error message"}
# Past this many options on the page, each list offers only the columns with a likely name.
MOST_OPTIONS = 2500

# A series, with the fields that name its conditions.
Named = tuple[dict[str, Any], list[BoundField]]


@dataclass
class Row:
    """Questions that sit side by side."""

    legend: str
    fields: dict[str, BoundField] = field(default_factory=dict)


class MeaningsForm(Questions):
    def __init__(self, data: QueryDict | None, work: Work) -> None:
        super().__init__(data, work)
        self.suggested_names = _suggested_names(work)
        self.groups = [Group(self, layout) for layout in work.layouts]
        self._named: list[Named] = []

    def series(self) -> list[dict[str, Any]]:
        for group in self.groups:
            group.insist()
        self.require_answers()
        self._named = [each for group in self.groups for each in group.series()]
        if not self._named:
            raise invalid("", "required", "These answers leave out every row. Keep some.")
        return [series for series, _ in self._named]

    def conditions(self) -> list[str]:
        """The names that `series` gave."""
        names: dict[str, str] = {}
        for name in (typed(each) for _, fields in self._named for each in fields):
            names.setdefault(label(name), name)
        return list(names.values())

    def add_problems(self, invalid: Invalid) -> None:
        fields = {
            f"/series/{index}/condition": f"/{names[0].name}"
            for index, (_, names) in enumerate(self._named)
            if names
        }
        moved = (replace(p, pointer=fields.get(p.pointer, p.pointer)) for p in invalid.problems)
        super().add_problems(Invalid(dict.fromkeys(moved)))


def _suggested_names(work: Work) -> dict[tuple[int, str], str]:
    """A condition's name for each table and column of scores that no column names."""
    names = {
        (number, score): naming.condition(
            work.tables[number],
            score,
            by_table=len(layout.tables) > 1 or len(work.layouts) > 1,
            by_score=len(layout.scores) > 1,
            mixed=bool(layout.truth),
        )
        for layout in work.layouts
        if not layout.condition
        for number in layout.tables
        for score in layout.scores
    }
    if any(layout.truth or layout.condition for layout in work.layouts):
        return names
    return dict(zip(names, naming.share_baseline(list(names.values())), strict=True))


class Group:
    """The questions about the tables of one layout."""

    def __init__(self, form: MeaningsForm, layout: Layout) -> None:
        self.form, self.layout = form, layout
        self.tables = {number: form.work.tables[number] for number in layout.tables}
        self.titles = list(map(title, self.tables.values()))
        self.columns = self.tables[layout.tables[0]].columns
        self._suggested = suggest(self.columns)
        self._earlier = initial.series(form.work, layout.tables)
        self._was = [each for found in self._earlier.values() for each in found]
        self.values = Values(form, layout, self._was)
        self._rows: dict[tuple[int, str], Row] = {}
        self._extras: dict[str, Row] = {}
        for score in layout.scores:
            self._rows |= {(number, score): self._ask_row(number, score) for number in self.tables}
            self._extras[score] = self._ask_extras(score)
        radios = Radios(
            "What does a blank score mean?",
            BLANKS,
            hint="Neither counts as a miss, and a blank beside an error message is always "
            "unresolved. If no score is blank, either answer gives the same counts.",
        )
        self.blank = self._ask("blank", (), radios, initial.agreed(s.blank for s in self._was))

    @property
    def rows(self) -> list[Row]:
        """With one table, all that is asked about a column of scores fits on one row."""
        rows, extras = list(self._rows.values()), list(self._extras.values())
        if len(self.tables) == 1:
            return [Row(a.legend, a.fields | b.fields) for a, b in zip(rows, extras, strict=True)]
        return [row for row in rows + extras if row.fields]

    def insist(self) -> None:
        self.values.insist()
        for row in self._rows.values():
            if (select := row.fields.get("truth")) is not None:
                self.form.insist(select, select.data in COHORTS, f"Choose one for {row.legend}.")
            if (name := row.fields.get("name")) is not None:
                self.form.insist(name, typed(name), f"Give a name for {row.legend}.")
        self.form.insist(self.blank, self.blank.data in BLANKS, "Choose one.")

    def series(self) -> Iterator[Named]:
        for (number, score), row in self._rows.items():
            extras = self._extras[score].fields
            series = {
                # Left out where it can be, so that the mapping suits a file of any name.
                "file": self.tables[number].file if len(self.form.work.names) > 1 else None,
                "rows": self.tables[number].rows,
                "score": score,
                "truth": self._truth(row),
                "id": self.layout.id,
                "control_kind": self.layout.control_kind,
                "blank": self.blank.data,
                **initial.decided_rows(self._earlier[number], self.tables[number], score),
                **{part: picked_one(select, self.columns) for part, select in extras.items()},
            }
            for rest, names in self._conditions(row, number):
                if self.values.any_in(number, rest["where"]):
                    yield series | rest, names

    def _truth(self, row: Row) -> object:
        if not self.layout.truth:
            return row.fields["truth"].data
        place = self.layout.truth_table
        file = None if place is None else self.form.work.tables[place].file
        labels = {each: self.values.labelled(each) for each in COHORTS}
        return {"file": file, "column": self.layout.truth} | labels

    def _conditions(self, row: Row, table: int) -> Iterator[Named]:
        """A column names the conditions itself, until they are renamed and need a series each."""
        values = self.values
        if not self.layout.condition:
            name = row.fields["name"]
            yield {"condition": typed(name), "where": values.where([])}, [name]
        elif values.are_renamed:
            for each in values.kept:
                yield {"condition": typed(each.name), "where": values.where([each])}, [each.name]
        else:
            column = {"column": self.layout.condition}
            # A filter may leave none of a condition's rows.
            names = [
                each.name for each in values.kept if values.any_in(table, values.where([each]))
            ]
            yield {"condition": column, "where": values.where(values.kept)}, names

    def _ask_row(self, number: int, score: str) -> Row:
        table, layout, about = self.tables[number], self.layout, (number, score)
        by_table, by_score = len(self.tables) > 1, len(layout.scores) > 1
        row = Row(", ".join([title(table)] * by_table + [score] * (by_score or not by_table)))
        was = [each for each in self._earlier[number] if initial.same(each.score, score)]
        if not layout.truth:
            cohort = initial.agreed(each.truth for each in was)
            row.fields["truth"] = self._ask(
                "cohort", about, Select("Sort of text", COHORTS), cohort
            )
        if not layout.condition:
            name = (
                initial.agreed(each.condition for each in was) or self.form.suggested_names[about]
            )
            text = Text("Condition", autocomplete="off")
            row.fields["name"] = self._ask("condition", about, text, name)
        return row

    def _ask_extras(self, score: str) -> Row:
        row = Row(f"Beside {score}")
        was = [each for each in self._was if initial.same(each.score, score)]
        has_room = len(self.layout.scores) * len(self.columns) <= MOST_OPTIONS
        for part, wording in EXTRAS.items():
            likely = self._suggested[part]
            name = getattr(was[0], part) if was else naming.beside(score, likely)
            chosen = initial.spelt_one(self.columns, name)
            offered = self.columns if has_room else filter(None, [chosen, *likely[:10]])
            select = Select(wording, options(offered), blank="No such column")
            row.fields[part] = self._ask(part, score, select, chosen and token(chosen))
        return row

    def _ask(self, part: str, about: object, question: Text, answer: object) -> BoundField:
        return self.form.ask(part, (self.layout.tables[0], about), question, answer)
