"""The API's descriptions of itself."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import extend_schema

from records.api import openapi
from records.api.responses import JSON
from records.api.views.base import PublicView
from records.domain.exports.schemas import document_schema, export_schema

OBJECT = {"type": "object"}
JSON_SCHEMA = "application/schema+json"


class OpenApi(PublicView):
    @extend_schema(
        operation_id="get_openapi", summary="Read this API's OpenAPI", responses={200: OBJECT}
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """OpenAPI 3.1, with every request and every answer."""
        return HttpResponse(_encoded(openapi.document), JSON)


class DocumentSchema(PublicView):
    @extend_schema(
        operation_id="get_document_schema",
        summary="Read the document's JSON Schema",
        responses={(200, JSON_SCHEMA): OBJECT},
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """The fields and their types. Only the API can check that the counts agree."""
        return HttpResponse(_encoded(document_schema), JSON_SCHEMA)


class ExportSchema(PublicView):
    @extend_schema(
        operation_id="get_export_schema",
        summary="Read the export's JSON Schema",
        responses={(200, JSON_SCHEMA): OBJECT},
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Every export, stored or calculated, is valid against it."""
        return HttpResponse(_encoded(export_schema), JSON_SCHEMA)


@cache
def _encoded(schema: Callable[[], dict[str, Any]]) -> bytes:
    return json.dumps(schema(), indent=1).encode()
