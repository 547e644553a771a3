"""What an editor does with work in review: publish it, or send it back."""

from records.domain import actions
from records.domain.parsing import parse
from records.domain.refusals import Forbidden
from records.domain.validation import Need
from records.models import Evaluation, Transition, User
from records.selectors import evaluations, sources
from records.services import documents, publishing, states
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def approve(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Publish exactly the revision that the editor read."""
    editor = actor.require(Transition.APPROVE.role)
    request = parse(actions.Approve, data)
    evaluation = states.expect(Transition.APPROVE, evaluation_id, request.revision)
    _check_approval(evaluation, editor, request)
    publishing.publish(Transition.APPROVE, evaluation, editor, actor)
    return evaluation


@writing()
def send_back(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    actor.require(Transition.RETURN.role)
    request = parse(actions.Return, data)
    evaluation = states.expect(Transition.RETURN, evaluation_id, request.revision)
    states.apply(Transition.RETURN, evaluation, actor, request.comment)
    return evaluation


def _check_approval(evaluation: Evaluation, editor: User, request: actions.Approve) -> None:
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
