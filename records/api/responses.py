"""Responses made from stored bytes, and the headers that go with them."""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256

from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse

from records.selectors.records import Stored

JSON = "application/json"


def absolute_url(name: str, *arguments: object, **query: object) -> str:
    return settings.SITE_URL + reverse(f"api:{name}", args=arguments, query=query)


def export_response(export: Stored) -> HttpResponse:
    return HttpResponse(export.body, JSON, headers={"ETag": f'"{export.sha256}"'})


def json_page(items: Iterable[bytes], next_url: str | None) -> Iterator[bytes]:
    """Each item's bytes go in untouched, so that a digest can be checked against them."""
    yield b'{"results":['
    for position, item in enumerate(items):
        if position:
            yield b","
        yield item
    yield b'],"next":%s}' % json.dumps(next_url).encode()


def etag(version: str) -> str:
    return f'"{sha256(version.encode()).hexdigest()}"'
