"""What an editor does with work in review: publish it, or send it back."""

from records.domain import actions
from records.domain.parsing import parse
from records.domain.refusals import Forbidden
from records.domain.validation import Need
from records.models import Action, Evaluation, LedgerEntry, Role, State, User
from records.selectors import evaluations, ledger, sources
from records.services import changelog, documents, editions, exports, reruns, search, states
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def approve(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Publish exactly the revision that the editor read."""
    editor = actor.require(Role.EDITOR)
    request = parse(actions.Approve, data)
    evaluation = states.expect(evaluation_id, request.revision, State.IN_REVIEW)
    contributors = evaluations.contributors(evaluation)
    if editor in contributors:
        _require_alone(contributors, request.alone)
    # Another rerun of the same record may have been published since this was submitted.
    documents.accept(evaluation.head.document, need=Need.PUBLISH, evaluation=evaluation)

    previous = evaluation.edition
    catalogue = sources.catalogue()
    catalogue.require_seen(request.as_of, evaluation.head.document)
    if previous:
        # Settled now, so that dropping a changed source cannot shake off its caution.
        evaluation.source_changed = catalogue.needs_confirming(evaluation)
    else:
        evaluation.position = ledger.size()
        evaluation.confirmed_review = catalogue.newest_review
    evaluation.edition = editions.create(evaluation, editor, contributors, catalogue)
    evaluation.settled_revision = evaluation.head.number
    states.move(evaluation, State.PUBLISHED)

    action = LedgerEntry.Action.CORRECTED if previous else LedgerEntry.Action.PUBLISHED
    exports.issue(evaluation, action)
    search.index(evaluation)
    notice = evaluation.head.notice
    changelog.record(Action.APPROVED, actor, evaluation, comment=notice["reason"] if notice else "")
    reruns.link(evaluation, actor)
    return evaluation


@writing()
def send_back(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    actor.require(Role.EDITOR)
    request = parse(actions.Return, data)
    evaluation = states.expect(evaluation_id, request.revision, State.IN_REVIEW)
    states.move(evaluation, State.DRAFT)
    changelog.record(Action.RETURNED, actor, evaluation, comment=request.comment)
    return evaluation


def _require_alone(contributors: list[User], alone: bool) -> None:
    if evaluations.has_second_editor(contributors):
        raise Forbidden("You worked on this, so another editor must approve it.")
    if not alone:
        raise Forbidden(
            "You worked on this, and so did every other editor. You can publish it alone, and the"
            " record will say that no second editor checked it."
        )
