"""What the form offers from other evaluations: their names for things, and their context."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from records.domain.documents.bases import ILLUSTRATIVE
from records.domain.documents.document import CONTEXT_GROUPS
from records.domain.documents.validation import Need, examine
from records.domain.input.fields import UNDISCLOSED
from records.domain.input.scalars import REDACTED
from records.domain.wording import labels
from records.models import Evaluation, State
from records.selectors import evaluations, records
from records.web.drafting.buttons import Outcome
from records.web.drafting.form_data import FormData, to_form_data

# Each field that offers names, with the register's filter that lists them.
NAMED = {
    "generator/model": "model",
    "generator/scheme": "scheme",
    "detector/implementation": "detector",
    "population/language": "language",
}
_TESTER = ("tested_by", "relationship")


class Earlier:
    """The newest evaluations, read only if a template asks."""

    def __init__(self, current: Evaluation | None) -> None:
        self.current = current

    @cached_property
    def documents(self) -> list[tuple[str, Mapping[str, Any]]]:
        return [
            (each.pk, each.head.document)
            for each in evaluations.newest_first().items
            if each != self.current and _is_usable(each)
        ]

    @property
    def contexts(self) -> list[tuple[str, str]]:
        return [
            (pk, document.get("title", "Untitled evaluation"))
            for pk, document in self.documents
            if any(_stated(document.get(name, {})) for name in CONTEXT_GROUPS)
        ]

    @property
    def names(self) -> list[tuple[str, list[str]]]:
        return [(path, self._names(path)) for path in NAMED]

    def _names(self, path: str) -> list[str]:
        group, name = path.split("/")
        names = [document.get(group, {}).get(name, "") for _, document in self.documents]
        names += records.filter_values(NAMED[path])
        # The register's own spelling comes last, so it is the one that is kept.
        spellings = {each.casefold(): each for each in names if each and _is_stated(each)}
        return [spellings[folded] for folded in sorted(spellings)]


def borrow_context(answers: FormData, evaluation_id: str) -> Outcome:
    """Fill blanks from an earlier evaluation, in each section that does not contradict it."""
    earlier = evaluations.find(evaluation_id)
    if earlier is None or not _is_usable(earlier):
        return Outcome("/context", "Choose an earlier evaluation first.")
    theirs: Mapping[str, Any] = earlier.head.document
    mine: Mapping[str, Any] = examine(answers, need=Need.DRAFT)[0]
    differing = []
    for section in ("", *CONTEXT_GROUPS):
        if section:
            given, own = _stated(theirs.get(section, {})), mine.get(section, {})
        else:
            given, own = _stated({name: theirs[name] for name in _TESTER if name in theirs}), mine
        # How one threshold was chosen, say, is not true of another.
        if any(own.get(name, value) != value for name, value in given.items()):
            differing.append(labels.in_sentence(labels.label(section)) if section else "tester")
        elif given:
            group = answers.setdefault(section, {}) if section else answers
            group |= to_form_data(given, section) | group
    notice = "Blanks were filled from the earlier evaluation. Check that each is true of this test."
    if differing:
        notice += f" Left alone, because your answers differ: {', '.join(differing)}."
    return Outcome("/context", notice)


def _is_usable(evaluation: Evaluation) -> bool:
    is_invented = evaluation.head.document.get("input_basis") == ILLUSTRATIVE
    return not is_invented and evaluation.state not in (State.WITHDRAWN, State.DISCARDED)


def _stated(group: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in group.items() if _is_stated(value)}


def _is_stated(value: object) -> bool:
    """That another evaluator kept something back says nothing about this one."""
    return value != UNDISCLOSED and REDACTED not in str(value)
