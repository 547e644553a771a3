"""What an editor does with work in review: publish it, hold it, or send it back."""

from records.domain.documents.validation import Need
from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.problems import invalid
from records.domain.refusals import Forbidden
from records.models import Evaluation, Transition, User
from records.selectors import evaluations, sources
from records.services import documents, holds, publishing, states
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def approve(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Publish, or hold, exactly the revision that the editor read."""
    editor = actor.require(Transition.APPROVE.role)
    request = parse(actions.Approve, data)
    # A blank normally means absent, so a script's unset variable would publish at once.
    for name in ("hold", "publish_at"):
        if isinstance(data, dict) and isinstance(data.get(name), str) and not data[name].strip():
            raise invalid(f"/{name}", "invalid", "This is blank. Fill it in, or leave it out.")
    transition = Transition.HOLD if request.hold or request.publish_at else Transition.APPROVE
    evaluation = states.expect(transition, evaluation_id, request.revision)
    _check_approval(evaluation, editor, request)
    if transition is Transition.HOLD:
        holds.place(transition, evaluation, editor, request.publish_at, actor)
    else:
        publishing.publish(transition, evaluation, editor, actor)
    return evaluation


@writing()
def renew_hold(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Approve a held revision afresh, with a new time or none. This editor becomes its approver."""
    editor = actor.require(Transition.RENEW.role)
    request = parse(actions.Approval, data)
    evaluation = states.expect(Transition.RENEW, evaluation_id, request.revision)
    _check_approval(evaluation, editor, request)
    holds.place(Transition.RENEW, evaluation, editor, request.publish_at, actor)
    return evaluation


@writing()
def send_back(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    actor.require(Transition.RETURN.role)
    request = parse(actions.Return, data)
    evaluation = states.expect(Transition.RETURN, evaluation_id, request.revision)
    states.apply(Transition.RETURN, evaluation, actor, request.comment)
    return evaluation


def _check_approval(evaluation: Evaluation, editor: User, request: actions.Approval) -> None:
    contributors = evaluations.contributors(evaluation)
    if editor in contributors:
        _require_alone(contributors, request.alone)
    # Another rerun of the same record may have been published since this was submitted.
    documents.accept(evaluation.head.document, need=Need.PUBLISH, evaluation=evaluation)
    sources.catalogue().require_seen(request.as_of, evaluation.head.document)


def _require_alone(contributors: list[User], alone: bool) -> None:
    if evaluations.has_second_editor(contributors):
        raise Forbidden("You worked on this, so another editor must approve it.")
    if not alone:
        raise Forbidden(
            "You worked on this, and so did every other editor. You can publish it alone, and the"
            " record will say that no second editor checked it."
        )
