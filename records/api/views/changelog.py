"""The private change log."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from records.api import queries
from records.api.permissions import IsReporter
from records.api.serializers import LogEntrySerializer
from records.api.views.base import ViewSet
from records.models import ChangeLogEntry
from records.selectors import changelog, evaluations
from records.selectors.paging import Page


class LogViewSet(ViewSet):
    permission_classes = [IsReporter]
    serializer_class = LogEntrySerializer

    @extend_schema(
        operation_id="get_log",
        summary="Read the site's change log",
        parameters=queries.Log.parameters(),
    )
    def list(self, request: Request) -> Response:
        """Every action on evaluations, sources, reports and accounts, newest first."""
        return self.page_response(_entries(request, None))


class EvaluationLogViewSet(ViewSet):
    permission_classes = [IsReporter]
    serializer_class = LogEntrySerializer

    @extend_schema(
        operation_id="get_evaluation_log",
        summary="Read an evaluation's change log",
        parameters=queries.Log.parameters(),
        responses=LogEntrySerializer(many=True),
    )
    @action(detail=True)
    def log(self, request: Request, id: str) -> Response:
        """Who did what to it, newest first."""
        return self.page_response(_entries(request, evaluations.get(id).pk))


def _entries(request: Request, evaluation_id: str | None) -> Page[ChangeLogEntry]:
    query = queries.Log.from_request(request)
    filters = query.model_dump(exclude={"cursor", "limit"})
    rows = changelog.entries(evaluation_id=evaluation_id, **filters)
    return changelog.page_of(rows, cursor=query.cursor, limit=query.limit)
