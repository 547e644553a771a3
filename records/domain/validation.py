"""The one way in for a document, whether it came from a form, the API or a file."""

from typing import Any

from pydantic import BaseModel

from records.domain.completeness import Need, missing
from records.domain.consistency import contradictions
from records.domain.document import BLANK, SALVAGE, DocumentModel
from records.domain.fields import Document
from records.domain.parsing import MAX_PROBLEMS, parse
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
        model = parse(DocumentModel, data)
    except Invalid as error:
        problems = error.problems
        if not isinstance(data, dict):
            return {}, problems
        model = DocumentModel.model_validate(data, context=SALVAGE)
    read = _plain(model)
    # A form cannot tell an unticked box from an unanswered one, so neither may the document.
    read.setdefault("independent_trials", False)
    problems += [*contradictions(read), *missing(read, need=need)]
    document: Document = _compact(read, keep_places=bool(problems))
    if not problems and "sources" in document:
        document["sources"] = list(dict.fromkeys(document["sources"]))
    return document, problems[:MAX_PROBLEMS]


def document_from(data: object) -> object:
    """The document inside an export or the output of `dnwm tally`, or else the data itself."""
    if isinstance(data, dict) and data.keys() == {"conditions", "notes"}:
        return {"conditions": data["conditions"]}
    return data["document"] if isinstance(data, dict) and "document" in data else data


def _plain(value: Any) -> Any:
    """Dicts and lists, without the fields that were absent or held only blanks."""
    if isinstance(value, BaseModel):
        given = value.model_fields_set
        fields = ((name, _plain(item)) for name, item in vars(value).items() if name in given)
        return {name: item for name, item in fields if item not in _EMPTY}
    if isinstance(value, list):
        items = [_plain(item) for item in value]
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
