"""Forms whose questions and options come from the files."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from django.forms import BoundField
from django.http import QueryDict

from records.domain.problems import Invalid, Problem
from records.selectors.tallies import Table, Work
from records.web.forms import PageForm, Text


class Questions(PageForm):
    def __init__(self, data: QueryDict | None, work: Work) -> None:
        super().__init__(data)
        self.work = work
        self._unanswered: list[Problem] = []

    def ask(self, part: str, about: object, field: Text, initial: Any = None) -> BoundField:
        """Named after its subject, so that an old page's answer cannot land on another question."""
        name = f"{part}-{token(about)}"
        field.initial = initial
        self.fields[name] = field
        return self[name]

    def insist(self, field: BoundField, answer: object, advice: str) -> None:
        if not answer:
            self._unanswered.append(Problem(f"/{field.name}", "required", advice))

    def require_answers(self) -> None:
        if self._unanswered:
            raise Invalid(self._unanswered)


def token(subject: object) -> str:
    """What a form sends for a name or value, which a browser might not return as it was."""
    return sha256(ascii(subject).encode()).hexdigest()[:12]


def options(names: Iterable[str]) -> dict[str, str]:
    return {token(name): name for name in names}


def picked(field: BoundField | None, names: Iterable[str]) -> list[str]:
    sent = field.data if field is not None else []
    wanted = set(sent) if isinstance(sent, list) else {sent}
    return [name for name in names if token(name) in wanted]


def picked_one(field: BoundField | None, names: Iterable[str]) -> str | None:
    return next(iter(picked(field, names)), None)


def title(table: Table) -> str:
    return f"{table.file}: {table.rows}" if table.rows else table.file
