"""Talking about an evaluation, and showing it to an outsider."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from records.api import queries
from records.api.openapi import ETAG, refusal
from records.api.permissions import actor, permitted
from records.api.serializers import (
    EvaluationSerializer,
    PreviewLinkSerializer,
    ThreadEntrySerializer,
)
from records.api.views.base import ViewSet
from records.api.views.evaluations import evaluation_response
from records.domain.input import actions
from records.models import Transition
from records.selectors import evaluations, threads
from records.services import comments, previews


class ThreadViewSet(ViewSet):
    permission_classes = permitted(Transition.COMMENT)
    serializer_class = ThreadEntrySerializer

    @extend_schema(
        operation_id="list_comments",
        summary="Read the thread",
        parameters=queries.Numbered.parameters(),
        responses=ThreadEntrySerializer(many=True),
    )
    @action(detail=True)
    def comments(self, request: Request, id: str) -> Response:
        """Comments, submissions, returns and approvals, oldest first. All are private."""
        query = queries.Numbered.from_request(request)
        page = threads.from_start(evaluations.get(id).pk, cursor=query.cursor, limit=query.limit)
        return self.page_response(page)

    @extend_schema(
        operation_id="add_comment",
        summary="Add a comment",
        request=actions.AddComment,
        responses={201: ThreadEntrySerializer},
    )
    @comments.mapping.post
    def add_comment(self, request: Request, id: str) -> Response:
        """It changes neither the state nor the ETag. Only a redaction can alter it."""
        entry = comments.add(evaluation_id=id, data=request.data, actor=actor(request))
        return Response(ThreadEntrySerializer(entry).data, status=201)

    @extend_schema(
        operation_id="make_preview_link",
        summary="Make a preview link",
        request=actions.OnRevision,
        responses={
            201: PreviewLinkSerializer,
            409: refusal("`revision` is not the newest, is not unpublished work, or lacks counts."),
        },
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.SHARE))
    def previews(self, request: Request, id: str) -> Response:
        """Anyone who has the link can read this one revision. It is not shown again."""
        link = previews.share(evaluation_id=id, data=request.data, actor=actor(request))
        return Response(PreviewLinkSerializer(link).data, status=201)

    @extend_schema(
        operation_id="end_preview_links",
        summary="End every preview link",
        parameters=[ETAG],
        responses={200: EvaluationSerializer},
    )
    @previews.mapping.delete
    def end_previews(self, request: Request, id: str) -> Response:
        """Redacting, discarding or withdrawing does the same."""
        return evaluation_response(previews.end_all(evaluation_id=id, actor=actor(request)))
