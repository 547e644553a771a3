"""A request's body, query and If-Match header, as plain data."""

import re
from typing import TypeVar

from django.http import HttpRequest
from pydantic import BaseModel
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.request import Request

from records.api.problems import PreconditionRequired
from records.domain.parsing import parse, parse_json
from records.domain.problems import Invalid, Problem

Query = TypeVar("Query", bound=BaseModel)

# Clients drop the quotes, and proxies that compress add W/ before or "-gzip" after.
_VERSION = re.compile(r'(?:W/)?"?([0-9]{1,15})(?:-[a-z]+)?"?')


def body(request: Request) -> object:
    """In place of DRF's `request.data`, which reads an empty body as an empty document."""
    if not request.body:
        raise ParseError("The body is empty. Send JSON, with a Content-Length header.")
    media_type = request.content_type.partition(";")[0].strip().lower()
    if media_type != "application/json":
        raise UnsupportedMediaType(media_type, "Send the header Content-Type: application/json.")
    return parse_json(request.body)


def query(request: HttpRequest, model: type[Query]) -> Query:
    """Parameters that the model does not name are ignored."""
    given = {name: values for name, values in request.GET.lists() if name in _names(model)}
    if repeated := [name for name, values in given.items() if len(values) > 1]:
        raise Invalid(Problem(f"/{name}", "duplicate", "Give this only once.") for name in repeated)
    return parse(model, {name: value for name, (value,) in given.items()})


def versions(request: Request) -> list[int]:
    """The versions that If-Match names. A tag that is not one of ours matches none."""
    header = request.META.get("HTTP_IF_MATCH", "").strip()
    if header in ("", "*"):
        raise PreconditionRequired(
            "Send If-Match with the ETag of the evaluation that you edited, so that you cannot"
            " overwrite someone else's change."
        )
    matches = (_VERSION.fullmatch(tag.strip()) for tag in header.split(","))
    return [int(match[1]) for match in matches if match]


def _names(model: type[BaseModel]) -> set[str]:
    return {field.alias or name for name, field in model.model_fields.items()}
