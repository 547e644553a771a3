"""Public pages are rendered once and kept in this process's memory, until the register changes."""

import pickle
import time
from collections.abc import Callable
from functools import lru_cache
from http import HTTPStatus
from threading import Lock

from cachetools import LRUCache
from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_vary_headers, set_response_etag

from records.selectors import stamp

MAX_BYTES = 64 * 2**20
MAX_SECONDS = 60

# What social sites and newsletters add to a link, often with a new value for each reader.
TRACKING = ("utm_", "fbclid", "gclid", "msclkid", "igshid", "mc_cid", "mc_eid")

_lock = Lock()


def get_or_render(request: HttpRequest, render: Callable[[], HttpResponse]) -> HttpResponse:
    # The stamp is read before rendering, so a page is never older than the stamp it is kept under.
    if _is_personal(request) or not (version := stamp.current()):
        return render()
    # With the date, because a plan becomes overdue without any write.
    pages = _pages(version, timezone.localdate())
    _drop_tracking(request)
    address = request.build_absolute_uri()
    with _lock:
        kept = pages.get(address)
    if kept:
        # A copy each time, because middleware adds to the response. Only we write these bytes.
        return pickle.loads(kept[1])  # type: ignore[no-any-return]
    response = render()
    if _is_shareable(request, response):
        set_response_etag(response)
        if request.session.accessed:
            patch_vary_headers(response, ["Cookie"])
        entry = address, pickle.dumps(response)
        if _size(entry) <= pages.maxsize:
            with _lock:
                pages[address] = entry
    return response


def clear() -> None:
    _pages.cache_clear()


def clear_regularly() -> None:
    """For a thread, so that redacted text also leaves a process that gets no more requests."""
    while True:
        time.sleep(MAX_SECONDS)
        clear()


@lru_cache(maxsize=1)
def _pages(*state: object) -> LRUCache[str, tuple[str, bytes]]:
    """A new state drops every older page. Django's own cache limits entries, but not bytes."""
    return LRUCache(MAX_BYTES, getsizeof=_size)


def _drop_tracking(request: HttpRequest) -> None:
    """From the request itself, so that no link in a kept page repeats one reader's tag."""
    if tags := [name for name in request.GET if name.startswith(TRACKING)]:
        query = request.GET.copy()
        for name in tags:
            del query[name]
        request.GET, request.META["QUERY_STRING"] = query, query.urlencode()  # type: ignore[assignment]


def _size(entry: tuple[str, bytes]) -> int:
    return sum(map(len, entry))


def _is_personal(request: HttpRequest) -> bool:
    """The visitor may be staff, or have a message waiting."""
    return not request.COOKIES.keys().isdisjoint(
        {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}
    )


def _is_shareable(request: HttpRequest, response: HttpResponse) -> bool:
    """Not a page with a CSRF token, such as the demo bar's, nor one that varies by a header."""
    return response.status_code == HTTPStatus.OK and not (
        request.META.get("CSRF_COOKIE_NEEDS_UPDATE") or response.cookies or "Vary" in response
    )
