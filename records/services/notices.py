"""What an editor says about a published record: a note, a withdrawal or a confirmation."""

from collections.abc import Collection

from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.refusals import Conflict
from records.models import Evaluation, LedgerEntry, Note, Status, Transition, Withdrawal
from records.selectors import evaluations, sources
from records.services import exports, reruns, search, states
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def add_note(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    editor = actor.require(Transition.NOTE.role)
    text = parse(actions.AddNote, data).text
    evaluation = states.expect(Transition.NOTE, evaluation_id)
    Note.objects.create(evaluation=evaluation, text=text, by=editor.byline)
    exports.issue(evaluation, LedgerEntry.Action.REGENERATED)
    states.apply(Transition.NOTE, evaluation, actor, text)
    return evaluation


@writing()
def withdraw(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    editor = actor.require(Transition.WITHDRAW.role)
    reason = parse(actions.PublicReason, data).reason
    evaluation = states.expect(Transition.WITHDRAW, evaluation_id)
    Withdrawal.objects.create(evaluation=evaluation, reason=reason, by=editor.byline)
    states.apply(Transition.WITHDRAW, evaluation, actor, reason)
    exports.issue(evaluation, LedgerEntry.Action.WITHDRAWN)
    search.index(evaluation)
    reruns.link(evaluation, actor)
    return evaluation


@writing()
def confirm(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """State that the record still stands after a source changed, which lifts its caution."""
    actor.require(Transition.CONFIRM.role)
    request = parse(actions.Confirm, data)
    evaluation = states.expect(Transition.CONFIRM, evaluation_id)
    catalogue = sources.catalogue()
    if not catalogue.needs_confirming(evaluation):
        raise Conflict("No source of this record has changed since it was last confirmed.")
    catalogue.require_seen(request.as_of, evaluation.live.revision.document)
    evaluation.source_changed = False
    evaluation.confirmed_review = catalogue.newest_review
    evaluation.save(update_fields=["source_changed", "confirmed_review"])
    exports.issue(evaluation, LedgerEntry.Action.REGENERATED)
    states.apply(Transition.CONFIRM, evaluation, actor, request.note)
    return evaluation


def confirm_many(*, evaluation_ids: Collection[str], data: object, actor: Actor) -> int:
    """Confirm those that still need it, each in its own short transaction, and count them."""
    actor.require(Transition.CONFIRM.role)
    request, catalogue = parse(actions.Confirm, data), sources.catalogue()
    # All are checked first, so that a mistyped id or a stale list cannot leave the work half done.
    for record in map(evaluations.get, evaluation_ids):
        if record.status == Status.PUBLISHED:
            catalogue.require_seen(request.as_of, record.live.revision.document)
    confirmed = 0
    for evaluation_id in evaluation_ids:
        try:
            confirm(evaluation_id=evaluation_id, data=data, actor=actor)
        except Conflict:
            continue  # Another editor, or another review, got there first.
        confirmed += 1
    return confirmed
