"""What every staff page shares: who may see it, who is acting, and how refusals are shown."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from records.domain.problems import Invalid
from records.domain.refusals import Conflict, Forbidden, Gone, NotFound, Refused, Stale, TooMany
from records.models import Interface, Role, User
from records.services.actors import Actor
from records.web.forms import PageForm

T = TypeVar("T")
View = Callable[..., HttpResponseBase]

STATUSES: dict[type[Exception], HTTPStatus] = {
    Invalid: HTTPStatus.UNPROCESSABLE_ENTITY,
    Forbidden: HTTPStatus.FORBIDDEN,
    NotFound: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    Stale: HTTPStatus.CONFLICT,
    Gone: HTTPStatus.GONE,
    TooMany: HTTPStatus.TOO_MANY_REQUESTS,
}


def actor(request: HttpRequest) -> Actor:
    return Actor(request.user if isinstance(request.user, User) else None, Interface.WEB)


def signed_in(request: HttpRequest) -> User:
    """The person behind a request that `staff` has let through."""
    return actor(request).require(Role.REPORTER)


def staff(role: Role) -> Callable[[View], View]:
    """Keep a view for people with this role, uncached, and show its refusals as pages."""

    def decorate(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return _ask_to_sign_in(request)
            try:
                actor(request).require(role)
                return view(request, *args, **kwargs)
            except (Invalid, Refused) as error:
                return refusal_page(request, error)

        guarded.role = role  # type: ignore[attr-defined]
        return guarded

    return decorate


def attempt(form: PageForm, service: Callable[[], T]) -> T | None:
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


@never_cache
def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again voids the token of every open form, which must not cost what was typed."""
    is_staff_page = request.resolver_match and hasattr(request.resolver_match.func, "role")
    # Another site's form must never be offered for sending with one click.
    is_ours = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    if is_staff_page and is_ours:
        return _offer_to_resend(request)
    return render(request, "403_csrf.html", status=HTTPStatus.FORBIDDEN)


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _offer_to_resend(request)
    if "HX-Request" in request.headers:
        # Otherwise htmx would put the sign-in page inside the page that is open.
        return HttpResponse(status=HTTPStatus.FORBIDDEN, headers={"HX-Refresh": "true"})
    return redirect_to_login(request.get_full_path())


def _offer_to_resend(request: HttpRequest) -> HttpResponse:
    """Hand the form back to the browser. Nothing is stored: it may hold text to be redacted."""
    typed = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken" and "password" not in name
    ]
    return render(request, "desk/resend.html", {"typed": typed}, status=HTTPStatus.FORBIDDEN)
