"""The steps from draft to record, and what an editor can do to a record afterwards."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from records.api import queries, serializers
from records.api.openapi import ETAG, refusal
from records.api.permissions import IsEditor, IsReporter, actor, permitted
from records.api.serializers import EvaluationSerializer, RedactionPreviewSerializer
from records.api.views.base import ViewSet
from records.api.views.evaluations import evaluation_response
from records.domain.input import actions
from records.domain.input.fields import Slug
from records.domain.input.parsing import parse
from records.models import Evaluation, Transition
from records.selectors import desk
from records.services import drafting, holds, notices, redaction, review

STALE = "`revision` is not the newest, or the state does not allow this."


def _schema[Handler: Callable[..., Any]](
    operation_id: str, summary: str, body: type, refusals: dict[int, str]
) -> Callable[[Handler], Handler]:
    """Describes an action that answers with the evaluation."""
    refused = {status: refusal(description) for status, description in refusals.items()}
    return extend_schema(
        operation_id=operation_id,
        summary=summary,
        parameters=[ETAG],
        request=body,
        responses={200: EvaluationSerializer, **refused},
    )


class EditorialViewSet(ViewSet):
    @_schema(
        "submit",
        "Submit for review",
        actions.Submit,
        {409: f"{STALE} Or the document is the same as the live edition."},
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.SUBMIT))
    def submit(self, request: Request, id: str) -> Response:
        """After the first edition this needs a `correction`, which is saved as a new revision.

        Changing a stated value needs the kind `correction`, with `evidence`.
        """
        return _run(drafting.submit, request, id)

    @_schema(
        "approve",
        "Approve, and publish or hold",
        actions.Approve,
        {403: "You are not an editor, or you saved one of these revisions.", 409: STALE},
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.APPROVE))
    def approve(self, request: Request, id: str) -> Response:
        """Publishes exactly this revision, or with `hold` or `publish_at` makes it `held`.

        `alone` is accepted only when every active editor worked on it, and the record then says
        that no second editor checked it.
        """
        return _run(review.approve, request, id)

    @_schema(
        "renew_hold",
        "Renew a hold",
        actions.Approval,
        {403: "You are not an editor, or you saved one of these revisions.", 409: STALE},
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.RENEW))
    def hold(self, request: Request, id: str) -> Response:
        """Approves a held revision again, in your name, with a new `publish_at` or none."""
        return _run(review.renew_hold, request, id)

    @_schema(
        "release",
        "Release a held revision",
        actions.OnRevision,
        {409: f"{STALE} Or it can no longer be published as it was approved."},
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.RELEASE))
    def release(self, request: Request, id: str) -> Response:
        """Publishes it now, credited to the editor who approved it."""
        return _run(holds.release, request, id)

    @_schema("return_for_changes", "Return for changes", actions.Return, {409: STALE})
    @action(
        ["post"],
        detail=True,
        url_path="return",
        url_name="return",
        permission_classes=permitted(Transition.RETURN),
    )
    def send_back(self, request: Request, id: str) -> Response:
        """Back to `draft`. The comment is private."""
        return _run(review.send_back, request, id)

    @_schema("discard", "Discard unpublished work", actions.OnRevision, {409: STALE})
    @action(["post"], detail=True, permission_classes=permitted(Transition.DISCARD))
    def discard(self, request: Request, id: str) -> Response:
        """Back to `published`, or to `discarded` if there is no edition.

        The work stays in the history.
        """
        return _run(drafting.discard, request, id)

    @_schema(
        "add_note", "Add a public note", actions.AddNote, {409: "The evaluation has no edition."}
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.NOTE))
    def notes(self, request: Request, id: str) -> Response:
        """A dated note, such as a dispute, a vendor's reply or a fix to an earlier notice."""
        return _run(notices.add_note, request, id)

    @_schema(
        "withdraw",
        "Withdraw a record",
        actions.PublicReason,
        {409: "The evaluation has no edition, or was withdrawn."},
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.WITHDRAW))
    def withdraw(self, request: Request, id: str) -> Response:
        """The record stays readable, marked withdrawn. This is final."""
        return _run(notices.withdraw, request, id)

    @_schema(
        "confirm",
        "Confirm a record",
        actions.Confirm,
        {409: "There is no live record, no source has changed, or one did after `as_of`."},
    )
    @action(["post"], detail=True, permission_classes=permitted(Transition.CONFIRM))
    def confirm(self, request: Request, id: str) -> Response:
        """States that the record stands after a source changed, and lifts `source_changed`."""
        return _run(notices.confirm, request, id)

    @_schema("redact", "Redact text", actions.Redact, {})
    @action(["post"], detail=True, permission_classes=permitted(Transition.REDACT))
    def redact(self, request: Request, id: str) -> Response:
        """Destroys the text throughout the evaluation's history, leaving `[redacted]`.

        This cannot be undone. Backups and mirrors may still hold the text.
        """
        return _run(redaction.redact_evaluation, request, id)

    @extend_schema(
        operation_id="preview_redaction",
        summary="Preview a redaction",
        request=actions.FindText,
        responses=RedactionPreviewSerializer,
    )
    @action(
        ["post"],
        detail=True,
        url_path="redact/preview",
        permission_classes=permitted(Transition.REDACT),
    )
    def redact_preview(self, request: Request, id: str) -> Response:
        """Says where the text occurs, and changes nothing. A POST keeps the text out of logs."""
        found = redaction.preview(evaluation_id=id, data=request.data, actor=actor(request))
        return Response(RedactionPreviewSerializer(found).data)


def _run(service: Callable[..., Evaluation], request: Request, id: str) -> Response:
    return evaluation_response(service(evaluation_id=id, data=request.data, actor=actor(request)))


class Confirmations(actions.Confirm):
    records: list[Slug] = Field(min_length=1, max_length=queries.MOST_IN_A_PAGE)


class UnconfirmedViewSet(ViewSet):
    permission_classes = [IsReporter]
    serializer_class = serializers.UnconfirmedSerializer

    @extend_schema(
        operation_id="list_unconfirmed",
        summary="List records with a changed source",
        parameters=queries.Numbered.parameters(),
    )
    def list(self, request: Request) -> Response:
        """Each keeps its `source_changed` caution until an editor confirms it."""
        query = queries.Numbered.from_request(request)
        return self.page_response(desk.unconfirmed(cursor=query.cursor, limit=query.limit))

    @extend_schema(
        operation_id="confirm_many",
        summary="Confirm many records",
        request=Confirmations,
        responses={
            200: serializers.ConfirmedSerializer,
            404: refusal("One of the ids is unknown. Nothing was confirmed."),
            409: refusal("A source of one of them changed after `as_of`. Nothing was confirmed."),
        },
    )
    @action(["post"], detail=False, permission_classes=[IsEditor])
    def confirm(self, request: Request) -> Response:
        """Records that no longer need it are passed over."""
        asked = parse(Confirmations, request.data)
        data = asked.model_dump(exclude={"records"})
        count = notices.confirm_many(evaluation_ids=asked.records, data=data, actor=actor(request))
        return Response({"confirmed": count})
