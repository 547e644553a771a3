"""A streamed answer holds a thread until its reader has taken it, so only some threads may."""

from collections.abc import Iterator
from itertools import chain
from threading import Semaphore

from django.conf import settings
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase

from dnwm.http.errors import unavailable
from dnwm.http.middleware import Handler

# The server takes this much in one piece, without waiting for the reader.
SMALL = 2**20
BUSY = "Too many large downloads are under way. Try again shortly."


class _Download:
    """Django closes a response's content when the response ends, whether or not it was read."""

    def __init__(self, chunks: Iterator[bytes], slots: Semaphore) -> None:
        self.chunks = chunks
        self.close = slots.release

    def __iter__(self) -> Iterator[bytes]:
        return self.chunks


def limit_downloads(get_response: Handler) -> Handler:
    slots = Semaphore(settings.WEB_DOWNLOADS)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if not isinstance(response, StreamingHttpResponse):
            return response
        chunks = iter(response)
        start = _read_start(chunks)
        if len(start) <= SMALL:
            response.streaming_content = [start]
        elif slots.acquire(blocking=False):
            response.streaming_content = _Download(chain([start], chunks), slots)
        else:
            return unavailable(request, BUSY)
        return response

    return middleware


def _read_start(chunks: Iterator[bytes]) -> bytes:
    """All of a small download, or just enough of a large one to tell that it is large."""
    start = bytearray()
    for chunk in chunks:
        start += chunk
        if len(start) > SMALL:
            break
    return bytes(start)
