"""Approved work that waits to be published: by an editor's button, or at a set time."""

import logging
from datetime import datetime

from django.db.models import F
from django.utils import timezone

from records.domain.documents.validation import Need
from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.problems import Invalid, invalid
from records.domain.refusals import Conflict
from records.models import Action, Evaluation, Hold, Interface, Transition, User
from records.selectors import evaluations, sources
from records.services import changelog, documents, mail, publishing, states
from records.services.actors import Actor
from records.services.lock import writing

logger = logging.getLogger(__name__)


def place(
    transition: Transition,
    evaluation: Evaluation,
    approver: User,
    publish_at: datetime | None,
    actor: Actor,
) -> None:
    """Replaces any earlier hold. The caller holds the write lock, and has checked the approval."""
    if publish_at and publish_at <= timezone.now():
        raise invalid("/publish_at", "out_of_range", "That time has passed. Give a later one.")
    as_of = sources.catalogue().newest_review
    hold = Hold(evaluation=evaluation, approved_by=approver, publish_at=publish_at, as_of=as_of)
    hold.save()
    until = hold.release_time or "an editor releases it"
    states.apply(transition, evaluation, actor, f"Until {until}.")


@writing()
def release(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Publish a held revision now, credited to the editor who approved it."""
    actor.require(Transition.RELEASE.role)
    request = parse(actions.OnRevision, data)
    evaluation = states.expect(Transition.RELEASE, evaluation_id, request.revision)
    if found := obstacle(evaluation):
        raise Conflict(f"{found.label} An editor must renew the hold, or return the work.")
    publishing.publish(Transition.RELEASE, evaluation, evaluation.hold.approved_by, actor)
    return evaluation


def release_due() -> None:
    """Publish each hold whose time has come, and stop each that could not be published.

    What is due is read from the holds themselves, so a crash or a second sweep changes nothing.
    """
    running = Hold.objects.filter(stopped_by="").order_by(F("publish_at").asc(nulls_last=True))
    for evaluation_id in list(running.values_list("pk", flat=True)):
        try:
            # Looking first spares the write lock, which the sweep would otherwise take every time.
            evaluation = evaluations.get(evaluation_id)
            if _is_running(evaluation) and (_is_due(evaluation.hold) or obstacle(evaluation)):
                _release_or_stop(evaluation_id)
        except Exception:
            logger.exception("A hold could not be released. The next sweep tries again.")


def obstacle(evaluation: Evaluation) -> Hold.Obstacle | None:
    """Why a held revision can no longer be published as it was approved."""
    hold, document = evaluation.hold, evaluation.head.document
    if not hold.approved_by.is_editor:
        return Hold.Obstacle.APPROVER
    if sources.catalogue().changed_since(hold.as_of, document):
        return Hold.Obstacle.SOURCE
    replaced = document.get("supersedes")
    if replaced and evaluations.corrected_or_withdrawn(replaced, since=hold.approved_at):
        return Hold.Obstacle.SUPERSEDES
    try:
        documents.accept(document, need=Need.PUBLISH, evaluation=evaluation)
    except Invalid as error:
        is_replaced = any(problem.pointer == "/supersedes" for problem in error.problems)
        return Hold.Obstacle.SUPERSEDES if is_replaced else Hold.Obstacle.INVALID
    return None


@writing()
def _release_or_stop(evaluation_id: str) -> None:
    evaluation, worker = evaluations.get(evaluation_id), Actor(None, Interface.WORKER)
    if not _is_running(evaluation):
        return
    hold = evaluation.hold
    if found := obstacle(evaluation):
        hold.stopped_by = found
        hold.save()
        entry = changelog.record(Action.RELEASE_STOPPED, worker, evaluation, comment=found.label)
        mail.announce(entry)
    elif _is_due(hold):
        publishing.publish(Transition.RELEASE, evaluation, hold.approved_by, worker)


def _is_running(evaluation: Evaluation) -> bool:
    return Transition.RELEASE.applies_to(evaluation) and not evaluation.hold.stopped_by


def _is_due(hold: Hold) -> bool:
    return hold.publish_at is not None and hold.publish_at <= timezone.now()
