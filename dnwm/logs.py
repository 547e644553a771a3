"""Logs that say what failed and where, without documents, tokens or one-time links."""

import logging
import traceback
from collections.abc import Mapping

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError
from django.http import HttpRequest
from django.template import TemplateDoesNotExist, TemplateSyntaxError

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
        error = record.exc_info[1] if record.exc_info else None
        return f"{heading}\n{_traceback(error)}" if error else heading


def _message(record: logging.LogRecord) -> str:
    request = getattr(record, "request", None)
    if isinstance(request, HttpRequest):
        # The pattern, not the path, which may be a one-time link.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        return f"{request.method} {route} answered {getattr(record, 'status_code', 'an error')}"
    if record.name == "celery.app.trace" and isinstance(record.args, Mapping):
        return f"Task {record.args.get('name')} {record.args.get('description', 'ran')}"
    return record.getMessage()


def _traceback(error: BaseException) -> str:
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\nwhich led to\n".join(
        "".join(["Traceback:\n", *traceback.format_tb(each.__traceback__), _name(each)])
        for each in reversed(chain)
    )


def _name(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError):
        return f"{name}: {error.strerror}"
    return f"{name}: {error}" if isinstance(error, QUOTABLE) else name
