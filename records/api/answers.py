"""Successful answers."""

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from pydantic import BaseModel

from records.selectors.paging import Page
from records.selectors.records import Stored

JSON = "application/json"


def address(name: str, *arguments: object, **query: object) -> str:
    return settings.SITE_URL + reverse(f"api:{name}", args=arguments, query=query)


def shaped(shape: type[BaseModel], value: object, *, status: int = 200) -> HttpResponse:
    return HttpResponse(_render(shape, value), JSON, status)


def stored(export: Stored) -> HttpResponse:
    return HttpResponse(export.body, JSON, headers={"ETag": f'"{export.sha256}"'})


def shaped_page(request: HttpRequest, shape: type[BaseModel], page: Page[Any]) -> HttpResponse:
    items = (_render(shape, item) for item in page.items)
    return listing(items, next_page(request, page))


def listing(items: Iterable[bytes], following: str | None) -> HttpResponse:
    """Each item's bytes go in untouched, so that a digest can be checked against them."""
    separated = [part for item in items for part in (b",", item)][1:]
    parts = [b'{"results":[', *separated, b'],"next":', json.dumps(following).encode(), b"}"]
    return HttpResponse(b"".join(parts), JSON)


def next_page(request: HttpRequest, page: Page[Any]) -> str | None:
    return None if page.cursor is None else this_address(request, cursor=page.cursor)


def this_address(request: HttpRequest, **changes: object) -> str:
    query = urlencode({**request.GET.dict(), **changes})
    return f"{settings.SITE_URL}{request.path}{'?' if query else ''}{query}"


def tagged(response: HttpResponse) -> HttpResponse:
    response["ETag"] = etag(response.content)
    return response


def etag(content: bytes) -> str:
    return f'"{sha256(content).hexdigest()}"'


def _render(shape: type[BaseModel], value: object) -> bytes:
    return shape.model_validate(value, from_attributes=True).model_dump_json().encode()
