"""Background work. A job's row is written with its cause; the message to Celery may be lost."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta

from celery import current_app
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from records import outages
from records.domain.refusals import Conflict
from records.models import Action, Heartbeat, Job, Role
from records.services import changelog, heartbeats
from records.services.actors import Actor
from records.services.lock import writing

LEASE = timedelta(seconds=15)
RETRY_AFTER = timedelta(seconds=10)
MOST_FAILURES = 3

logger = logging.getLogger(__name__)


class Unfinished(Exception):
    """A job could not do all of its work. The message is for the desk, and quotes no text."""


class Postponed(Unfinished):
    """A job must wait for something that will pass. It is tried again, however often."""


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


def wake_unattended() -> None:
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
        trace = not isinstance(error, Unfinished)
        logger.error("Job %s did not finish: %s", job_id, describe(error), exc_info=trace)
        # A database that is restarting or full will come back, and the job should wait for it.
        will_pass = isinstance(error, Postponed) or outages.is_outage(error)
        failures = job.failures + (not will_pass)
        row.update(
            state=Job.State.FAILED if failures >= MOST_FAILURES else Job.State.OWED,
            failures=failures,
            error=describe(error),
            leased_until=timezone.now() + RETRY_AFTER,
        )
    else:
        row.update(state=Job.State.DONE, done=Coalesce(F("total"), F("done")), error="")


def describe(error: Exception) -> str:
    """Never another exception's message: it may quote a document, out of redaction's reach."""
    if isinstance(error, Unfinished):
        return str(error)
    return outages.explain(error) if outages.is_outage(error) else type(error).__name__


def _unattended() -> QuerySet[Job]:
    now = timezone.now()
    # No lease is this long, unless the clock has been set back since it was taken.
    from_the_future = Q(leased_until__gt=now + 2 * LEASE)
    return Job.objects.filter(Q(leased_until__lte=now) | from_the_future, state=Job.State.OWED)


@contextmanager
def _keeping_lease(row: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            # A missed renewal only lets a second worker join in, which every job allows for.
            with suppress(DatabaseError):
                row.update(leased_until=timezone.now() + LEASE)
                # Long jobs can keep a worker from the sweep, where it usually records this.
                heartbeats.record(Heartbeat.Name.WORKER)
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
