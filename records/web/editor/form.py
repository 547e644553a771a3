"""The document form as templates see it: a tree of parts, each with its answer and its problems."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.forms.utils import flatatt
from django.utils.text import Truncator

from records.domain import labels
from records.domain.bases import UNCOUNTED, is_plan
from records.domain.document import CONTEXT_GROUPS, DESCRIPTION, FIELDS
from records.domain.fields import UNDISCLOSED
from records.domain.problems import Problem
from records.domain.readers import MAX_TEXT
from records.domain.secrecy import holds_secret
from records.web.editor import uncounted
from records.web.editor.buttons import Outcome, undisclosable
from records.web.editor.form_data import FormData, by_key, leaves, without_blanks

# With more conditions than this, only those that need attention have their inputs on the page.
DRAWN = 20
# With no more than this, all of them start unfolded.
UNFOLDED = 3
# How many problems a list shows.
LISTED = 60

_ABOUT = ("title", "summary", "tested_on", "tested_by", "counted_by", "relationship", "reported_in")

Link = tuple[str, str, str]


class DocumentForm:
    def __init__(
        self,
        answers: FormData,
        *,
        problems: Iterable[Problem] = (),
        clashes: Iterable[Problem] = (),
        outcome: Outcome | None = None,
        opened: FormData | None = None,
    ) -> None:
        self.answers = answers
        self.problems = list(problems)
        self.outcome = outcome or Outcome()
        self.clashes = list(clashes)
        self.opened_conditions = by_key(opened or {})
        self.undisclosable = undisclosable(answers)
        self.fields = Part(self, "", "", answers)

        self.faulty = {parent for each in self.problems for parent in _lineage(each.pointer)}
        wanted = [self.outcome.focus, *(each.pointer for each in self.clashes)]
        self.unfolded = self.faulty.union(*map(_lineage, wanted))
        self.drawn = [part.pointer for part in self.conditions]
        if len(self.drawn) > DRAWN:
            self.drawn = [pointer for pointer in self.drawn if pointer in self.unfolded][:DRAWN]
        self.focus = self.home(self.outcome.focus)
        self.errors = self._placed(self.problems)
        self.warnings = self._placed(self.clashes)

    @cached_property
    def conditions(self) -> list["Condition"]:
        return [
            Condition(self, f"/conditions/{index}", "conditions", condition)
            for index, condition in enumerate(self.answers.get("conditions", ()))
        ]

    @property
    def planned_conditions(self) -> list[tuple["Condition", str]]:
        """Each with the limit that its controls could show."""
        return [
            (
                Condition(self, row.pointer, row.path, row.typed),
                uncounted.limit_for(row.typed or {}),
            )
            for row in self.fields["planned_conditions"].rows
        ]

    @property
    def offers_claim(self) -> bool:
        return uncounted.has_percentage(self.answers)

    @property
    def groups(self) -> list["Part"]:
        return [self.fields[name] for name in CONTEXT_GROUPS]

    @property
    def about_needs_attention(self) -> bool:
        return any(self.fields[name].needs_attention for name in _ABOUT)

    @property
    def error_summary(self) -> list[Link]:
        return self.links(self.problems)

    @property
    def clash_summary(self) -> list[Link]:
        return self.links(self.clashes)

    def links(self, problems: Iterable[Problem]) -> list[Link]:
        """The id to link to, the field in words and the message, in the order of the document."""
        found = sorted(problems, key=lambda problem: _position(problem.pointer))
        names = {"conditions": [{"name": each.heading} for each in self.conditions]}
        links = [
            (_id(self.home(each.pointer)), labels.describe(each.pointer, names), each.detail)
            for each in found[:LISTED]
        ]
        if more := len(found[LISTED:]):
            links.append(("", "", f"And {more:,} more."))
        return links

    def home(self, pointer: str) -> str:
        """The nearest place on the page: not everything has an input that can be seen."""
        match pointer.split("/")[1:]:
            case ["sources", *_]:
                return "/sources"
            case ["conditions", index, name, *_]:
                condition = f"/conditions/{index}"
                is_hidden = name in ("key", "evidence") and not pointer.endswith("/url")
                if is_hidden or condition not in self.drawn:
                    return condition
        return pointer

    def _placed(self, problems: Iterable[Problem]) -> dict[str, list[str]]:
        placed: dict[str, list[str]] = {}
        for each in problems:
            home = self.home(each.pointer)
            where = "" if home == each.pointer else f"{labels.label(each.pointer)}: "
            placed.setdefault(home, []).append(where + each.detail)
        return placed


class Part:
    """A field, a group of fields or a list. A template reaches a group's fields by name."""

    def __init__(self, form: DocumentForm, pointer: str, path: str, typed: Any) -> None:
        self.form, self.pointer, self.path = form, pointer, path
        self.typed: Any = typed or ""
        self.id = _id(pointer)
        self.field = FIELDS[path]

    def __getitem__(self, name: str) -> "Part":
        if name not in _names(self.path):
            raise KeyError(name)
        typed = self.typed.get(name) if isinstance(self.typed, dict) else None
        return Part(self.form, f"{self.pointer}/{name}", f"{self.path}/{name}".lstrip("/"), typed)

    @property
    def parts(self) -> list["Part"]:
        return [self[name] for name in _names(self.path)]

    @property
    def rows(self) -> list["Part"]:
        """An empty list shows one blank row."""
        return [
            Part(self.form, f"{self.pointer}/{index}", self.path, row)
            for index, row in enumerate(self.typed or [None])
        ]

    @property
    def hidden_inputs(self) -> Iterator[tuple[str, str]]:
        return leaves(self.typed or {}, self.pointer)

    @property
    def errors(self) -> list[str]:
        return self.form.errors.get(self.pointer, [])

    @property
    def warnings(self) -> list[str]:
        return self.form.warnings.get(self.pointer, [])

    @property
    def notice(self) -> str:
        return self.form.outcome.notice if self.pointer == self.form.focus else ""

    @property
    def messages(self) -> bool:
        return bool(self.errors or self.warnings or self.notice)

    @property
    def described_by(self) -> str:
        present = {"hint": self.field.about.hint, "messages": self.messages}
        return " ".join(f"{self.id}-{name}" for name, shown in present.items() if shown)

    @property
    def attributes(self) -> str:
        """For an input."""
        return self._attributes(
            {
                "name": self.pointer,
                "aria-describedby": self.described_by or None,
                "aria-invalid": "true" if self.errors and self.widget != "radios" else None,
            }
        )

    @property
    def target(self) -> str:
        """For the element around a group, so that links and buttons can lead to it."""
        return self._attributes({"tabindex": "-1"})

    def _attributes(self, own: dict[str, str | None]) -> str:
        return flatatt({"id": self.id, "autofocus": self.pointer == self.form.focus, **own})

    @property
    def needs_attention(self) -> bool:
        return self.pointer in self.form.unfolded

    @property
    def is_open(self) -> bool:
        return self.needs_attention or self.is_answered

    @property
    def is_answered(self) -> bool:
        return bool(without_blanks(self.typed))

    @property
    def label(self) -> str:
        label = self.field.about.question or self.field.about.label
        if is_plan(self.form.answers):
            label = labels.in_a_plan(label)
        return f"{label} {self.number}" if self.number else label

    @property
    def is_optional(self) -> bool:
        return self.field.about.need is None and not self.number

    @property
    def number(self) -> int | None:
        """A row's place in its list, from 1."""
        index = self.pointer.rpartition("/")[2]
        return int(index) + 1 if index.isdecimal() else None

    @property
    def widget(self) -> str:
        # A one-line input would drop the line breaks that came through the API or a file.
        is_line = self.field.widget == "text"
        return "long" if is_line and "\n" in self.typed else self.field.widget

    @property
    def choices(self) -> list[tuple[str, str]]:
        if self.path == "conditions/paired/baseline":
            others = (
                c for c in self.form.conditions if not self.pointer.startswith(f"{c.pointer}/")
            )
            choices = {other.typed["key"]: other.heading for other in others}
            stray = "A condition that was removed"
        else:
            choices = labels.choices(self.path) or {"yes": "Yes", "no": "No"}
            stray = self.typed
        if self.path == "input_basis":
            # Claims and plans have forms of their own.
            choices = {name: label for name, label in choices.items() if name not in UNCOUNTED}
        if self.path.startswith("threshold/") and is_plan(self.form.answers):
            choices.pop("test_set", None)
        elif self.field.may_be_undisclosed:
            choices[UNDISCLOSED] = labels.show(self.path, UNDISCLOSED)
        if self.typed:
            choices.setdefault(self.typed, stray)
        return list(choices.items())


