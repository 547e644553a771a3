from records.domain.input import actions
from records.domain.input.parsing import parse
from records.models import ChangeLogEntry, Transition
from records.services import states
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def add(*, evaluation_id: str, data: object, actor: Actor) -> ChangeLogEntry:
    """A comment is a change-log entry, which makes it private, append-only and redactable."""
    actor.require(Transition.COMMENT.role)
    text = parse(actions.AddComment, data).text
    evaluation = states.expect(Transition.COMMENT, evaluation_id)
    return states.apply(Transition.COMMENT, evaluation, actor, text)
