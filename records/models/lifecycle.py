"""Who can do what to an evaluation in each state. Services enforce it; pages and API read it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from records.models.changelog import Action
from records.models.evaluations import SUBMITTED, UNPUBLISHED, Evaluation, State
from records.models.people import Role

# For each state that allows an action, the state that follows. None logs the action without saving
# the evaluation, so its ETag stays.
Moves = dict[State, State | None]

EDITABLE = (*UNPUBLISHED, State.PUBLISHED)
NEEDS_EDITION = True
_SAME: Moves = {state: state for state in State}


def _in(states: Iterable[State], *, to: State | None = None) -> Moves:
    return dict.fromkeys(states, to)


@dataclass(eq=False)
class Rule:
    role: Role
    logged_as: Action
    moves: Moves
    needs_edition: bool = False

    def applies_to(self, evaluation: Evaluation) -> bool:
        has_edition = evaluation.edition_id is not None
        return evaluation.state in self.moves and (has_edition or not self.needs_edition)

    def next_state(self, evaluation: Evaluation) -> State | None:
        state = self.moves[State(evaluation.state)]
        # Discarding changes to a record leaves the record.
        return State.PUBLISHED if state == State.DISCARDED and evaluation.edition_id else state


class Transition(Rule, Enum):
    SAVE = Role.REPORTER, Action.SAVED, _in(EDITABLE, to=State.DRAFT)
    SUBMIT = Role.REPORTER, Action.SUBMITTED, _in([State.DRAFT], to=State.IN_REVIEW)
    DISCARD = Role.REPORTER, Action.DISCARDED, _in(UNPUBLISHED, to=State.DISCARDED)
    RETURN = Role.EDITOR, Action.RETURNED, _in(SUBMITTED, to=State.DRAFT)
    APPROVE = Role.EDITOR, Action.APPROVED, _in([State.IN_REVIEW], to=State.PUBLISHED)
    HOLD = Role.EDITOR, Action.HELD, _in([State.IN_REVIEW], to=State.HELD)
    RENEW = Role.EDITOR, Action.HOLD_RENEWED, _in([State.HELD], to=State.HELD)
    RELEASE = Role.EDITOR, Action.RELEASED, _in([State.HELD], to=State.PUBLISHED)
    REDACT = Role.EDITOR, Action.REDACTED, _SAME | _in(UNPUBLISHED, to=State.DRAFT)
    COMMENT = Role.REPORTER, Action.COMMENTED, _in(State)
    SHARE = Role.REPORTER, Action.PREVIEW_SHARED, _in(UNPUBLISHED)
    UNSHARE = Role.REPORTER, Action.PREVIEWS_ENDED, _in(State)
    NOTE = Role.EDITOR, Action.NOTED, _in(State), NEEDS_EDITION
    CONFIRM = Role.EDITOR, Action.CONFIRMED, _in(EDITABLE), NEEDS_EDITION
    WITHDRAW = Role.EDITOR, Action.WITHDRAWN, _in(EDITABLE, to=State.WITHDRAWN), NEEDS_EDITION


ENDS_PREVIEWS = (Transition.UNSHARE, Transition.DISCARD, Transition.WITHDRAW, Transition.REDACT)


def is_final(evaluation: Evaluation) -> bool:
    return evaluation.state not in EDITABLE
