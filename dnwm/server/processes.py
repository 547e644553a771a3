"""The three long-running processes. `serve` starts each by running this module with its name."""

import gc
import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from threading import Thread
from typing import Any

from django.conf import settings

from records import orphans

STOP_SECONDS = 5


def web(ip: str, port: int) -> None:
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels
    from granian.server import Server

    Server(
        "dnwm.wsgi:application",
        address=ip,
        port=port,
        interface=Interfaces.WSGI,
        # HTTP/2 allows a body with no sign of it in the headers, which WSGI would read as empty.
        http=HTTPModes.http1,
        workers=settings.WEB_PROCESSES,
        # Each thread holds a database connection, and granian's default is hundreds.
        blocking_threads=max(settings.WEB_THREADS, settings.WEB_DOWNLOADS + 1),
        blocking_threads_idle_timeout=600,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS - 1,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    ).serve(target_loader=_load_application, wrap_loader=False)


def worker() -> None:
    _celery("worker", "--without-gossip", "--without-mingle", "--without-heartbeat")


def scheduler() -> None:
    _celery("beat")


def _celery(*arguments: str) -> None:
    from celery.exceptions import SecurityWarning

    from dnwm.celery import app

    # The command that started us has run Django's checks, which load every page's code.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Celery's warning about root is about unpickling messages, and ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.start(["--quiet", *arguments])


def _load_application() -> Callable[..., Any]:
    orphans.exit_with_parent()
    from dnwm.wsgi import application
    from records.web.public import page_cache

    Thread(target=page_cache.clear_regularly, daemon=True).start()
    # Now, so that the first reader does not wait for it.
    import_module(settings.ROOT_URLCONF)
    # Otherwise every so often a request waits while the collector goes through all of that code.
    gc.freeze()
    return application


if __name__ == "__main__":
    orphans.exit_when_closed(sys.stdin.fileno())
    match sys.argv[1:]:
        case ["web", ip, port]:
            web(ip, int(port))
        case ["worker"]:
            worker()
        case ["scheduler"]:
            scheduler()
