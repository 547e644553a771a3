"""The conditions that a story has chosen, with `?conditions=KEY,KEY`."""

from collections.abc import Sequence

from django.http import QueryDict

from records.domain import bases
from records.domain.document import Document
from records.domain.export import Json
from records.domain.formats import Export
from records.domain.problems import invalid


def keys(query: QueryDict) -> list[str]:
    """A form's checkboxes repeat the parameter, so that is accepted too. None means all."""
    given = (key.strip() for value in query.getlist("conditions") for key in value.split(","))
    return list(dict.fromkeys(filter(None, given)))


def every_key(export: Export) -> list[str]:
    return [item["key"] for item in bases.keyed_items(export["document"])]


def missing(export: Export, chosen: Sequence[str]) -> int:
    return len(set(chosen) - set(every_key(export)))


def only(export: Export, chosen: Sequence[str]) -> Json:
    """The export cut down to these keys. `whole` is its document before the cut."""
    document = export["document"]
    if not chosen:
        return export
    wanted = set(chosen)

    def among(items: list[Json]) -> list[Json]:
        return [item for item in items if item["key"] in wanted]

    name = bases.keyed_list(document)
    return export | {
        "whole": document,
        "document": document | {name: among(document[name])},
        "results": among(export["results"]),
        "claim_checks": among(export.get("claim_checks", [])),
        "cautions": [
            each
            for each in export["cautions"]
            if each["condition"] is None or each["condition"] in wanted
        ],
    }


def exactly(export: Export, chosen: Sequence[str]) -> Json:
    """As `only`, but a key that the edition lacks is refused."""
    if missing(export, chosen):
        detail = "This edition has no condition with one of those keys."
        raise invalid("/conditions", "invalid", detail)
    return only(export, chosen)


def extent(export: Export) -> str:
    """Says that there is more, so that a chosen result cannot pass for the whole test."""
    name = bases.keyed_list(export["document"])
    shown, total = (len(each[name]) for each in (export["document"], whole(export)))
    noun = "claims" if name == "claims" else "conditions"
    return f"This shows {shown} of the record’s {total} {noun}." if shown < total else ""


def whole(export: Export) -> Json:
    document: Document = export.get("whole", export["document"])
    return document
