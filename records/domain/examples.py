"""The whole documents that ship with the product."""

from importlib.resources import files

from records.domain.document import Document
from records.domain.parsing import parse_json
from records.domain.validation import Need, validate

NAMES = ("illustrative", "kgw", "claim", "plan")


def example(name: str) -> Document:
    """A fresh copy, in normal form."""
    data = (files("records") / "examples" / f"{name}.json").read_bytes()
    return validate(parse_json(data), need=Need.PUBLISH)
