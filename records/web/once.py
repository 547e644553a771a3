"""A form that is sent twice acts once.

Django masks the CSRF token afresh each time that it draws a page, so the token and the answers
together identify one sending of one form. No form needs a field or a decorator for this. A view
shows that it has acted by redirecting, or with `acted`.
"""

import json
import logging
from dataclasses import dataclass
from hashlib import sha256
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from records.models import FormSubmission
from records.services import form_submissions
from records.web.staff import View, actor, offer_to_resend

TOKEN = "csrfmiddlewaretoken"
REPEATED = "That form had already been sent, so nothing was done a second time."

logger = logging.getLogger(__name__)


def repeatable[V: View](view: V) -> V:
    """For signing in and out. Their result is a cookie, and a second click discards the first's."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


def acted(response: HttpResponse, *, result_path: str) -> HttpResponse:
    """Mark a page that answers a successful POST itself. A repeat goes to `result_path`."""
    response.result_path = result_path  # type: ignore[attr-defined]
    return response


def is_guarded(view: View) -> bool:
    return not (getattr(view, "csrf_exempt", False) or getattr(view, "repeatable", False))


@dataclass(frozen=True, slots=True)
class Digests:
    """What `FormSubmission` keeps of a form. `answers` is blank for one that is only a button."""

    form: str
    answers: str

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        fields = [field for field in sorted(request.POST.lists()) if field[0] != TOKEN]
        files = [(name, list(map(_describe, sent))) for name, sent in request.FILES.lists()]
        content = json.dumps([request.path, fields, files])

        def keyed_by(salt: str) -> str:
            return salted_hmac(salt, content, algorithm="sha256").hexdigest()

        cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        answers = keyed_by(cookie) if cookie and (fields or files) else ""
        return cls(keyed_by(request.POST.get(TOKEN, "")), answers)


class ActOnceMiddleware(MiddlewareMixin):
    """It goes after CsrfViewMiddleware, so that it sees only forms that came from this site."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> HttpResponse | None:
        if not (is_guarded(view) and TOKEN in request.POST):
            return None
        digests = Digests.of(request)
        earlier = form_submissions.claim(digests.form)
        if earlier is None:
            request.claimed = digests  # type: ignore[attr-defined]
            if digests.answers:
                earlier = form_submissions.with_same_answers(digests.answers, actor(request).user)
        return _answer_repeat(request, earlier) if earlier else None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if digests := getattr(request, "claimed", None):
            try:
                _store_outcome(digests, response)
            except DatabaseError:
                # The view's answer is true, and an error page in its place would not be.
                logger.exception("The outcome of a form could not be stored.")
        return response


def _answer_repeat(request: HttpRequest, earlier: FormSubmission) -> HttpResponse:
    if earlier.result_path:
        messages.info(request, REPEATED)
        return acted(redirect(earlier.result_path), result_path=earlier.result_path)
    response = offer_to_resend(request, "desk/interrupted.html", HTTPStatus.CONFLICT)
    add_never_cache_headers(response)
    return response


def _store_outcome(digests: Digests, response: HttpResponseBase) -> None:
    # Without the query string, which could hold something that was typed.
    location = urlsplit(response.get("Location", "")).path
    if result_path := getattr(response, "result_path", ""):
        form_submissions.finish(digests.form, result_path=result_path)
    elif location and location != reverse("account_reauthenticate"):
        form_submissions.finish(digests.form, result_path=location, answers_digest=digests.answers)
    elif response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        # The failure may have come after the service committed.
        form_submissions.finish(digests.form)
    else:
        form_submissions.release(digests.form)


def _describe(file: UploadedFile[bytes]) -> tuple[str | None, str]:
    digest = sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return file.name, digest.hexdigest()
