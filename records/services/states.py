"""Enforcing the table in `records.models.lifecycle`."""

from django.utils import timezone

from records.domain.refusals import Conflict
from records.models import Action, ChangeLogEntry, Evaluation, PreviewLink, State, Transition
from records.models.lifecycle import ENDS_PREVIEWS, is_final
from records.selectors import evaluations
from records.services import changelog, mail
from records.services.actors import Actor


def expect(transition: Transition, evaluation_id: str, revision: int | None = None) -> Evaluation:
    """The evaluation, provided that its state allows this and `revision` is still its newest."""
    evaluation = evaluations.get(evaluation_id)
    require(transition, evaluation)
    if revision not in (None, evaluation.head.number):
        raise Conflict(
            f"That was for revision {revision}, but the newest is {evaluation.head.number}."
            " Read the newest revision, then try again."
        )
    return evaluation


def require(transition: Transition, evaluation: Evaluation) -> None:
    if transition.applies_to(evaluation):
        return
    if transition.needs_edition and evaluation.edition is None:
        raise Conflict("That can only be done to a record that has been published.")
    state = evaluation.get_state_display().lower()
    if is_final(evaluation):
        raise Conflict(f"This evaluation was {state}, which is final. Copy it into a new draft.")
    article = "a " if evaluation.state == State.DRAFT else ""
    raise Conflict(f"That cannot be done while the evaluation is {article}{state}.")


def apply(
    transition: Transition, evaluation: Evaluation, actor: Actor, comment: str = ""
) -> ChangeLogEntry:
    """Move the evaluation to its next state, log the action and tell those whom it concerns."""
    if state := transition.next_state(evaluation):
        if evaluation.state == State.HELD and state != State.HELD:
            evaluation.hold.delete()
            evaluation.refresh_from_db(fields=["hold"])
            if transition is not Transition.RELEASE:
                mail.announce(changelog.record(Action.HOLD_ENDED, actor, evaluation))
        move(evaluation, state)
    if transition in ENDS_PREVIEWS:
        PreviewLink.objects.filter(revision__evaluation=evaluation).delete()
    entry = changelog.record(transition.logged_as, actor, evaluation, comment=comment)
    mail.announce(entry)
    return entry


def move(evaluation: Evaluation, state: State) -> None:
    """Save the evaluation in this state, under a new ETag."""
    evaluation.state = state
    evaluation.version += 1
    evaluation.updated_at = timezone.now()
    evaluation.save()
