"""The OpenAPI document: drf-spectacular, told what all views share and how to read pydantic."""

from functools import cache
from threading import Lock
from typing import Any, is_typeddict

from django.urls import URLPattern, get_resolver
from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from rest_framework.views import APIView

from records.api import problems
from records.api.permissions import required_role
from records.api.queries import Query
from records.api.serializers import InvalidRequestSerializer, ProblemSerializer
from records.models import Role


def header(name: str, description: str, **options: Any) -> OpenApiParameter:
    return OpenApiParameter(name, str, "header", description=description, **options)


def refusal(description: str) -> OpenApiResponse:
    """For `extend_schema`'s `responses`, where `AutoSchema` cannot infer the status."""
    return OpenApiResponse(description=description)


_ON_SUCCESS = {"required": True, "response": [200, 201, 202]}
ETAG = header("ETag", "Names this version, for If-None-Match or If-Match.", **_ON_SUCCESS)
LINK = header("Link", "A related address, as RFC 8288 defines it.", **_ON_SUCCESS)
LOCATION = header("Location", "The address of what was made.", **_ON_SUCCESS)
IF_NONE_MATCH = header(
    "If-None-Match", "An ETag from an earlier answer. If it is still current, the answer is 304."
)
RETRY_AFTER = header("Retry-After", "Seconds to wait.", response=[429, 503])
WWW_AUTHENTICATE = header("WWW-Authenticate", "Always `Bearer`.", response=[401])

_NUMBER = {"type": "integer", "minimum": 0}
PATH_PARAMETERS = [
    OpenApiParameter(name, kind, "path", description=description)  # type: ignore[arg-type]
    for name, kind, description in [
        ("id", str, "Its id. An evaluation and its record have the same one."),
        ("n", _NUMBER, "Counted from 1."),
        ("index", _NUMBER, "The ledger entry's index."),
        ("slug", str, "The source's slug."),
        ("reference", str, "The reference that the reader was given."),
        ("job", _NUMBER, "The job's id."),
        ("story", _NUMBER, "The story's id, from `unchecked`."),
    ]
]

# drf-spectacular keeps the view that it is describing in a shared descriptor.
_generating = Lock()


@cache
def document() -> dict[str, Any]:
    patterns = [_as_drf(each) for each in get_resolver("records.api.urls").url_patterns]
    with _generating:
        schema: dict[str, Any] = SchemaGenerator(patterns=patterns).get_schema(public=True)  # type: ignore[no-untyped-call]
    return schema


def _as_drf(pattern: Any) -> Any:
    """drf-spectacular passes over plain Django views, so it is shown a DRF subclass of each."""
    if hasattr(pattern.callback, "cls"):
        return pattern
    view = pattern.callback.view_class
    subclass: Any = type(view.__name__, (view, APIView), {"__module__": view.__module__})
    return URLPattern(pattern.pattern, subclass.as_view())


class AutoSchema(openapi.AutoSchema):
    """Adds the headers and refusals that follow from a view's path, permission and input."""

    @property
    def role(self) -> Role | None:
        return required_role(self.view, self.method)

    @property
    def is_public_read(self) -> bool:
        return self.method == "GET" and self.role is None

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_auth(self) -> list[dict[str, Any]]:
        return [{"token": [self.role.value]}] if self.role else []

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"

    def get_override_parameters(self) -> list[Any]:
        in_path = [each for each in PATH_PARAMETERS if f"{{{each.name}}}" in self.path]
        caching = [ETAG, IF_NONE_MATCH] if self.is_public_read else []
        return [*in_path, *caching, RETRY_AFTER, WWW_AUTHENTICATE]

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation: Any = super().get_operation(*args, **kwargs)
        if "requestBody" in operation:
            operation["requestBody"]["required"] = True
        declared = {int(status): each for status, each in operation["responses"].items()}
        responses = {status: {"description": text} for status, text in self._implied(operation)}
        for status, response in (responses := responses | declared).items():
            if status >= 400:
                body = InvalidRequestSerializer if status == 422 else ProblemSerializer
                refused = OpenApiResponse(body, response["description"])
                response |= self._get_response_for_code(refused, str(status), [problems.MEDIA_TYPE])  # type: ignore[no-untyped-call]
        operation["responses"] = {str(status): responses[status] for status in sorted(responses)}
        return operation

    def _implied(self, operation: dict[str, Any]) -> list[tuple[int, str]]:
        body = next(iter(operation.get("requestBody", {}).get("content", ())), None)
        has_query = any(each["in"] == "query" for each in operation.get("parameters", ()))
        statuses = [
            (304, self.is_public_read, "You already have this version."),
            (400, True, "The request is malformed, or its body is empty."),
            (401, self.role, "The token is missing, unknown, expired or revoked."),
            (403, self.role not in (None, Role.REPORTER), f"This needs the {self.role} role."),
            (404, "{" in self.path, "There is no such thing."),
            (411, body, "The body has no Content-Length."),
            (413, body, "The body is too large."),
            (415, body, f"The body is not {body}."),
            (422, body or has_query, "The input has errors, which `errors` lists."),
            (503, True, "The site's storage is unavailable."),
        ]
        return [(status, description) for status, applies, description in statuses if applies]


class PydanticExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """drf-spectacular's own extension describes a model as output even where it is input."""

    priority = 1

    @classmethod
    def _matches(cls, target: Any) -> bool:
        return is_typeddict(target) or (isinstance(target, type) and issubclass(target, BaseModel))

    def get_name(self, auto_schema: Any, direction: str) -> str:
        return f"{self.target.__name__.removesuffix('Model')}{_suffix(direction)}"

    def get_identity(self, auto_schema: Any, direction: str) -> str:
        return self.get_name(auto_schema, direction)

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        schema = TypeAdapter(self.target).json_schema(
            ref_template="#/components/schemas/{model}" + _suffix(direction),
            schema_generator=_Untitled,
            mode="validation" if direction == "request" else "serialization",
        )
        definitions = {
            name + _suffix(direction): each for name, each in schema.pop("$defs", {}).items()
        }
        if Query in self.target.__mro__:
            fields = schema["properties"].items()
            return schema | {"properties": {n: _parameter(f, definitions) for n, f in fields}}
        for name, definition in definitions.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, definition, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
            assert auto_schema.registry[component].schema == definition, f"Two are named {name}."
        return schema


class _Untitled(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).replace("Model", "")

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _suffix(direction: str) -> str:
    return "Input" if direction == "request" else ""


def _parameter(field: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """A query parameter is left out rather than null, and its choices are given in place."""
    schema: dict[str, Any] = field.get("anyOf", [field])[0]
    if "$ref" in schema:
        schema = {"type": "string", "enum": definitions[schema["$ref"].rpartition("/")[2]]["enum"]}
    return schema | {"description": field.get("description")}
