"""What a record is: counts, a claim that gives none, or a plan to get some."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

Basis = Literal["user_reported", "illustrative", "claimed", "planned"]

REPORTED, ILLUSTRATIVE, CLAIMED, PLANNED = "user_reported", "illustrative", "claimed", "planned"
UNCOUNTED = (CLAIMED, PLANNED)
NAMES = {REPORTED: "Reported test", ILLUSTRATIVE: "Illustrative", CLAIMED: "Claim", PLANNED: "Plan"}
# The lists whose items have keys, and are matched by them across editions. A document has one.
KEYED_LISTS = ("conditions", "claims", "planned_conditions")


def is_claim(document: Mapping[str, Any]) -> bool:
    return document.get("input_basis") == CLAIMED


def is_plan(document: Mapping[str, Any]) -> bool:
    return document.get("input_basis") == PLANNED


def is_counted(document: Mapping[str, Any]) -> bool:
    """A draft that does not say what it is counts as counted."""
    return document.get("input_basis") not in UNCOUNTED


def keyed_list(document: Mapping[str, Any]) -> str:
    """The name of the list that this document is made of."""
    if is_counted(document):
        return "conditions"
    return "claims" if is_claim(document) else "planned_conditions"


def keyed_items(document: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    return (item for name in KEYED_LISTS for item in document.get(name, ()))
