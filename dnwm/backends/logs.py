"""Logs that say what failed and where, without documents, tokens or one-time links."""

import logging
import traceback
from collections.abc import Mapping

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError
from django.http import HttpRequest
from django.template import TemplateDoesNotExist, TemplateSyntaxError

from records.outages import is_outage

# Any other exception's message may quote what it was given, as a failed constraint quotes its row.
QUOTABLE = (
    ImportError,
    ImproperlyConfigured,
    OperationalError,
    TemplateDoesNotExist,
    TemplateSyntaxError,
)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"
        chain = _causes(record.exc_info[1] if record.exc_info else None)
        # An outage fails everything in the same way, and tracebacks would only fill the disk.
        if outage := next(filter(is_outage, chain), None):
            return f"{heading.splitlines()[0]} ({_name(outage)})"
        return "\n".join([heading, *map(_traceback, reversed(chain))])


def _message(record: logging.LogRecord) -> str:
    request = getattr(record, "request", None)
    if isinstance(request, HttpRequest):
        # The pattern, not the path, which may be a one-time link.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        return f"{request.method} {route} answered {getattr(record, 'status_code', 'an error')}"
    if record.name == "celery.app.trace" and isinstance(record.args, Mapping):
        return f"Task {record.args.get('name')} {record.args.get('description', 'ran')}"
    return record.getMessage()


def _causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


def _traceback(error: BaseException) -> str:
    return "".join(["Traceback:\n", *traceback.format_tb(error.__traceback__), _name(error)])


def _name(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError):
        return f"{name}: {error.strerror}"
    # The first line only, because PostgreSQL can quote a statement or a row on the next.
    first_line = str(error).partition("\n")[0]
    return f"{name}: {first_line}" if isinstance(error, QUOTABLE) else name
