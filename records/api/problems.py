"""Refusals as RFC 9457 problems."""

from dataclasses import asdict
from http import HTTPStatus

from django.http import HttpResponse, JsonResponse
from rest_framework.exceptions import APIException

from records.domain import refusals
from records.domain.input.parsing import TooLarge
from records.domain.problems import Invalid
from records.services import reports

MEDIA_TYPE = "application/problem+json"
STATUSES: dict[type[Exception], HTTPStatus] = {
    refusals.Forbidden: HTTPStatus.FORBIDDEN,
    refusals.NotFound: HTTPStatus.NOT_FOUND,
    refusals.Conflict: HTTPStatus.CONFLICT,
    refusals.Gone: HTTPStatus.GONE,
    refusals.Stale: HTTPStatus.PRECONDITION_FAILED,
    refusals.TooMany: HTTPStatus.TOO_MANY_REQUESTS,
}
HEADERS: dict[int, dict[str, str]] = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": f"{reports.WINDOW.total_seconds():.0f}"},
}


class PreconditionRequired(APIException):
    status_code = 428


def problem(status: int, detail: str, **members: object) -> HttpResponse:
    title = HTTPStatus(status).phrase
    content = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return JsonResponse(
        content | members, status=status, content_type=MEDIA_TYPE, headers=HEADERS.get(status)
    )


def exception_handler(error: Exception, context: object = None) -> HttpResponse | None:
    """None for any other error, which Django then logs and answers with a 500 or 503."""
    if isinstance(error, TooLarge):
        return problem(413, str(error))
    if isinstance(error, Invalid):
        errors = [asdict(each) for each in error.problems]
        return problem(
            422, "The request has errors. Fix each one and send it again.", errors=errors
        )
    if isinstance(error, refusals.Refused):
        return problem(STATUSES[type(error)], str(error))
    if isinstance(error, APIException):
        return problem(error.status_code, str(error))
    return None
