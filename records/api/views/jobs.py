"""Background work: its progress, and trying it again."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from records.api import queries
from records.api.openapi import refusal
from records.api.permissions import IsEditor, actor
from records.api.serializers import JobSerializer
from records.api.views.base import ViewSet
from records.selectors import jobs
from records.services.jobs import retry


class JobViewSet(ViewSet):
    permission_classes = [IsEditor]
    serializer_class = JobSerializer
    lookup_url_kwarg = "job"
    lookup_value_converter = "number"

    @extend_schema(
        operation_id="list_jobs",
        summary="List background jobs",
        parameters=queries.Jobs.parameters(),
    )
    def list(self, request: Request) -> Response:
        """Newest first. Those with `state=failed` wait for someone to retry them."""
        query = queries.Jobs.from_request(request)
        return self.page_response(jobs.newest_first(**query.model_dump(exclude_none=True)))

    @extend_schema(operation_id="get_job", summary="Follow a job")
    def retrieve(self, request: Request, job: int) -> Response:
        """Poll it until `state` is `done` or `failed`."""
        return Response(JobSerializer(jobs.get(job)).data)

    @extend_schema(
        operation_id="retry_job",
        summary="Retry a failed job",
        request=None,
        responses={200: JobSerializer, 409: refusal("The job has not failed.")},
    )
    @action(["post"], detail=True, parser_classes=[])
    def retry(self, request: Request, job: int) -> Response:
        """It continues from where it stopped."""
        retry(job_id=jobs.get(job).pk, actor=actor(request))
        return self.retrieve(request, job)
