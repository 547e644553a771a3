"""Each person's own page: byline, email address, password and API tokens."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from records.domain.problems import invalid
from records.models import Role, User
from records.selectors import people as accounts
from records.services import mail, people
from records.web.once import acted
from records.web.outcomes import attempt, form_page, posted
from records.web.people import forms
from records.web.people.adapter import confirmed
from records.web.staff import actor, signed_in, staff


@staff(Role.REPORTER)
@require_safe
def account(request: HttpRequest) -> HttpResponse:
    person = accounts.get(signed_in(request).pk)
    context = {
        "person": person,
        "sends_email": settings.SENDS_EMAIL,
        "tokens": accounts.tokens(person),
        "codes_left": accounts.recovery_codes_left(person),
    }
    return render(request, "people/account.html", context)


@staff(Role.REPORTER)
@confirmed
def details(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = forms.DetailsForm(posted(request), initial={"byline": user.byline, "email": user.email})
    if attempt(form, lambda: people.change_details(**form.typed(), actor=actor(request))):
        messages.success(request, "Your details are saved.")
        return redirect("account")
    return form_page(request, "people/details.html", form)


@staff(Role.REPORTER)
def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = forms.ChangePasswordForm(posted(request))
    if not user.has_usable_password():
        del form.fields["current_password"]

    def change() -> User:
        typed = form.typed()
        if user.has_usable_password():
            _confirm(user, typed.pop("current_password"))
        return people.change_password(**typed, actor=actor(request))

    if changed := attempt(form, change):
        update_session_auth_hash(request, changed)
        messages.success(request, "Your password is changed. You are signed out everywhere else.")
        return redirect("account")
    return form_page(request, "people/password.html", form)


def _confirm(user: User, current_password: str) -> None:
    """Through allauth, so that guesses here count towards the limits on signing in."""
    form = forms.ConfirmForm({"password": current_password}, user=user)
    if not form.is_valid():
        raise invalid("/current_password", "invalid", str(form.errors["password"][0]))


@staff(Role.REPORTER)
@confirmed
def new_token(request: HttpRequest) -> HttpResponse:
    form = forms.TokenForm(posted(request))
    user = signed_in(request)
    token = attempt(
        form, lambda: people.create_token(user=user, **form.typed(), actor=actor(request))
    )
    if token:
        page = render(request, "people/token.html", {"token": token})
        return acted(page, result_path=reverse("account"))
    return form_page(request, "people/new_token.html", form)


@staff(Role.REPORTER)
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    people.revoke_token(user_id=signed_in(request).pk, token_id=token_id, actor=actor(request))
    messages.success(request, "The token is revoked.")
    return redirect("account")


@staff(Role.REPORTER)
@require_POST
def switch_mail(request: HttpRequest) -> HttpResponse:
    on = request.POST.get("mail") == "on"
    mail.switch(on=on, actor=actor(request))
    messages.success(request, f"Desk emails are {'on' if on else 'off'}.")
    return redirect("account")