class Condition(Part):
    @cached_property
    def heading(self) -> str:
        """Its name, unless that may hold a secret: messages and links repeat this."""
        name = self.typed.get("name", "")[:MAX_TEXT]
        if not name or holds_secret(name):
            return f"Condition {self.number}"
        return Truncator(name).chars(120)

    @property
    def anchor(self) -> str:
        """For its summary. A fold that took `target` would have its inputs skipped by Tab."""
        return self._attributes({})

    @property
    def description(self) -> list[Part]:
        return [self[name] for name in DESCRIPTION]

    @property
    def files(self) -> list[Part]:
        """A template cannot ask for `evidence.rows`, since a file has a field of that name."""
        return self["evidence"].rows

    @property
    def has_errors(self) -> bool:
        return self.pointer in self.form.faulty

    @property
    def needs_describing(self) -> bool:
        return any(part.needs_attention for part in self.description)

    @property
    def is_drawn(self) -> bool:
        return self.pointer in self.form.drawn

    @property
    def is_open(self) -> bool:
        return self.needs_attention or len(self.form.conditions) <= UNFOLDED

    @property
    def is_as_opened(self) -> bool:
        return bool(
            without_blanks(self.typed) == self.form.opened_conditions.get(self.typed["key"])
        )


def _names(path: str) -> list[str]:
    return [field.name for field in FIELDS[path].parts]


def _id(pointer: str) -> str:
    return pointer and "f" + pointer.replace("/", "-")


def _lineage(pointer: str) -> list[str]:
    steps = pointer.split("/")
    return ["/".join(steps[:depth]) for depth in range(2, len(steps) + 1)]


def _position(pointer: str) -> list[int]:
    position, path = [], ""
    for step in pointer.split("/")[1:]:
        names = _names(path)
        if step in names:
            position.append(names.index(step))
            path = f"{path}/{step}".lstrip("/")
        else:
            position.append(int(step) if step.isdecimal() else len(names))
    return position
