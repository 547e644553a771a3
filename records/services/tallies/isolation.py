"""Reading files in a child process, so that a tally that runs out of memory ends nothing else."""

import logging
import multiprocessing
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import django

from records import orphans
from records.models import Job
from records.services.tallies import reading

logger = logging.getLogger(__name__)


def run_in_child(job: Job) -> None:
    # Spawned, because a forked child would inherit the worker's locks and connections.
    spawn = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(1, spawn, initializer=django.setup) as child:
            child.submit(_run, job).result()
    except BrokenProcessPool:
        logger.error("Job %s: its process was ended, probably for lack of memory", job.pk)
        reading.give_up(job)


def _run(job: Job) -> None:
    orphans.exit_with_parent()
    # When memory runs out, Linux then ends this process before the web server or the database.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    reading.run(job)
