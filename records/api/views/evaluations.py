"""Drafting an evaluation, and reading its history."""

from django.http import HttpResponse
from rest_framework.request import Request

from records.api import answers, inputs, queries, shapes
from records.api.access import actor
from records.api.endpoint import Endpoint
from records.api.operations import Operation
from records.domain.document import DocumentModel
from records.models import Evaluation, Role
from records.selectors import evaluations
from records.services import drafting


def answer(evaluation: Evaluation, *, status: int = 200) -> HttpResponse:
    response = answers.shaped(shapes.Evaluation, evaluation, status=status)
    response["ETag"] = f'"{evaluation.version}"'
    return response


class Evaluations(Endpoint):
    @Operation(
        name="list_evaluations",
        summary="List evaluations",
        role=Role.REPORTER,
        query=queries.Evaluations,
        answer=shapes.page_of(shapes.Evaluation),
    )
    def get(self, request: Request) -> HttpResponse:
        """Newest first, drafts included."""
        query = inputs.query(request, queries.Evaluations)
        page = evaluations.newest_first(**query.model_dump(exclude_none=True))
        return answers.shaped_page(request, shapes.Evaluation, page)

    @Operation(
        name="create_evaluation",
        summary="Start a draft",
        role=Role.REPORTER,
        body=DocumentModel,
        request_headers=["Idempotency-Key"],
        status=201,
        answer=shapes.Evaluation,
        headers=["ETag", "Location"],
    )
    def post(self, request: Request) -> HttpResponse:
        """A draft may lack anything, but what it holds must be valid."""
        evaluation = drafting.create(
            data=inputs.body(request),
            idempotency_key=request.headers.get("Idempotency-Key", ""),
            actor=actor(request),
        )
        response = answer(evaluation, status=201)
        response["Location"] = answers.address("evaluation", evaluation.pk)
        return response


class OneEvaluation(Endpoint):
    @Operation(
        name="get_evaluation",
        summary="Read an evaluation",
        role=Role.REPORTER,
        answer=shapes.Evaluation,
        headers=["ETag"],
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """The newest revision. The last edition stays public while its correction is a draft."""
        return answer(evaluations.get(id))

    @Operation(
        name="save_evaluation",
        summary="Save a revision",
        role=Role.REPORTER,
        body=DocumentModel,
        request_headers=["If-Match"],
        answer=shapes.Evaluation,
        headers=["ETag"],
        refusals={
            409: "The evaluation was withdrawn or discarded.",
            412: "Someone changed the evaluation after you read it.",
            428: "If-Match is missing, or is `*`.",
        },
    )
    def put(self, request: Request, id: str) -> HttpResponse:
        """A changed document returns the evaluation to `draft`. An unchanged one saves nothing."""
        return answer(
            drafting.save(
                evaluation_id=id,
                versions=inputs.versions(request),
                data=inputs.body(request),
                actor=actor(request),
            )
        )


class Revision(Endpoint):
    @Operation(
        name="get_revision", summary="Read a revision", role=Role.REPORTER, answer=shapes.Revision
    )
    def get(self, request: Request, id: str, n: int) -> HttpResponse:
        """Revisions are numbered from 1, and only a redaction ever changes one."""
        return answers.shaped(shapes.Revision, evaluations.revision(id, n))
