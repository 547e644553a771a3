"""Drafting an evaluation, and reading its history."""

import re

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from records.api import queries
from records.api.openapi import ETAG, LOCATION, header, refusal
from records.api.permissions import IsReporter, actor
from records.api.problems import PreconditionRequired
from records.api.responses import absolute_url
from records.api.serializers import EvaluationSerializer, RevisionSerializer
from records.api.views.base import ViewSet
from records.domain.documents.document import Document
from records.models import Evaluation
from records.selectors import evaluations
from records.services import drafting

IDEMPOTENCY_KEY = header(
    "Idempotency-Key", "Any unique text. A repeat answers with the evaluation that the first made."
)
IF_MATCH = header("If-Match", "The ETag of the evaluation that you edited.", required=True)
# Clients drop the quotes, and proxies that compress add W/ before or "-gzip" after.
_VERSION = re.compile(r'(?:W/)?"?([0-9]{1,15})(?:-[a-z]+)?"?')


class EvaluationViewSet(ViewSet):
    permission_classes = [IsReporter]
    serializer_class = EvaluationSerializer

    @extend_schema(
        operation_id="list_evaluations",
        summary="List evaluations",
        parameters=queries.Evaluations.parameters(),
    )
    def list(self, request: Request) -> Response:
        """Newest first, drafts included."""
        query = queries.Evaluations.from_request(request)
        return self.page_response(evaluations.newest_first(**query.model_dump(exclude_none=True)))

    @extend_schema(
        operation_id="create_evaluation",
        summary="Start a draft",
        parameters=[IDEMPOTENCY_KEY, ETAG, LOCATION],
        request=Document,
    )
    def create(self, request: Request) -> Response:
        """A draft may lack anything, but what it holds must be valid."""
        key = request.headers.get("Idempotency-Key", "")
        evaluation = drafting.create(data=request.data, idempotency_key=key, actor=actor(request))
        response = evaluation_response(evaluation, status=201)
        response["Location"] = absolute_url("evaluation-detail", evaluation.pk)
        return response

    @extend_schema(operation_id="get_evaluation", summary="Read an evaluation", parameters=[ETAG])
    def retrieve(self, request: Request, id: str) -> Response:
        """The newest revision. The last edition stays public while its correction is a draft."""
        return evaluation_response(evaluations.get(id))

    @extend_schema(
        operation_id="save_evaluation",
        summary="Save a revision",
        parameters=[IF_MATCH, ETAG],
        request=Document,
        responses={
            200: EvaluationSerializer,
            409: refusal("The evaluation was withdrawn or discarded."),
            412: refusal("Someone changed the evaluation after you read it."),
            428: refusal("If-Match is missing, or is `*`."),
        },
    )
    def update(self, request: Request, id: str) -> Response:
        """A changed document returns the evaluation to `draft`. An unchanged one saves nothing."""
        evaluation = drafting.save(
            evaluation_id=id, versions=_versions(request), data=request.data, actor=actor(request)
        )
        return evaluation_response(evaluation)

    @extend_schema(
        operation_id="get_revision", summary="Read a revision", responses=RevisionSerializer
    )
    @action(detail=True, url_path="revisions/<number:n>")
    def revision(self, request: Request, id: str, n: int) -> Response:
        """Revisions are numbered from 1, and only a redaction ever changes one."""
        return Response(RevisionSerializer(evaluations.revision(id, n)).data)


def evaluation_response(evaluation: Evaluation, *, status: int = 200) -> Response:
    headers = {"ETag": f'"{evaluation.version}"'}
    return Response(EvaluationSerializer(evaluation).data, status, headers=headers)


def _versions(request: Request) -> list[int]:
    """The versions that If-Match names. A tag that is not one of ours matches none."""
    tags = request.headers.get("If-Match", "").strip()
    if tags in ("", "*"):
        raise PreconditionRequired(
            "Send If-Match with the ETag of the evaluation that you edited, so that you cannot"
            " overwrite someone else's change."
        )
    matches = (_VERSION.fullmatch(tag.strip()) for tag in tags.split(","))
    return [int(match[1]) for match in matches if match]
