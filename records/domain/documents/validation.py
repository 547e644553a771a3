"""The one way in for a document, whether it came from a form, the API or a file."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from records.domain.documents import bases
from records.domain.documents.completeness import missing
from records.domain.documents.consistency import contradictions
from records.domain.documents.declaration import BLANK, SALVAGE, Need
from records.domain.documents.document import Document
from records.domain.input.parsing import MAX_PROBLEMS, checked
from records.domain.problems import Invalid, Problem

__all__ = ["Need", "document_from", "examine", "missing", "validate"]

_EMPTY: tuple[object, ...] = (BLANK, {}, [])


def validate(data: object, *, need: Need) -> Document:
    """The document in normal form. Raises `Invalid` with every problem at once."""
    document, problems = examine(data, need=need)
    if problems:
        raise Invalid(problems)
    return document


def examine(data: object, *, need: Need) -> tuple[Document, list[Problem]]:
    """The valid part of a document, and the problems with the rest.

    Where there are problems, a refused or blank list item stays as None, to keep the indexes.
    """
    problems: list[Problem] = []
    try:
        valid = checked(_adapter().validate_python, data)
    except Invalid as error:
        problems = error.problems
        if not isinstance(data, dict):
            return {}, problems
        valid = _adapter().validate_python(data, context=SALVAGE, extra="ignore")
    read = _without_blanks(valid)
    # A form cannot tell an unticked box from an unanswered one, so neither may the document.
    read.setdefault("independent_trials", False)
    problems += [*contradictions(read), *missing(read, need=need)]
    document: Document = _compact(read, keep_places=bool(problems))
    if not bases.is_counted(document):
        # So that a program which knows only counted records finds nothing to misread.
        document.setdefault("conditions", [])
    if bases.is_claim(document):
        document.pop("independent_trials", None)
    if not problems and "sources" in document:
        document["sources"] = list(dict.fromkeys(document["sources"]))
    return document, problems[:MAX_PROBLEMS]


def document_from(data: object) -> object:
    """The document inside an export or the output of `dnwm tally`, or else the data itself."""
    if isinstance(data, dict) and data.keys() - {"threshold"} == {"conditions", "notes"}:
        return {name: value for name, value in data.items() if name != "notes"}
    return data["document"] if isinstance(data, dict) and "document" in data else data


@cache
def _adapter() -> TypeAdapter[Document]:
    return TypeAdapter(Document)


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        fields = ((name, _without_blanks(item)) for name, item in value.items())
        return {name: item for name, item in fields if item not in _EMPTY}
    if isinstance(value, list):
        items = [_without_blanks(item) for item in value]
        return [] if all(item in _EMPTY for item in items) else items
    return value


def _compact(value: Any, *, keep_places: bool) -> Any:
    if isinstance(value, dict):
        return {
            name: _compact(item, keep_places=keep_places)
            for name, item in value.items()
            if item is not None
        }
    if isinstance(value, list):
        return [
            _compact(item, keep_places=keep_places) or None for item in value if item or keep_places
        ]
    return value
