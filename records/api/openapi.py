"""The OpenAPI document, from each handler's `Operation` and the pydantic models that it names."""

from functools import cache
from threading import Lock
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from records.api import problems, shapes
from records.api.operations import PUBLIC, Operation, Shape, declared
from records.models import Role

PATH_PARAMETERS = {
    "id": "Its id. An evaluation and its record have the same one.",
    "n": "Counted from 1.",
    "index": "The ledger entry's index.",
    "slug": "The source's slug.",
    "reference": "The reference that the reader was given.",
    "job": "The job's id.",
}
HEADERS = {
    "ETag": "Names this version, for If-None-Match or If-Match.",
    "Idempotency-Key": "Any unique text. A repeat answers with the evaluation that the first made.",
    "If-Match": "The ETag of the evaluation that you edited.",
    "If-None-Match": "An ETag from an earlier answer. If it is still current, the answer is 304.",
    "Link": "A related address, as RFC 8288 defines it.",
    "Location": "The address of what was made.",
    "Retry-After": "Seconds to wait.",
    "WWW-Authenticate": "Always `Bearer`.",
}
REFUSAL_HEADERS = {401: "WWW-Authenticate", 429: "Retry-After", 503: "Retry-After"}

# drf-spectacular keeps the view that it is describing in a shared descriptor.
_generating = Lock()


@cache
def document() -> dict[str, Any]:
    with _generating:
        schema: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return schema


class Inspector(AutoSchema):
    """Tells drf-spectacular about one handler."""

    @property
    def declared(self) -> Operation:
        operation = declared(self.view, self.method)
        assert operation, f"{self.method} {self.path} has no Operation."
        return operation

    def get_operation_id(self) -> str:
        return self.declared.name

    def get_summary(self) -> str:
        return self.declared.summary

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_auth(self) -> list[dict[str, Any]]:
        return [] if self.declared.role is PUBLIC else [{"token": [self.declared.role.value]}]

    def get_override_parameters(self) -> list[Any]:
        operation = self.declared
        query = _json_schema(operation.query, "validation") if operation.query else {}
        return [
            *(
                OpenApiParameter(name, _path_type(name), "path", description=description)
                for name, description in PATH_PARAMETERS.items()
                if f"{{{name}}}" in self.path
            ),
            *(
                _query_parameter(name, schema, query)
                for name, schema in query.get("properties", {}).items()
            ),
            *(_header(name, required=name == "If-Match") for name in operation.request_headers),
            *([_header("If-None-Match")] if self._is_conditional() else []),
            *(
                _header(name, required=True, response=[operation.status])
                for name in operation.headers
            ),
            *(_header(name, response=[code]) for code, name in REFUSAL_HEADERS.items()),
        ]

    def get_request_serializer(self) -> Any:
        body = self.declared.body
        return body and {self.declared.body_media_type: self._schema(body, "validation")}

    def get_response_serializers(self) -> Any:
        operation = self.declared
        answers: dict[Any, OpenApiResponse] = {
            (operation.status, operation.media_type): OpenApiResponse(
                self._schema(operation.answer, "serialization"), "Success."
            )
        }
        if self._is_conditional():
            answers[304] = OpenApiResponse(description="You already have this version.")
        for status, description in sorted(self._refusals().items()):
            shape = shapes.InvalidRequest if status == 422 else shapes.Problem
            answers[status, problems.MEDIA_TYPE] = OpenApiResponse(
                self._schema(shape, "serialization"), description
            )
        return answers

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        described = super().get_operation(*args, **kwargs)
        if described and self.declared.body:
            described["requestBody"]["required"] = True
        return described

    def _is_conditional(self) -> bool:
        operation = self.declared
        return self.method == "GET" and operation.role is PUBLIC and "ETag" in operation.headers

    def _refusals(self) -> dict[int, str]:
        operation = self.declared
        found = {
            400: "The request is malformed, or its body is empty.",
            503: "The site's storage is unavailable.",
        }
        if operation.role is not PUBLIC:
            found[401] = "The token is missing, unknown, expired or revoked."
        if operation.role not in (PUBLIC, Role.REPORTER):
            found[403] = f"This needs the {operation.role} role."
        if "{" in self.path:
            found[404] = "There is no such thing."
        if operation.body:
            found[411] = "The body has no Content-Length."
            found[413] = "The body is too large."
            found[415] = f"The body is not {operation.body_media_type}."
        if operation.body or operation.query:
            found[422] = "The input has errors, which `errors` lists."
        return found | dict(operation.refusals)

    def _schema(self, shape: Shape, mode: JsonSchemaMode) -> dict[str, Any]:
        """drf-spectacular's own pydantic support describes every model as an answer."""
        if isinstance(shape, dict):
            return shape
        schema = dict(_json_schema(shape, mode))
        name, suffix = shape.__name__.removesuffix("Model"), _suffix(mode)
        for each, definition in (schema.pop("$defs", {}) | {name: schema}).items():
            component = ResolvedComponent(each + suffix, "schemas", definition, each)  # type: ignore[no-untyped-call]
            self.registry.register_on_missing(component)
            assert self.registry[component].schema == definition, f"Two models are named {each}."
        return {"$ref": f"#/components/schemas/{name}{suffix}"}


class _Untitled(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).replace("Model", "")

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _suffix(mode: JsonSchemaMode) -> str:
    return "Input" if mode == "validation" else ""


@cache
def _json_schema(model: type[BaseModel], mode: JsonSchemaMode) -> dict[str, Any]:
    template = "#/components/schemas/{model}" + _suffix(mode)
    return model.model_json_schema(ref_template=template, schema_generator=_Untitled, mode=mode)


def _path_type(name: str) -> dict[str, Any]:
    is_number = name in ("n", "index", "job")
    return {"type": "integer", "minimum": 0} if is_number else {"type": "string"}


def _query_parameter(name: str, field: dict[str, Any], query: dict[str, Any]) -> OpenApiParameter:
    """A parameter is left out rather than null, and its choices are given in place."""
    schema = dict(field.get("anyOf", [field])[0])
    if "$ref" in schema:
        choices = query["$defs"][schema["$ref"].rpartition("/")[2].removesuffix("Input")]
        schema = {"type": "string", "enum": choices["enum"]}
    schema.pop("description", None)
    return OpenApiParameter(
        name,
        schema,
        required=name in query.get("required", ()),
        description=field.get("description", ""),
    )


def _header(name: str, **options: Any) -> OpenApiParameter:
    return OpenApiParameter(name, str, "header", description=HEADERS[name], **options)
