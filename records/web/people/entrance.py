"""Getting in: one-time links, the second step of signing in, and forgotten passwords."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from allauth.mfa.base.views import AuthenticateView
from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from records.domain.refusals import Gone, TooMany
from records.models import User
from records.selectors import people as accounts
from records.services import people
from records.web.once import acted
from records.web.outcomes import attempt, form_page, posted
from records.web.people import forms


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST spends the link, because mail scanners and chat previews open it first."""
    try:
        invited = accounts.link(secret).user
        form = _welcome_form(request, invited)
        service = people.join if invited else people.create_first_admin
        user = attempt(form, lambda: service(secret=secret, **form.typed()))
    except Gone:
        return render(request, "people/link_gone.html", status=410)
    if user is None:
        return form_page(request, "people/welcome.html", form, invited=invited)
    get_adapter(request).end_lockout(request, user)
    logout(request)
    # This goes on to ask for their second factor, if they have one.
    response: HttpResponse = perform_login(request, user)
    return response


def _welcome_form(request: HttpRequest, invited: User | None) -> forms.AccountForm:
    if invited is None:
        return forms.FirstAdminForm(posted(request))
    if invited.has_usable_password():
        return forms.NewPasswordForm(posted(request))
    return forms.JoinForm(posted(request), initial={"byline": invited.byline})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def forgotten(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_EMAIL:
        return render(request, "people/ask_an_admin.html")
    form = forms.ForgottenForm(posted(request))

    def send() -> object:
        email = form.typed()["email"]
        if not ratelimit.consume(request, action="reset_password", key=email.strip().lower()):
            raise TooMany("There have been too many requests. Wait an hour, or ask an admin.")
        return people.email_reset_links(email=email)

    if attempt(form, send):
        page = render(request, "people/reset_sent.html")
        return acted(page, result_path=reverse("account_login"))
    return form_page(request, "people/forgotten.html", form)


@never_cache
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    """A page asks this before it sends a form, so that it need not leave what was typed."""
    return JsonResponse({"signed_in": request.user.is_authenticated})


class SecondStep(AuthenticateView):  # type: ignore[misc]
    template_name = "people/second_step.html"

    def _build_forms(self) -> Any:
        """allauth takes a POST with no code for a security key, which is not offered here."""
        self.webauthn_form = None
        self.auth_form = forms.CodeForm(user=self.stage.login.user, data=posted(self.request))
        return self.auth_form
