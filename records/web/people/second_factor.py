"""allauth's pages for an authenticator app, with each change written to the change log."""

from contextlib import nullcontext
from typing import Any

from allauth.mfa.recovery_codes.views import GenerateRecoveryCodesView, ViewRecoveryCodesView
from allauth.mfa.totp.internal.auth import SECRET_SESSION_KEY
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.utils.safestring import mark_safe
from django.views.generic import FormView

from records.selectors import people as accounts
from records.services import people
from records.services.lock import writing
from records.web.people.forms import FirstCodeForm
from records.web.staff import actor, signed_in


class Logged(FormView):  # type: ignore[type-arg]
    change: str
    needs_second_factor: bool
    message: str

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # Under the lock from the check to the log entry, so that a double click changes it once.
        with writing() if request.method == "POST" else nullcontext():
            if accounts.has_second_factor(signed_in(request)) != self.needs_second_factor:
                return redirect(
                    "account" if self.needs_second_factor else "mfa_view_recovery_codes"
                )
            return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: BaseForm) -> HttpResponse:
        people.note_second_factor(change=self.change, actor=actor(self.request))
        messages.success(self.request, self.message)
        return super().form_valid(form)


class TurnOn(Logged, ActivateTOTPView):  # type: ignore[misc]
    template_name = "people/second_factor_on.html"
    form_class = FirstCodeForm
    needs_second_factor = False
    change = "Turned on"
    message = "Your second factor is on."

    def get_form(self, form_class: Any = None) -> Any:
        """allauth makes a key on every visit, which would void the one that was just scanned."""
        session = self.request.session
        shown = session.get(SECRET_SESSION_KEY)
        form: Any = super().get_form(form_class)
        if shown:
            form.secret = session[SECRET_SESSION_KEY] = shown
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        secret = context["form"].secret
        return context | {
            # In the page itself, since the content security policy allows no data: image.
            "qr_code": mark_safe(context["totp_svg"].partition("?>")[2]),
            "key": " ".join(secret[start : start + 4] for start in range(0, len(secret), 4)),
        }


class TurnOff(Logged, DeactivateTOTPView):  # type: ignore[misc]
    template_name = "people/second_factor_off.html"
    success_url = reverse_lazy("account")
    needs_second_factor = True
    change = "Turned off"
    message = "Your second factor is off."


class NewCodes(Logged, GenerateRecoveryCodesView):  # type: ignore[misc]
    template_name = "people/new_recovery_codes.html"
    needs_second_factor = True
    change = "New recovery codes"
    message = "Your old recovery codes no longer work."


class Codes(ViewRecoveryCodesView):  # type: ignore[misc]
    template_name = "people/recovery_codes.html"
