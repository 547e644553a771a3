from records.models import Action, ChangeLogEntry, Evaluation
from records.services.actors import Actor


def record(
    action: Action,
    actor: Actor,
    evaluation: Evaluation | None = None,
    *,
    subject: str = "",
    comment: str = "",
) -> ChangeLogEntry:
    """Log an action, with the revision and edition as it left them."""
    return ChangeLogEntry.objects.create(
        user=actor.user,
        interface=actor.interface,
        action=action,
        evaluation=evaluation,
        revision=evaluation.head.number if evaluation else None,
        edition=evaluation.edition.number if evaluation and evaluation.edition else None,
        subject=subject,
        comment=comment,
    )
