"""Making an approved revision public."""

from records.models import Evaluation, LedgerEntry, Transition, User
from records.selectors import evaluations, ledger, sources
from records.services import editions, exports, reruns, search, states
from records.services.actors import Actor


def publish(transition: Transition, evaluation: Evaluation, approver: User, actor: Actor) -> None:
    """The caller holds the write lock, and has checked the approval."""
    previous = evaluation.edition
    catalogue = sources.catalogue()
    if previous:
        # Settled now, so that dropping a changed source cannot shake off its caution.
        evaluation.source_changed = catalogue.needs_confirming(evaluation)
    else:
        evaluation.position = ledger.size()
        evaluation.confirmed_review = catalogue.newest_review
    contributors = evaluations.contributors(evaluation)
    evaluation.edition = editions.create(evaluation, approver, contributors, catalogue)
    evaluation.settled_revision = evaluation.head.number
    notice = evaluation.head.notice
    states.apply(transition, evaluation, actor, notice["reason"] if notice else "")

    action = LedgerEntry.Action.CORRECTED if previous else LedgerEntry.Action.PUBLISHED
    exports.issue(evaluation, action)
    search.index(evaluation)
    reruns.link(evaluation, actor)
