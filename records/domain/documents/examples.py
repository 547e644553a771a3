"""The whole documents that ship with the product."""

from importlib.resources import files

from records.domain.documents.document import Document
from records.domain.documents.validation import Need, validate
from records.domain.input.parsing import parse_json

NAMES = ("illustrative", "kgw", "claim", "plan")


def example(name: str) -> Document:
    """A fresh copy, in normal form."""
    data = (files("records") / "examples" / f"{name}.json").read_bytes()
    return validate(parse_json(data), need=Need.PUBLISH)
