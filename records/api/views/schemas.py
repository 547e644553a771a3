"""The API's descriptions of itself."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse

from records.api import answers, openapi
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, Operation
from records.domain.schemas import document_schema, export_schema

OBJECT = {"type": "object"}
JSON_SCHEMA = "application/schema+json"


class OpenApi(Endpoint):
    @Operation(
        name="get_openapi",
        summary="Read this API's OpenAPI",
        role=PUBLIC,
        answer=OBJECT,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """OpenAPI 3.1, with every request and every answer."""
        return answers.tagged(HttpResponse(_written(openapi.document), answers.JSON))


class Document(Endpoint):
    @Operation(
        name="get_document_schema",
        summary="Read the document's JSON Schema",
        role=PUBLIC,
        answer=OBJECT,
        media_type=JSON_SCHEMA,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """The fields and their types. Only the API can check that the counts agree."""
        return answers.tagged(HttpResponse(_written(document_schema), JSON_SCHEMA))


class Export(Endpoint):
    @Operation(
        name="get_export_schema",
        summary="Read the export's JSON Schema",
        role=PUBLIC,
        answer=OBJECT,
        media_type=JSON_SCHEMA,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Every export, stored or calculated, is valid against it."""
        return answers.tagged(HttpResponse(_written(export_schema), JSON_SCHEMA))


@cache
def _written(schema: Callable[[], dict[str, Any]]) -> bytes:
    return json.dumps(schema(), indent=1).encode()
