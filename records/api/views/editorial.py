"""The steps from draft to record, and what an editor can do to a record afterwards."""

from collections.abc import Callable

from django.http import HttpResponse
from pydantic import BaseModel, Field
from rest_framework.request import Request

from records.api import answers, inputs, queries, shapes
from records.api.access import actor
from records.api.endpoint import Endpoint
from records.api.operations import Operation
from records.api.views import evaluations
from records.domain import actions
from records.domain.fields import Slug
from records.domain.parsing import parse
from records.models import Evaluation, Role
from records.selectors import desk
from records.services import drafting, notices, redaction, review

STALE = {409: "`revision` is not the newest, or the state does not allow this."}
UNPUBLISHED = {409: "The evaluation has no edition."}
NOT_LIVE = {409: "The evaluation has no edition, or was withdrawn."}


def _step(
    service: Callable[..., Evaluation],
    *,
    name: str,
    summary: str,
    description: str,
    role: Role,
    body: type[BaseModel],
    refusals: dict[int, str],
) -> type[Endpoint]:
    """A view that hands its body to one service, and answers with the evaluation."""

    class Step(Endpoint):
        __doc__ = description

        @Operation(
            name=name,
            summary=summary,
            role=role,
            body=body,
            answer=shapes.Evaluation,
            headers=["ETag"],
            refusals=refusals,
        )
        def post(self, request: Request, id: str) -> HttpResponse:
            done = service(evaluation_id=id, data=inputs.body(request), actor=actor(request))
            return evaluations.answer(done)

    return Step


Submit = _step(
    drafting.submit,
    name="submit",
    summary="Submit for review",
    description="After the first edition this needs a `correction`, which is saved as a new"
    " revision. Changing a stated value needs the kind `correction`, with `evidence`.",
    role=Role.REPORTER,
    body=actions.Submit,
    refusals={409: f"{STALE[409]} Or the document is the same as the live edition."},
)
Approve = _step(
    review.approve,
    name="approve",
    summary="Approve and publish",
    description="Publishes exactly this revision. `alone` is accepted only when every active"
    " editor worked on it, and the record then says that no second editor checked it.",
    role=Role.EDITOR,
    body=actions.Approve,
    refusals=STALE | {403: "You are not an editor, or you saved one of these revisions."},
)
Return = _step(
    review.send_back,
    name="return_for_changes",
    summary="Return for changes",
    description="Back to `draft`. The comment is private.",
    role=Role.EDITOR,
    body=actions.Return,
    refusals=STALE,
)
Discard = _step(
    drafting.discard,
    name="discard",
    summary="Discard unpublished work",
    description="Back to `published`, or to `discarded` if there is no edition. The work stays"
    " in the history.",
    role=Role.REPORTER,
    body=actions.OnRevision,
    refusals=STALE,
)
Notes = _step(
    notices.add_note,
    name="add_note",
    summary="Add a public note",
    description="A dated note, such as a dispute, a vendor's reply or a fix to an earlier notice.",
    role=Role.EDITOR,
    body=actions.AddNote,
    refusals=UNPUBLISHED,
)
Withdraw = _step(
    notices.withdraw,
    name="withdraw",
    summary="Withdraw a record",
    description="The record stays readable, marked withdrawn. This is final.",
    role=Role.EDITOR,
    body=actions.PublicReason,
    refusals=NOT_LIVE,
)
Confirm = _step(
    notices.confirm,
    name="confirm",
    summary="Confirm a record",
    description="States that the record still stands after a source changed, and lifts its"
    " `source_changed` caution.",
    role=Role.EDITOR,
    body=actions.Confirm,
    refusals={409: "There is no live record, no source has changed, or one did after `as_of`."},
)
Redact = _step(
    redaction.redact_evaluation,
    name="redact",
    summary="Redact text",
    description="Destroys the text throughout the evaluation's history, leaving `[redacted]`."
    " This cannot be undone. Backups and mirrors may still hold the text.",
    role=Role.EDITOR,
    body=actions.Redact,
    refusals={},
)


class Preview(Endpoint):
    @Operation(
        name="preview_redaction",
        summary="Preview a redaction",
        role=Role.EDITOR,
        body=actions.FindText,
        answer=shapes.RedactionPreview,
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Says where the text occurs, and changes nothing. A POST keeps the text out of logs."""
        found = redaction.preview(evaluation_id=id, data=inputs.body(request), actor=actor(request))
        return answers.shaped(shapes.RedactionPreview, found)


class Unconfirmed(Endpoint):
    @Operation(
        name="list_unconfirmed",
        summary="List records with a changed source",
        role=Role.REPORTER,
        query=queries.Numbered,
        answer=shapes.page_of(shapes.Unconfirmed),
    )
    def get(self, request: Request) -> HttpResponse:
        """Each keeps its `source_changed` caution until an editor confirms it."""
        query = inputs.query(request, queries.Numbered)
        page = desk.unconfirmed(cursor=query.cursor, limit=query.limit)
        return answers.shaped_page(request, shapes.Unconfirmed, page)


class Confirmations(actions.Confirm):
    records: list[Slug] = Field(min_length=1, max_length=queries.MOST_IN_A_PAGE)


class ConfirmMany(Endpoint):
    @Operation(
        name="confirm_many",
        summary="Confirm many records",
        role=Role.EDITOR,
        body=Confirmations,
        answer=shapes.Confirmed,
        refusals={
            404: "One of the ids is unknown. Nothing was confirmed.",
            409: "A source of one of them changed after `as_of`. Nothing was confirmed.",
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Records that no longer need it are passed over."""
        asked = parse(Confirmations, inputs.body(request))
        data = asked.model_dump(exclude={"records"})
        confirmed = notices.confirm_many(
            evaluation_ids=asked.records, data=data, actor=actor(request)
        )
        return answers.shaped(shapes.Confirmed, {"confirmed": confirmed})
