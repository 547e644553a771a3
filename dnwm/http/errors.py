"""Answers for requests that no view could serve: a problem for the API, otherwise a page."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.views import defaults

from records import outages
from records.api.problems import problem

API_PREFIX = "/api/v1/"


def refusal(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if request.path_info.startswith(API_PREFIX):
        return problem(status, detail)
    # Rendered without the request, because looking up its user needs the database.
    context = {"detail": detail, "publisher": settings.PUBLISHER}
    return HttpResponse(render_to_string([f"{status}.html", "400.html"], context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This site does not answer at that address. Its administrator sets DNWM_SITE_URL."
    else:
        detail = "The request was malformed, or had too many fields or files."
    return refusal(request, 400, detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith(API_PREFIX):
        return refusal(request, 404, "There is nothing at this address.")
    # Only to one of this site's own routes, so that "//other.example/" cannot lead away.
    page = request.path_info.rstrip("/")
    if request.method in ("GET", "HEAD") and page != request.path_info and is_valid_path(page):
        path, mark, query = request.get_full_path().partition("?")
        return HttpResponsePermanentRedirect(path.rstrip("/") + mark + query)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while handling the exception, wherever in the middleware it arose."""
    error = sys.exception()
    if not outages.is_outage(error):
        return refusal(request, 500, "Something went wrong on our side.")
    return unavailable(request, outages.explain(error))


def unavailable(request: HttpRequest, detail: str) -> HttpResponse:
    response = refusal(request, 503, detail)
    response["Retry-After"] = "10"
    return response
