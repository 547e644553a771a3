"""A program written against the release's OpenAPI keeps working: the document may only grow."""

import gzip
import json
from pathlib import Path

import pytest

from records.api import openapi

RELEASED = json.loads(
    gzip.decompress((Path(__file__).parent / "openapi-0.1.0.json.gz").read_bytes())
)
# A reporter may now add a source, so nobody with a token is refused.
LIFTED = {("/sources", "post", "responses", "403"), ("/sources", "post", "security", "token")}
PROSE = {"description", "summary", "title"}


def facts(node, path=()):
    """What a document states, as paths to values, however its JSON Schema happens to be spelt."""
    if isinstance(node, list):
        for item in node:
            is_parameter = path[-1] == "parameters"
            yield from facts(item, (*path, item["in"], item["name"]) if is_parameter else path)
    elif isinstance(node, dict) and path[-1:] == ("properties",):
        for name, schema in node.items():
            yield (*path, name)
            yield from facts(schema, (*path, f"field {name}"))
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in ("anyOf", "oneOf", "allOf"):
                yield from facts(value, path)
            elif key not in PROSE:
                yield from facts(value, (*path, key))
    elif node is not None:
        yield (*path, node)


def is_demand(fact):
    """Whether it says that a request must hold something."""
    if fact[0] == "components":
        return fact[2].endswith("Input") and fact[-2] == "required"
    return "responses" not in fact and fact[-2:] == ("required", True)


@pytest.fixture(scope="module")
def documents():
    return [
        set(facts({part: each[part] for part in ("servers", "paths", "components")}))
        for each in (RELEASED, openapi.document())
    ]


def test_every_released_operation_parameter_status_header_and_field_is_still_there(documents):
    released, current = documents

    assert len(released) > 3000
    assert sorted((fact for fact in released - current if fact[1:5] not in LIFTED), key=str) == []


def test_no_released_request_needs_more_than_it_did(documents):
    released, current = documents
    known = {fact[:3] for fact in released}

    assert [fact for fact in current - released if fact[:3] in known and is_demand(fact)] == []
