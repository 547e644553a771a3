"""Whether the site is fit to serve: an address for monitors, and a guard on every request."""

import time
from contextlib import suppress

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from dnwm.http.errors import unavailable
from dnwm.http.middleware import Handler
from records.models import triggers
from records.selectors import status

SECONDS_BETWEEN_TRIGGER_CHECKS = 1


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """503 when a write could be lost or altered. The database's backend raises for its own faults.

    A host that can only refuse writes stays at 200, or a load balancer would stop its reads too.
    """
    if triggers.missing():
        return unavailable(request, status.UNPROTECTED)
    wrong = [each.subject.lower() for each in (status.key(), status.free_disk()) if not each.is_ok]
    text = f"degraded: {', '.join(wrong)}" if wrong else "ok"
    return HttpResponse(f"{text}\n", content_type="text/plain")


def require_triggers(get_response: Handler) -> Handler:
    """Serve nothing while history can be rewritten. Looking on every request would be slow."""
    is_protected, next_check = True, 0.0

    def middleware(request: HttpRequest) -> HttpResponseBase:
        nonlocal is_protected, next_check
        if time.monotonic() >= next_check:
            next_check = time.monotonic() + SECONDS_BETWEEN_TRIGGER_CHECKS
            # Static files and the calculator work while the database is down.
            with suppress(DatabaseError, InterfaceError):
                is_protected = not triggers.missing()
        return get_response(request) if is_protected else unavailable(request, status.UNPROTECTED)

    return middleware
