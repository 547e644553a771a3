"""The parts of the document form as templates see them, each with its answer and its problems."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.forms.utils import flatatt
from django.utils.text import Truncator

from records.domain.documents.bases import UNCOUNTED, is_plan
from records.domain.documents.document import DESCRIPTION, FIELDS
from records.domain.input.fields import UNDISCLOSED
from records.domain.input.scalars import MAX_TEXT
from records.domain.input.secrecy import holds_secret
from records.domain.wording import labels
from records.web.drafting.earlier import NAMED
from records.web.drafting.form_data import leaves, without_blanks

if TYPE_CHECKING:
    from records.web.drafting.form import DocumentForm


class Part:
    """A field, a group of fields or a list. A template reaches a group's fields by name."""

    def __init__(self, form: DocumentForm, pointer: str, path: str, typed: Any) -> None:
        self.form, self.pointer, self.path = form, pointer, path
        self.typed: Any = typed or ""
        self.id = html_id(pointer)
        self.field = FIELDS[path]

    def __getitem__(self, name: str) -> Part:
        if name not in names_in(self.path):
            raise KeyError(name)
        typed = self.typed.get(name) if isinstance(self.typed, dict) else None
        return Part(self.form, f"{self.pointer}/{name}", f"{self.path}/{name}".lstrip("/"), typed)

    @property
    def parts(self) -> list[Part]:
        return [self[name] for name in names_in(self.path)]

    @property
    def rows(self) -> list[Part]:
        """An empty list shows one blank row."""
        return [
            Part(self.form, f"{self.pointer}/{index}", self.path, row)
            for index, row in enumerate(self.typed or [None])
        ]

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
        # The grid has no room for a hint.
        has_hint = self.field.about.hint and self.path != "conditions/name"
        present = {"hint": has_hint, "messages": self.messages}
        return " ".join(f"{self.id}-{name}" for name, shown in present.items() if shown)

    @property
    def attributes(self) -> str:
        """For an input."""
        return self._attributes(
            {
                "name": self.pointer,
                "list": f"names/{self.path}" if self.path in NAMED and self.form.is_draft else None,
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
    def remaining(self) -> int:
        """How many answers it still needs."""
        return self.form.remaining[self.pointer]

    @property
    def is_unfinished(self) -> bool:
        return self.needs_attention or bool(self.remaining)

    @property
    def shown(self) -> str:
        """Its answer in words, for a closed fold to show. A suspected secret is not repeated."""
        if not self.typed or self.errors or holds_secret(self.typed[:MAX_TEXT]):
            return ""
        is_chosen = self.widget in ("radios", "select")
        return Truncator(dict(self.choices)[self.typed] if is_chosen else self.typed).chars(80)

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
    def own_description(self) -> list[Part]:
        return [part for part in self.description if part.path not in self.form.shared_paths]

    @property
    def exceptions(self) -> list[Part]:
        """The questions that are also asked once for all conditions."""
        return [part for part in self.description if part.path in self.form.shared_paths]

    @property
    def has_exceptions(self) -> bool:
        return any(part.is_open for part in self.exceptions)

    @property
    def cells(self) -> list[Part]:
        return [self["name"], *self["counts"].parts]

    @property
    def hidden_inputs(self) -> Iterator[tuple[str, str]]:
        """For all that is not in the grid."""
        return leaves(_outside_grid(self.typed), self.pointer)

    @property
    def files(self) -> list[Part]:
        """A template cannot ask for `evidence.rows`, since a file has a field of that name."""
        return self["evidence"].rows

    @property
    def has_errors(self) -> bool:
        return self.pointer in self.form.faulty

    @property
    def is_drawn(self) -> bool:
        return self.pointer in self.form.drawn

    @property
    def is_open(self) -> bool:
        return self.needs_attention or (self.form.is_draft and bool(self.remaining))

    @property
    def is_as_opened(self) -> bool:
        opened = self.form.opened_conditions.get(self.typed["key"], {})
        return _outside_grid(without_blanks(self.typed)) == _outside_grid(opened)


def _outside_grid(condition: dict[str, Any]) -> dict[str, Any]:
    return {name: typed for name, typed in condition.items() if name not in ("name", "counts")}


def names_in(path: str) -> list[str]:
    return [field.name for field in FIELDS[path].parts]


def html_id(pointer: str) -> str:
    return pointer and "f" + pointer.replace("/", "-")
