"""The steps that every editorial action shares: finding the evaluation as expected, moving it."""

from django.utils import timezone

from records.domain.refusals import Conflict
from records.models import Evaluation, State
from records.selectors import evaluations


def expect(evaluation_id: str, revision: int, *states: State) -> Evaluation:
    """The evaluation, provided that it stands exactly where the actor saw it."""
    evaluation = evaluations.get(evaluation_id)
    if evaluation.state not in states:
        raise Conflict(f"That cannot be done while the evaluation is {_describe(evaluation)}.")
    if evaluation.head.number != revision:
        raise Conflict(
            f"That was for revision {revision}, but the newest is {evaluation.head.number}."
            " Read the newest revision, then try again."
        )
    return evaluation


def expect_record(evaluation_id: str, *, withdrawn_too: bool = False) -> Evaluation:
    """The evaluation, provided that it has a live edition."""
    evaluation = evaluations.get(evaluation_id)
    if evaluation.edition is None:
        raise Conflict("That can only be done to a record that has been published.")
    if evaluation.state == State.WITHDRAWN and not withdrawn_too:
        raise Conflict("This record has been withdrawn, which is final.")
    return evaluation


def move(evaluation: Evaluation, state: State) -> None:
    """Save the evaluation in this state, under a new ETag."""
    evaluation.state = state
    evaluation.version += 1
    evaluation.updated_at = timezone.now()
    evaluation.save()


def _describe(evaluation: Evaluation) -> str:
    return "a draft" if evaluation.state == State.DRAFT else evaluation.state.replace("_", " ")
