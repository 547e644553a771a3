"""Celery's entry points. Services wake them by name."""

from celery import shared_task

from records.models import Job
from records.services import jobs, people, regeneration, reports, scrubbing, submissions, tallies

RUNNERS = {
    Job.Kind.REGENERATE.value: regeneration.run,
    Job.Kind.SCRUB.value: scrubbing.run,
    Job.Kind.TALLY.value: tallies.run,
}


@shared_task(name="records.run_job")
def run_job(job_id: int) -> None:
    jobs.run(job_id, RUNNERS)


@shared_task(name="records.sweep")
def sweep() -> None:
    tallies.forget_expired()
    jobs.sweep()
    reports.forget_senders()
    people.forget_expired()
    submissions.forget_expired()
