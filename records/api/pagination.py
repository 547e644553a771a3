from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response

from records.selectors.paging import Page

NEXT = "The address of the next page, or null on the last."


class SelectorPagination(BasePagination):
    """Presents a selector's `Page`. The selectors cut their own, because the site shares them."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page: Page[Any] = queryset
        self.next = next_url(request, page)
        return page.items

    def get_paginated_response(self, data: object) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        fields = {"results": schema, "next": {"type": ["string", "null"], "description": NEXT}}
        return {"type": "object", "properties": fields, "required": list(fields)}


def next_url(request: HttpRequest, page: Page[Any]) -> str | None:
    return None if page.cursor is None else url_with(request, cursor=page.cursor)


def url_with(request: HttpRequest, **changes: object) -> str:
    """The request's own address, with some of its query parameters replaced."""
    query = urlencode({**request.GET.dict(), **changes})
    return f"{settings.SITE_URL}{request.path}{'?' if query else ''}{query}"
