from collections.abc import Iterator

from records.models import Action, Evaluation, LedgerEntry, Status
from records.selectors import evaluations, reruns
from records.services import changelog, exports
from records.services.actors import Actor


def link(rerun: Evaluation, actor: Actor) -> None:
    """After an approval or a withdrawal, give a new export to each record whose rerun changed."""
    previous = rerun.supersedes_id
    rerun.supersedes_id = rerun.live.revision.document.get("supersedes")
    if rerun.supersedes_id != previous:
        rerun.save(update_fields=["supersedes"])
    earlier = dict.fromkeys([*_replaced(previous), *_replaced(rerun.supersedes_id)])
    standing = reruns.standing([record.pk for record in earlier])
    for record in earlier:
        successor = standing.get(record.pk)
        if successor != record.superseded_by_id:
            exports.issue(record, LedgerEntry.Action.REGENERATED)
            comment = "" if successor else "Its rerun no longer replaces it."
            changelog.record(
                Action.SUPERSEDED, actor, record, subject=successor or "", comment=comment
            )


def _replaced(record_id: str | None) -> Iterator[Evaluation]:
    """A record, and those before it for as long as the later one is withdrawn."""
    while record_id:
        record = evaluations.get(record_id)
        yield record
        record_id = record.supersedes_id if record.status == Status.WITHDRAWN else None
