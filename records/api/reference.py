"""The API's reference page, drawn from its OpenAPI document so that the two cannot disagree."""

import json
import re
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from records.api import openapi, responses

Json = dict[str, Any]

# Explained once, at the top of the page.
_EVERYWHERE = {"400", "401", "411", "413", "415", "503"}


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    api = settings.SITE_URL + openapi.document()["servers"][0]["url"]
    context = {"groups": _groups(), "body": _body(), "api": api}
    return render(request, "api/reference.html", context)


@cache
def _body() -> str:
    """Rendered once: it is long, and the same for everyone."""
    schemas = openapi.document()["components"]["schemas"]
    shapes = [_shape(name, schema) for name, schema in schemas.items()]
    return render_to_string("api/operations.html", {"groups": _groups(), "shapes": shapes})


@cache
def _groups() -> list[Json]:
    document = openapi.document()
    operations: dict[str, list[Json]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            described = _operation(method.upper(), path.removeprefix("/"), operation)
            operations.setdefault(operation["tags"][0], []).append(described)
    return [
        tag | {"title": tag["x-displayName"], "operations": operations[tag["name"]]}
        for tag in document["tags"]
        if tag["name"] in operations
    ]


def _operation(method: str, path: str, operation: Json) -> Json:
    return {
        "id": operation["operationId"],
        "method": method,
        "path": path,
        "summary": operation["summary"],
        "description": _prose(operation.get("description", "")),
        "role": operation["security"][0]["token"][0] if "security" in operation else None,
        "parameters": [
            _field(each["name"], each["schema"] | each, each.get("required", False))
            | {"place": each["in"]}
            for each in operation.get("parameters", [])
            if each["name"] != "If-None-Match"
        ],
        "body": _content(operation.get("requestBody", {})),
        "answers": [
            {
                "status": status,
                "description": _prose(answer["description"]),
                "content": _content(answer) if status < "300" else "",
                "headers": list(answer.get("headers", ())),
            }
            for status, answer in operation["responses"].items()
            if status not in _EVERYWHERE
        ],
    }


def _shape(name: str, schema: Json) -> Json:
    required = schema.get("required", ()) if name.endswith("Input") else ()
    return {
        "name": name,
        "description": _prose(schema.get("description", "")),
        "fields": [
            _field(field, definition, field in required)
            for field, definition in schema.get("properties", {}).items()
        ],
    }


def _field(name: str, schema: Json, required: bool) -> Json:
    default = schema.get("default")
    return {
        "name": name,
        "type": _type(schema),
        "required": required,
        "default": None if default is None else json.dumps(default),
        "description": _prose(schema.get("description", "")),
    }


def _content(part: Json) -> str:
    for media_type, content in part.get("content", {}).items():
        if "$ref" not in content["schema"]:
            return _prose(f"`{media_type}`")
        if media_type == responses.JSON:
            return _type(content["schema"])
        return format_html("{} as <code>{}</code>", _type(content["schema"]), media_type)
    return ""


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return format_html('<a href="#{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return format_html_join(" or ", "{}", ([_type(each)] for each in options))
    if isinstance(schema.get("type"), list):
        return format_html("{} or null", _type(schema | {"type": schema["type"][0]}))
    if "allOf" in schema:
        return _type(schema["allOf"][0])
    if "enum" in schema or "const" in schema:
        choices = filter(None, schema.get("enum") or [schema["const"]])
        return format_html_join(", ", "<code>{}</code>", ([choice] for choice in choices))
    if "items" in schema:
        return format_html("list of {}", _type(schema["items"]))
    kind: str = schema.get("format") or schema.get("type", "any value")
    # A limit that only keeps a database from overflowing would be noise.
    if "minimum" in schema and schema.get("maximum", 10**9) < 10**9:
        return f"{kind} from {schema['minimum']} to {schema['maximum']}"
    return kind


def _prose(markdown: str) -> SafeString:
    """Code spans are the only Markdown that the descriptions use."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(markdown)))
