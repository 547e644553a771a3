"""The first step of a mapping: which column plays which part. It shows no cell."""

from collections import Counter
from typing import Any, Literal

from django.forms import BoundField
from django.http import QueryDict

from records.domain.problems import invalid
from records.selectors.tallies import Layout, Work
from records.tally.suggestions import may_be_verdict, suggest
from records.web.forms import Checkboxes, Select
from records.web.tallies import initial, naming
from records.web.tallies.questions import Questions, options, picked, picked_one, title, token

BY_ROW = "row"
NO_TRUTH = "none"
SCORES_SHOWN = 8
ENCODINGS = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "mac-roman": "Western European (Mac)",
}


class ColumnsForm(Questions):
    def __init__(self, data: QueryDict | None, work: Work) -> None:
        super().__init__(data, work)
        alike: dict[frozenset[str], list[int]] = {}
        for number, table in enumerate(work.tables):
            alike.setdefault(frozenset(table.columns), []).append(number)
        files = Counter(table.file for table in work.tables)
        # Files with no scores, which may hold the labels for another.
        self.label_tables = [
            number
            for number, *others in alike.values()
            if not others
            and files[work.tables[number].file] == 1
            and not suggest(work.tables[number].columns)["score"]
        ]
        self.groups = [Group(self, numbers) for numbers in alike.values()]
        self.fields["encoding"] = Select(
            "Encoding of the files",
            ({work.encoding: work.encoding} if work.encoding else {}) | ENCODINGS,
            hint="For a CSV file that Excel saved. Changing it starts these questions again.",
            blank="Unicode, or else Western European",
        )
        self.initial["encoding"] = work.encoding

    @property
    def chosen_encoding(self) -> str | None:
        return self["encoding"].data or None

    def layouts(self) -> list[Layout]:
        labels = {group.chosen_truth()[0] for group in self.groups}
        counted = [g for g in self.groups if g.chosen_scores() or g.numbers[0] not in labels]
        layouts = [layout for group in counted if (layout := group.layout())]
        self.require_answers()
        numbers = [n for each in layouts for n in (*each.tables, each.truth_table) if n is not None]
        read = {self.work.tables[number].file for number in numbers}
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
        self._label_tables = [number for number in form.label_tables if number not in numbers]
        self.may_hold_labels = numbers[0] in form.label_tables and len(form.work.names) > 1
        suggested = suggest(self.columns)
        earlier = initial.layout(form.work, numbers)
        was = earlier or self._suggestion(suggested)
        self.tables = self._ask_tables(was)
        self._ask_scores(was.scores, suggested["score"])
        self._ask_truth(was, suggested, is_answered=bool(earlier))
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
            hint="Where the file holds several experiments, which must not be counted as one. "
            "Next, you see the column’s values and choose those to keep.",
        )

    @property
    def has_more(self) -> bool:
        return any(field.value() for field in (self.more_ids, self.control_kind, self.filters))

    def chosen_scores(self) -> list[str]:
        return picked(self.scores, self.columns) + picked(self.more_scores, self.columns)

    def chosen_truth(self) -> tuple[int | None, str | None]:
        """The column, and its table if that is in another file."""
        return self._elsewhere.get(self.truth.data) or (None, picked_one(self.truth, self.columns))

    def layout(self) -> Layout | None:
        titles = self.titles if self.tables is None else picked(self.tables, self.titles)
        if not titles:
            return None
        scores = self.chosen_scores()
        self.form.insist(self.scores, scores, "Tick the column that holds the scores.")
        # A wide file's scores may be named "watermarked" or "copy edit", and so be suggested here.
        labels = [name for name in self.columns if len(scores) < 2 or name not in scores]
        holder, truth = self.chosen_truth()
        truth = truth if holder is not None or truth in labels else None
        condition = picked_one(self.condition, labels)
        if unclear := [name for name in self._maybe_verdicts if name not in scores]:
            advice = f"Choose one. “{unclear[0]}” may be the detector’s verdict, and not the truth."
            self.form.insist(self.truth, self.truth.data, advice)
        if truth and condition:
            advice = (
                "Tick only one or, if each is a different condition, choose no column that names "
                "the condition."
            )
            self.form.insist(self.scores, len(scores) < 2, advice)
        ids = picked(self.id, self.columns) + picked(self.more_ids, self.columns)
        filters = [name for name in picked(self.filters, self.columns) if name not in scores]
        if holder is not None:
            advice = "Choose the column that matches each text to its label in the other file."
            self.form.insist(self.id, self.id.data, advice)
            advice = "This file has a column of the same name. Rename one of them."
            self.form.insist(self.truth, truth not in (condition, *filters), advice)
        return Layout(
            tables=[self.titles[each] for each in titles],
            scores=initial.spelt(self.columns, scores),
            truth=truth,
            truth_table=holder,
            condition=condition,
            id="row" if self.id.data == BY_ROW else list(dict.fromkeys(ids)) or None,
            control_kind=picked_one(self.control_kind, self.columns),
            filters=[name for name in filters if name not in (truth, condition)],
        )

    def _suggestion(self, suggested: dict[str, list[str]]) -> Layout:
        work = self.form.work
        tables = [work.tables[number] for number in self.numbers]
        first = {part: names[0] for part, names in suggested.items() if names}
        was_passed_over = bool(work.layouts or work.mapping)
        truths: list[tuple[int | None, str]] = [(None, name) for name in suggested["truth"]]
        truths = truths or [
            (number, name)
            for number in self._label_tables
            if first.get("id") in work.tables[number].columns
            for name in suggest(work.tables[number].columns)["truth"]
        ]
        holder, truth = next((t for t in truths if not may_be_verdict(t[1])), (None, None))
        return Layout(
            tables=[
                number
                for number in self.numbers
                if not was_passed_over and naming.is_only_part(work.tables[number], work.tables)
            ],
            scores=naming.likeliest_scores(self.columns, tables[0].lists),
            truth=truth,
            truth_table=holder,
            condition=first.get("condition"),
            id=suggested["id"][:1] or None,
            control_kind=first.get("control_kind"),
            filters=list(dict.fromkeys(name for table in tables for name in table.settings)),
        )

    def _ask_truth(
        self, was: Layout, suggested: dict[str, list[str]], *, is_answered: bool
    ) -> None:
        tables = self.form.work.tables
        self._elsewhere = {
            token((number, name)): (number, name)
            for number in self._label_tables
            for name in tables[number].columns
        }
        choices = options(self.columns) | {
            key: f"{name} (in {tables[number].file})"
            for key, (number, name) in self._elsewhere.items()
        }
        none = "None: each file or score column is of one sort"
        is_open = not (is_answered or was.truth)
        self._maybe_verdicts = list(filter(may_be_verdict, suggested["truth"])) if is_open else []
        field = Select(
            "Column that says whether a text is watermarked",
            {NO_TRUTH: none} | choices if self._maybe_verdicts else choices,
            hint="From the record of how each text was made, never the detector’s own verdict.",
            blank="Choose one" if self._maybe_verdicts else none,
        )
        chosen = was.truth if was.truth_table is None else (was.truth_table, was.truth)
        self.truth = self.form.ask("truth", self.numbers, field, chosen and token(chosen))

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
        shown = initial.spelt(self.columns, [*likely, *chosen]) or self.columns
        self.scores = self._tick(
            "scores",
            "Columns of scores",
            shown,
            chosen,
            hint="The detector’s score, p-value or yes-or-no verdict. Tick more than one only "
            "where each is for a different condition or sort of text.",
        )
        others = initial.spelt(self.columns, set(self.columns) - set(shown))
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
