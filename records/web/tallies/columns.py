"""The first step of a mapping: which column plays which part. It shows no cell."""

from typing import Any, Literal

from django.forms import BoundField
from django.http import QueryDict

from records.domain.problems import invalid
from records.selectors.tallies import Layout, Work
from records.tally.suggestions import suggest
from records.web.forms import Checkboxes, Select
from records.web.tallies import naming, recall
from records.web.tallies.questions import Questions, options, picked, picked_one, title, token

BY_ROW = "row"
SCORES_SHOWN = 8


class ColumnsForm(Questions):
    def __init__(self, data: QueryDict | None, work: Work) -> None:
        super().__init__(data, work)
        alike: dict[frozenset[str], list[int]] = {}
        for number, table in enumerate(work.tables):
            alike.setdefault(frozenset(table.columns), []).append(number)
        self.groups = [Group(self, numbers) for numbers in alike.values()]

    def layouts(self) -> list[Layout]:
        layouts = [layout for group in self.groups if (layout := group.layout())]
        self.require_answers()
        read = {self.work.tables[number].file for each in layouts for number in each.tables}
        if unread := [name for name in self.work.names if name not in read]:
            raise invalid("", "required", f"Tick at least one part of {unread[0]} to count.")
        return layouts


class Group:
    """The questions about tables that have the same columns, asked once for them all."""

    def __init__(self, form: ColumnsForm, numbers: list[int]) -> None:
        self.form, self.numbers = form, numbers
        self.titles = {title(form.work.tables[number]): number for number in numbers}
        self.names = list(self.titles)
        self.columns = form.work.tables[numbers[0]].columns
        suggested = suggest(self.columns)
        was = recall.layout(form.work, numbers) or self._suggestion(suggested)
        self.tables = self._ask_tables(was)
        self._ask_scores(was.scores, suggested["score"])
        self.truth = self._select(
            "truth",
            "Column that says whether a text is watermarked",
            was.truth,
            hint="From the record of how each text was made, never the detector’s own verdict.",
            blank="None: each file or score column is of one sort",
        )
        self.condition = self._select(
            "condition",
            "Column that names the condition",
            was.condition,
            hint="What was done to the text before it was scored, such as a paraphrase.",
            blank="None: each file or score column is one condition",
        )
        self._ask_id(was.id)
        self.control_kind = self._select(
            "control_kind",
            "Column that names the kind of control",
            was.control_kind,
            hint="Such as human-written or unwatermarked. Its values go in the record.",
            blank="None",
        )
        self.filters = self._tick(
            "filters",
            "Columns to filter the rows by",
            self.columns,
            was.filters,
            hint="Where the file holds other experiments too. Next, you choose the values to keep.",
        )

    @property
    def has_more(self) -> bool:
        return any(field.value() for field in (self.more_ids, self.control_kind, self.filters))

    def layout(self) -> Layout | None:
        titles = self.titles if self.tables is None else picked(self.tables, self.titles)
        if not titles:
            return None
        scores = picked(self.scores, self.columns) + picked(self.more_scores, self.columns)
        self.form.insist(self.scores, scores, "Tick the column that holds the scores.")
        # A wide file's scores may be named "watermarked" or "copy edit", and so be suggested here.
        labels = [name for name in self.columns if len(scores) < 2 or name not in scores]
        truth, condition = picked_one(self.truth, labels), picked_one(self.condition, labels)
        if truth and condition:
            advice = (
                "Tick only one or, if each is a different condition, choose no column that names "
                "the condition."
            )
            self.form.insist(self.scores, len(scores) < 2, advice)
        ids = picked(self.id, self.columns) + picked(self.more_ids, self.columns)
        return Layout(
            tables=[self.titles[each] for each in titles],
            scores=recall.spelt(self.columns, scores),
            truth=truth,
            condition=condition,
            id="row" if self.id.data == BY_ROW else list(dict.fromkeys(ids)) or None,
            control_kind=picked_one(self.control_kind, self.columns),
            filters=picked(self.filters, self.columns),
        )

    def _suggestion(self, suggested: dict[str, list[str]]) -> Layout:
        work = self.form.work
        first = {part: names[0] for part, names in suggested.items() if names}
        was_passed_over = bool(work.layouts or work.mapping)
        return Layout(
            tables=self.numbers if "score" in first and not was_passed_over else [],
            scores=naming.likeliest_scores(self.columns),
            truth=first.get("truth"),
            condition=first.get("condition"),
            id=suggested["id"][:1] or None,
            control_kind=first.get("control_kind"),
        )

    def _ask_tables(self, was: Layout) -> BoundField | None:
        tables = self.form.work.tables
        files = {tables[number].file for number in self.numbers}
        if sum(table.file in files for table in tables) == len(files):
            return None
        return self._tick(
            "tables",
            "Parts to count",
            list(self.titles),
            [name for name, number in self.titles.items() if number in was.tables],
            hint="Tick each sheet or list that holds results. With none ticked, skip this section.",
        )

    def _ask_scores(self, chosen: list[str], suggested: list[str]) -> None:
        likely = suggested if len(suggested) <= SCORES_SHOWN else naming.likeliest_scores(suggested)
        shown = recall.spelt(self.columns, [*likely, *chosen]) or self.columns
        self.scores = self._tick(
            "scores",
            "Columns of scores",
            shown,
            chosen,
            hint="The detector’s score, p-value or yes-or-no verdict. Tick more than one only "
            "where each is for a different condition or sort of text.",
        )
        others = recall.spelt(self.columns, set(self.columns) - set(shown))
        self.more_scores = (
            self._tick("more_scores", "Other columns", others, []) if others else None
        )

    def _ask_id(self, was: list[str] | Literal["row"] | None) -> None:
        names = was if isinstance(was, list) else []
        field = Select(
            "Column that identifies each text",
            {BY_ROW: "None, but the rows are in the same order"} | options(self.columns),
            hint="This matches each text before and after an edit, to see which stay detected.",
            blank="None: do not match the texts",
        )
        self.id = self.form.ask("id", self.numbers, field, token(names[0]) if names else was)
        self.more_ids = self._tick(
            "more_ids",
            "Other columns that are part of the id",
            self.columns,
            names[1:],
            hint="Where it takes more than one to tell texts apart, such as a prompt and a seed.",
        )

    def _select(self, part: str, label: str, chosen: str | None, **more: Any) -> BoundField:
        field = Select(label, options(self.columns), **more)
        return self.form.ask(part, self.numbers, field, chosen and token(chosen))

    def _tick(
        self, part: str, label: str, names: list[str], chosen: list[str], hint: str = ""
    ) -> BoundField:
        field = Checkboxes(label, options(names), hint=hint)
        return self.form.ask(part, self.numbers, field, list(map(token, chosen)))
