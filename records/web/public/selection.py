"""The conditions that a story has chosen, with `?conditions=KEY,KEY`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from django.http import QueryDict

from records.domain.documents import bases
from records.domain.documents.document import Document
from records.domain.exports.formats import Export
from records.domain.exports.shown import Shown, as_shown
from records.domain.problems import invalid


def keys(query: QueryDict) -> list[str]:
    """A form's checkboxes repeat the parameter, so that is accepted too. None means all."""
    given = (key.strip() for value in query.getlist("conditions") for key in value.split(","))
    return list(dict.fromkeys(filter(None, given)))


def every_key(export: Export) -> list[str]:
    return [item["key"] for item in bases.keyed_items(export["document"])]


def missing(export: Export, chosen: Sequence[str]) -> int:
    return len(set(chosen) - set(every_key(export)))


def only(export: Export, chosen: Sequence[str]) -> Shown:
    """The export cut down to these keys. `whole` is its document before the cut."""
    document = export["document"]
    if not chosen:
        return as_shown(export)
    wanted = set(chosen)

    def among[T: Mapping[str, Any]](items: Iterable[T]) -> list[T]:
        return [item for item in items if item["key"] in wanted]

    cut = {**document, bases.keyed_list(document): among(bases.keyed_items(document))}
    return as_shown(export) | {
        "whole": document,
        "document": cast(Document, cut),
        "results": among(export["results"]),
        "claim_checks": among(export.get("claim_checks", [])),
        "cautions": [
            each
            for each in export["cautions"]
            if each["condition"] is None or each["condition"] in wanted
        ],
    }


def exactly(export: Export, chosen: Sequence[str]) -> Shown:
    """As `only`, but a key that the edition lacks is refused."""
    if missing(export, chosen):
        detail = "This edition has no condition with one of those keys."
        raise invalid("/conditions", "invalid", detail)
    return only(export, chosen)


def extent(export: Export) -> str:
    """Says that there is more, so that a chosen result cannot pass for the whole test."""
    name = bases.keyed_list(export["document"])
    shown, total = len(every_key(export)), len([*bases.keyed_items(whole(export))])
    noun = "claims" if name == "claims" else "conditions"
    return f"This shows {shown} of the record’s {total} {noun}." if shown < total else ""


def whole(export: Export) -> Document:
    return as_shown(export).get("whole", export["document"])
