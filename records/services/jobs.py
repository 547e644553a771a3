"""Work that is owed. The row is written with its cause; the message to Celery may be lost."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta

from celery import current_app
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from records.domain.refusals import Conflict
from records.models import Action, Job, Role
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing

LEASE = timedelta(seconds=15)
RETRY_AFTER = timedelta(seconds=10)
MOST_FAILURES = 3

logger = logging.getLogger(__name__)


class Unfinished(Exception):
    """A job could not do all of its work. The message is for the desk."""


def enqueue(kind: Job.Kind, **details: object) -> Job:
    job = Job.objects.create(kind=kind, **details)
    _wake_after_commit(job.pk)
    return job


@writing()
def retry(*, job_id: int, actor: Actor) -> None:
    actor.require(Role.EDITOR)
    failed = Job.objects.filter(pk=job_id, state=Job.State.FAILED)
    if not failed.update(state=Job.State.OWED, failures=0, leased_until=timezone.now()):
        raise Conflict("That job is no longer waiting to be retried.")
    changelog.record(Action.JOB_RETRIED, actor, subject=f"Job {job_id}")
    _wake_after_commit(job_id)


def sweep() -> None:
    """Wake a worker for each job whose message was lost, or whose worker died."""
    for job_id in _unattended().order_by("pk").values_list("pk", flat=True):
        _wake(job_id)


def run(job_id: int, runners: Mapping[str, Callable[[Job], None]]) -> None:
    """Do a job, unless it is finished or another worker has it."""
    if not _unattended().filter(pk=job_id).update(leased_until=timezone.now() + LEASE):
        return
    row = Job.objects.filter(pk=job_id)
    job = row.get()
    try:
        with _keeping_lease(row):
            runners[job.kind](job)
    except Exception as error:
        logger.error("Job %s failed: %s", job_id, describe(error))
        # A database that is restarting or full will come back, and the job should wait for it.
        failures = job.failures + (not isinstance(error, OperationalError))
        row.update(
            state=Job.State.FAILED if failures >= MOST_FAILURES else Job.State.OWED,
            failures=failures,
            error=describe(error),
            leased_until=timezone.now() + RETRY_AFTER,
        )
    else:
        row.update(state=Job.State.DONE, done=Coalesce(F("total"), F("done")), error="")


def describe(error: Exception) -> str:
    if isinstance(error, Unfinished):
        return str(error)
    # The first line only: a database puts the offending row's text on the next.
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"


def _unattended() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.OWED, leased_until__lte=timezone.now())


@contextmanager
def _keeping_lease(row: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            # A missed renewal only lets a second worker join in, which every job allows for.
            with suppress(DatabaseError):
                row.update(leased_until=timezone.now() + LEASE)
            connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _wake_after_commit(job_id: int) -> None:
    # In a thread, because sending blocks for as long as the broker is down.
    transaction.on_commit(threading.Thread(target=_wake, args=[job_id], daemon=True).start)


def _wake(job_id: int) -> None:
    try:
        current_app.send_task("records.run_job", args=[job_id], retry=False)
    except Exception as error:
        logger.warning("Job %s waits for the next sweep: %s", job_id, type(error).__name__)
