"""How allauth behaves here."""

import time
from collections.abc import Callable
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.decorators import reauthentication_required
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from records.clients import client_address
from records.models import User
from records.selectors import publisher
from records.web.staff import View

SIGNED_IN_AT = "signed_in_at"
TOO_MANY = "There have been too many failed attempts. Wait five minutes, then try again."

# Asks for the password unless it was given lately, then carries on with what was typed.
confirmed: Callable[[View], View] = reauthentication_required


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "incorrect_password": "That is not your password. Check it and try again.",
        "rate_limited": TOO_MANY,
        "too_many_login_attempts": TOO_MANY,
        "username_password_mismatch": "The username or password is wrong. Check both.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_ajax(self, request: HttpRequest) -> bool:
        """There is no JSON interface to signing in."""
        return False

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Our views say what happened in their own words."""

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        request.session[SIGNED_IN_AT] = time.time()

    def end_lockout(self, request: HttpRequest, user: User) -> None:
        """Forget the wrong guesses at a password that has just been replaced."""
        self._delete_login_attempts_cached_email(request, username=user.username)

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """Not straight after signing in, nor of the demo's cast, who have no passwords."""
        elapsed = time.time() - self.request.session.get(SIGNED_IN_AT, 0)
        has_password: bool = self.request.user.has_usable_password()
        return has_password and elapsed > settings.ACCOUNT_REAUTHENTICATION_TIMEOUT

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        detail = "Your account has been deactivated. An admin can reactivate it."
        return render(request, "403.html", {"detail": detail}, status=403)


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "That code is wrong, or has been used. Try the next one from your app."
    }

    def get_totp_issuer(self) -> str:
        return str(publisher.details()["name"])
