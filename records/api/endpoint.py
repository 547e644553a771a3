from typing import Any

from django.http import HttpRequest, HttpResponseNotModified
from django.http.response import HttpResponseBase
from django.utils.http import parse_etags
from django.views import View
from rest_framework.request import Request
from rest_framework.views import APIView

from records.api import problems
from records.api.operations import PUBLIC, declared


class Endpoint(APIView):
    """The base of every API view. Each handler is decorated with an `Operation`."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        operation = declared(self, request.method)
        if operation and operation.role is PUBLIC and request.method in ("GET", "HEAD"):
            return self._read(request, **kwargs)
        response = super().dispatch(request, *args, **kwargs)
        response["Cache-Control"] = "no-store"
        return response

    def _read(self, request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        """A public read has nothing for DRF to authenticate, parse or render, so it goes direct."""
        response: HttpResponseBase
        try:
            response = self.get(request, **kwargs)  # type: ignore[attr-defined]
        except Exception as error:
            response = problems.answer(error)
        if _has_already(request, response):
            kept = {name: response[name] for name in ("ETag", "Link") if name in response}
            response = HttpResponseNotModified(headers=kept)
        # A cache may keep a copy but must ask before each use, so no correction is ever hidden.
        response["Cache-Control"] = "no-cache"
        return response

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Only the Allow header. DRF's own answer describes serializers, and there are none."""
        return View.options(self, request, *args, **kwargs)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Each address has one format, whatever is asked for."""
        return super().perform_content_negotiation(request, force=True)

    def perform_authentication(self, request: Request) -> None:
        """Left until a role is needed, so that an expired token cannot spoil a public request."""

    def handle_exception(self, exc: Exception) -> Any:
        return problems.answer(exc)


def _has_already(request: HttpRequest, response: HttpResponseBase) -> bool:
    held = request.META.get("HTTP_IF_NONE_MATCH")
    if not held or "ETag" not in response:
        return False
    # Compared weakly, because a proxy that compresses makes an ETag weak.
    tags = {tag.removeprefix("W/") for tag in parse_etags(held)}
    return "*" in tags or response["ETag"].removeprefix("W/") in tags
