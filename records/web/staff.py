"""What every staff page shares: who may see it, who is acting, and a sign-in that has expired."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from records.domain.problems import Invalid
from records.domain.refusals import Refused
from records.models import Interface, Role, User
from records.services.actors import Actor, require_role
from records.web.outcomes import refusal_page

View = Callable[..., HttpResponseBase]


def actor(request: HttpRequest) -> Actor:
    return Actor(request.user if isinstance(request.user, User) else None, Interface.WEB)


def signed_in(request: HttpRequest) -> User:
    """The person behind a request that `staff` has let through."""
    return require_role(actor(request).user, Role.REPORTER)


def staff(role: Role) -> Callable[[View], View]:
    """Keep a view for people with this role, uncached, and show its refusals as pages."""

    def decorate(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return _ask_to_sign_in(request)
            try:
                require_role(actor(request).user, role)
                return view(request, *args, **kwargs)
            except (Invalid, Refused) as error:
                return refusal_page(request, error)

        guarded.role = role  # type: ignore[attr-defined]
        return guarded

    return decorate


@never_cache
def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again voids the token of every open form, which must not cost what was typed."""
    if request.path == reverse("account_logout") and request.user.is_authenticated:
        context = {"is_stale": True}
        return render(request, "people/sign_out.html", context, status=HTTPStatus.FORBIDDEN)
    is_staff_page = request.resolver_match and hasattr(request.resolver_match.func, "role")
    # Another site's form must never be offered for sending with one click.
    is_ours = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    if is_staff_page and is_ours:
        return offer_to_resend(request)
    return render(request, "403_csrf.html", status=HTTPStatus.FORBIDDEN)


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return offer_to_resend(request)
    if "HX-Request" in request.headers:
        # Otherwise htmx would put the sign-in page inside the page that is open.
        return HttpResponse(status=HTTPStatus.FORBIDDEN, headers={"HX-Refresh": "true"})
    return redirect_to_login(request.get_full_path())


def offer_to_resend(
    request: HttpRequest, template: str = "desk/resend.html", status: int = HTTPStatus.FORBIDDEN
) -> HttpResponse:
    """Hand the form back to the browser. Nothing is stored: it may hold text to be redacted."""
    typed = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken" and "password" not in name
    ]
    return render(request, template, {"typed": typed}, status=status)
