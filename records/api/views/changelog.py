"""The private change log."""

from django.http import HttpResponse
from rest_framework.request import Request

from records.api import answers, inputs, queries, shapes
from records.api.endpoint import Endpoint
from records.api.operations import Operation
from records.models import Role
from records.selectors import changelog, evaluations


class SiteLog(Endpoint):
    @Operation(
        name="get_log",
        summary="Read the site's change log",
        role=Role.REPORTER,
        query=queries.Log,
        answer=shapes.page_of(shapes.LogEntry),
    )
    def get(self, request: Request) -> HttpResponse:
        """Every action on evaluations, sources, reports and accounts, newest first."""
        return _entries(request, None)


class EvaluationLog(Endpoint):
    @Operation(
        name="get_evaluation_log",
        summary="Read an evaluation's change log",
        role=Role.REPORTER,
        query=queries.Log,
        answer=shapes.page_of(shapes.LogEntry),
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Who did what to it, newest first."""
        return _entries(request, evaluations.get(id).pk)


def _entries(request: Request, evaluation_id: str | None) -> HttpResponse:
    query = inputs.query(request, queries.Log)
    filters = query.model_dump(exclude={"cursor", "limit"})
    rows = changelog.entries(evaluation_id=evaluation_id, **filters)
    page = changelog.page_of(rows, cursor=query.cursor, limit=query.limit)
    return answers.shaped_page(request, shapes.LogEntry, page)
