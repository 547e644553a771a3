"""Calling a service from a page, and showing why it refused."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from records.domain.problems import Invalid
from records.domain.refusals import Conflict, Forbidden, Gone, NotFound, Refused, Stale, TooMany
from records.web.forms import PageForm

STATUSES: dict[type[Exception], HTTPStatus] = {
    Invalid: HTTPStatus.UNPROCESSABLE_ENTITY,
    Forbidden: HTTPStatus.FORBIDDEN,
    NotFound: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    Stale: HTTPStatus.CONFLICT,
    Gone: HTTPStatus.GONE,
    TooMany: HTTPStatus.TOO_MANY_REQUESTS,
}


def attempt[T](form: PageForm, service: Callable[[], T]) -> T | None:
    """Call a service if the form was sent. If it refuses, the form says why and this gives None."""
    if not form.is_valid():
        return None
    try:
        return service()
    except Invalid as error:
        form.add_problems(error)
    except (Conflict, Forbidden, Stale, TooMany) as error:
        form.add_error(None, ValidationError(str(error), code=STATUSES[type(error)].name))
    return None


def form_page(request: HttpRequest, template: str, form: PageForm, **context: Any) -> HttpResponse:
    """A page with its form, under the status of whatever `attempt` put on that form."""
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    refusals = (each for each in STATUSES.values() if form.has_error(NON_FIELD_ERRORS, each.name))
    return render(request, template, {"form": form, **context}, status=next(refusals, status))


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. An empty POST is still a POST."""
    return request.POST if request.method == "POST" else None


def refusal_page(request: HttpRequest, error: Invalid | Refused) -> HttpResponse:
    status = STATUSES[type(error)].value
    detail = str(error)
    if isinstance(error, Invalid):
        detail = " ".join(problem.detail for problem in error.problems)
    return render(request, [f"{status}.html", "400.html"], {"detail": detail}, status=status)
