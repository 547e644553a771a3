"""Reading files in a child process, so that a tally that runs out of memory ends nothing else."""

import logging
import multiprocessing
import time
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue

import django
from django.db import connection

from records import orphans
from records.models import Job
from records.services.tallies import reading

_LIGHT_JOB_SECONDS = 1

logger = logging.getLogger(__name__)


# A child takes a second or more to start, which is longer than any step of a small tally. So one
# that had little to do, and so holds little memory, waits here for the next job.
_idle = SimpleQueue[ProcessPoolExecutor]()


def run_in_child(job: Job) -> None:
    child, seconds = _submit(job)
    is_reusable = False
    try:
        is_reusable = seconds.result() <= _LIGHT_JOB_SECONDS
    except BrokenProcessPool:
        logger.error("Job %s: its process was ended, probably for lack of memory", job.pk)
        reading.give_up(job)
    finally:
        if is_reusable and _idle.empty():
            _idle.put(child)
        else:
            child.shutdown()


def _submit(job: Job) -> tuple[ProcessPoolExecutor, Future[float]]:
    # A child that died while it waited is no fault of this job.
    with suppress(Empty, BrokenProcessPool):
        child = _idle.get_nowait()
        return child, child.submit(_run, job)
    # Spawned, because a forked child would inherit the worker's locks and connections.
    child = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=django.setup)
    return child, child.submit(_run, job)


def _run(job: Job) -> float:
    """Gives the seconds of processor time that the job took."""
    _prepare()
    start = time.process_time()
    try:
        reading.run(job)
    finally:
        connection.close()
    return time.process_time() - start


@cache
def _prepare() -> None:
    orphans.exit_with_parent()
    # When memory runs out, Linux then ends this process before the web server or the database.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    # Now, so that loading it does not count towards the first job's time.
    import_module("records.tally.engine")
