"""Celery's entry points. Services wake them by name."""

from threading import Semaphore

from celery import shared_task
from django.conf import settings

from records.models import Heartbeat, Job
from records.services import (
    form_submissions,
    heartbeats,
    holds,
    jobs,
    mail,
    people,
    regeneration,
    reports,
    scrubbing,
    tallies,
)

RUNNERS = {
    Job.Kind.REGENERATE.value: regeneration.run,
    Job.Kind.MAIL.value: mail.run,
    Job.Kind.SCRUB.value: scrubbing.run,
    Job.Kind.TALLY.value: tallies.run_in_child,
}

# Fewer than the worker has threads, so that other jobs and the sweep always find one.
_tally_slots = Semaphore(settings.TALLIES_AT_ONCE)


@shared_task(name="records.run_job")
def run_job(job_id: int) -> None:
    if not Job.objects.filter(pk=job_id, kind=Job.Kind.TALLY).exists():
        jobs.run(job_id, RUNNERS)
    elif _tally_slots.acquire(blocking=False):
        try:
            jobs.run(job_id, RUNNERS)
        finally:
            _tally_slots.release()
        # For any tally that found no slot.
        jobs.wake_unattended()


@shared_task(name="records.sweep")
def sweep() -> None:
    """Everything that is done on a timer."""
    holds.release_due()
    mail.ensure_job()
    tallies.forget_expired()
    jobs.wake_unattended()
    reports.forget_senders()
    people.forget_expired()
    form_submissions.forget_expired()
    heartbeats.record(Heartbeat.Name.WORKER)
