"""The two kinds of view: `ViewSet` for DRF, and `PublicView` for reads of stored bytes."""

from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response, set_response_etag
from django.views import View
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from records.api.permissions import required_role
from records.api.problems import exception_handler, problem
from records.selectors.paging import Page


class ViewSet(GenericViewSet[Any]):
    lookup_url_kwarg = "id"
    lookup_value_converter = "str"

    def perform_authentication(self, request: Request) -> None:
        """Left until a role is needed, so that an expired token cannot spoil a public request."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # DRF would read an empty body as an empty document, and a PUT would then blank a draft.
        takes_body = self.action and self.parser_classes
        if takes_body and request.method in ("POST", "PUT", "PATCH") and request.stream is None:
            raise ParseError("The body is empty. Send one, with a Content-Length header.")

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        """Only the Allow header. The OpenAPI document describes the rest."""
        return Response()

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        if request.method in ("GET", "HEAD") and required_role(self, request.method) is None:
            return revalidated(
                request, response.render() if isinstance(response, Response) else response
            )
        response["Cache-Control"] = "no-store"
        return response

    def page_response(self, page: Page[Any]) -> Response:
        items = self.paginate_queryset(page)  # type: ignore[arg-type]
        return self.get_paginated_response(self.get_serializer(items, many=True).data)


class PublicView(View):
    """A plain Django view: there is nothing to authenticate, parse or serialise."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            response = super().dispatch(request, *args, **kwargs)
        except Exception as error:
            if (refusal := exception_handler(error)) is None:
                raise
            response = refusal
        if request.method == "HEAD" and isinstance(response, StreamingHttpResponse):
            response.streaming_content = []  # Or the server would make it all, only to drop it.
        return revalidated(request, response)

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response = problem(405, f'Method "{request.method}" not allowed.')
        response["Allow"] = "GET, HEAD, OPTIONS"
        return response


def revalidated(request: HttpRequest, response: Any) -> HttpResponseBase:
    """A cache may keep a copy but must ask before each use, so no correction is ever hidden."""
    response["Cache-Control"] = "no-cache"
    if response.status_code == 200 and "ETag" not in response:
        set_response_etag(response)
    if "HTTP_IF_NONE_MATCH" in request.META:
        conditional = get_conditional_response(request, response.get("ETag"), response=response)
        if conditional and conditional.status_code == 304:
            if "Link" in response:
                conditional["Link"] = response["Link"]
            return conditional
    return response  # type: ignore[no-any-return]
