"""The register's background work. Tallies are left out: each is private to its owner."""

from django.db.models import QuerySet

from records.domain.refusals import NotFound
from records.models import Job
from records.selectors.paging import Page, page


def get(job_id: int) -> Job:
    job = _jobs().filter(pk=job_id).first()
    if job is None:
        raise NotFound("There is no such job.")
    return job


def newest_first(*, state: str = "", cursor: int | None = None, limit: int = 50) -> Page[Job]:
    rows = _jobs().order_by("-pk")
    if state:
        rows = rows.filter(state=state)
    if cursor is not None:
        rows = rows.filter(pk__lt=cursor)
    return page(rows, limit, lambda job: job.pk)


def _jobs() -> QuerySet[Job]:
    return Job.objects.exclude(kind=Job.Kind.TALLY)
