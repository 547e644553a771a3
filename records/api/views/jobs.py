"""Background work: its progress, and trying it again."""

from django.http import HttpResponse
from rest_framework.request import Request

from records.api import answers, inputs, queries, shapes
from records.api.access import actor
from records.api.endpoint import Endpoint
from records.api.operations import Operation
from records.models import Role
from records.selectors import jobs
from records.services.jobs import retry


class Jobs(Endpoint):
    @Operation(
        name="list_jobs",
        summary="List background jobs",
        role=Role.EDITOR,
        query=queries.Jobs,
        answer=shapes.page_of(shapes.Job),
    )
    def get(self, request: Request) -> HttpResponse:
        """Newest first. Those with `state=failed` wait for someone to retry them."""
        query = inputs.query(request, queries.Jobs)
        page = jobs.newest_first(**query.model_dump(exclude_none=True))
        return answers.shaped_page(request, shapes.Job, page)


class Job(Endpoint):
    @Operation(name="get_job", summary="Follow a job", role=Role.EDITOR, answer=shapes.Job)
    def get(self, request: Request, job: int) -> HttpResponse:
        """Poll it until `state` is `done` or `failed`."""
        return answers.shaped(shapes.Job, jobs.get(job))


class Retry(Endpoint):
    @Operation(
        name="retry_job",
        summary="Retry a failed job",
        role=Role.EDITOR,
        answer=shapes.Job,
        refusals={409: "The job has not failed."},
    )
    def post(self, request: Request, job: int) -> HttpResponse:
        """It continues from where it stopped."""
        retry(job_id=jobs.get(job).pk, actor=actor(request))
        return answers.shaped(shapes.Job, jobs.get(job))
