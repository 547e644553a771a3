"""Answers for requests that no view could serve: a problem for the API, otherwise a page."""

import errno
import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

API_PREFIX = "/api/v1/"


def refusal(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if request.path_info.startswith(API_PREFIX):
        title = HTTPStatus(status).phrase
        problem = {"type": "about:blank", "title": title, "status": status, "detail": detail}
        return JsonResponse(problem, status=status, content_type="application/problem+json")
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
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while handling the exception, wherever in the middleware it arose."""
    if not is_outage(sys.exception()):
        return refusal(request, 500, "Something went wrong on our side.")
    response = refusal(request, 503, "The site's storage is unavailable. Try again shortly.")
    response["Retry-After"] = "10"
    return response


def is_outage(error: BaseException | None) -> bool:
    """Whether the database, the cache or the disk is at fault, and not the code."""
    import redis

    if isinstance(error, OSError):
        return error.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS}
    return isinstance(
        error, OperationalError | InterfaceError | redis.ConnectionError | redis.TimeoutError
    )
