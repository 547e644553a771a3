from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import get_resolver

from dnwm.http.errors import API_PREFIX, refusal
from records.domain.input.parsing import MAX_EXPORT_BYTES

Handler = Callable[[HttpRequest], HttpResponseBase]

UPLOAD_PATHS = {"/api/v1/tallies", "/desk/tallies"}
CALCULATE_PATH = "/api/v1/calculate"


def _is_upload(request: HttpRequest) -> bool:
    return request.method == "POST" and request.path_info in UPLOAD_PATHS


def limit_body(get_response: Handler) -> Handler:
    """Judge a body by its declared length, before any of it is read."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH")
        if not length:
            # WSGI would present a chunked body as an empty one.
            if "HTTP_TRANSFER_ENCODING" in request.META:
                return refusal(request, 411, "Send the body with a Content-Length header.")
        elif not str(length).isdecimal():
            return refusal(request, 400, "Content-Length must be a whole number of bytes.")
        elif _is_upload(request):
            if int(length) > settings.MAX_UPLOAD_SIZE:
                return refusal(request, 413, "The files come to more than 1 GB. Send fewer.")
        elif request.path_info == CALCULATE_PATH:
            if int(length) > MAX_EXPORT_BYTES:
                return refusal(request, 413, "Send a document of up to 1 MB or an export of 32 MB.")
        elif int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return refusal(request, 413, "The request is larger than 1 MB. Send less.")
        return get_response(request)

    return middleware


def answer_api_directly(get_response: Handler) -> Handler:
    """Skip the middleware below: the API has no sessions or forms, and they cost more than it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(API_PREFIX):
            return get_response(request)
        request.resolver_match = match = get_resolver().resolve(request.path_info)
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        if isinstance(response, SimpleTemplateResponse):
            response = response.render()
        if isinstance(response, HttpResponse) and response.content:
            response.headers["Content-Length"] = str(len(response.content))
        return response

    return middleware


def refuse_anonymous_uploads(get_response: Handler) -> Handler:
    """The CSRF check stores a whole upload before any view can ask who sent it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if _is_upload(request) and not request.user.is_authenticated:
            return redirect_to_login(request.path)
        return get_response(request)

    return middleware
