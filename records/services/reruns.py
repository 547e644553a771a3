from records.models import Action, Evaluation, LedgerEntry, Status
from records.selectors import evaluations
from records.services import changelog, exports
from records.services.actors import Actor


def link(rerun: Evaluation, actor: Actor) -> None:
    """Make the record that this one supersedes say so, and any that it no longer does stop."""
    standing = rerun.status == Status.PUBLISHED
    wanted = rerun.live.revision.document.get("supersedes") if standing else None
    linked = Evaluation.objects.filter(superseded_by=rerun).values_list("pk", flat=True).first()
    if wanted == linked:
        return
    if linked:
        _set_successor(linked, None, actor)
    if wanted:
        _set_successor(wanted, rerun, actor)


def _set_successor(record_id: str, rerun: Evaluation | None, actor: Actor) -> None:
    record = evaluations.get(record_id)
    record.superseded_by = rerun
    record.save(update_fields=["superseded_by"])
    exports.issue(record, LedgerEntry.Action.REGENERATED)
    changelog.record(
        Action.SUPERSEDED,
        actor,
        record,
        subject=rerun.pk if rerun else "",
        comment="" if rerun else "Its rerun no longer replaces it.",
    )
