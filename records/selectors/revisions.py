"""An evaluation's private history: who changed what, and what became of it."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings

from records.domain import diff
from records.domain.export import build_export, freeze, timestamp
from records.domain.validation import Need, missing
from records.models import Action, ChangeLogEntry, Correction, Evaluation, Revision, State
from records.selectors import notices, sources
from records.selectors.paging import Page

SHOWN = 25


@dataclass(frozen=True, slots=True)
class Step:
    revision: Revision
    # Against the revision before. The first has none.
    changes: list[dict[str, Any]]
    # The approval that published this work, or the discard that gave it up. None while it is open.
    outcome: ChangeLogEntry | None


def history(evaluation: Evaluation, *, cursor: int | None = None) -> Page[Step]:
    """Revisions, newest first."""
    rows = evaluation.revisions.select_related("author").order_by("-number")
    revisions = list((rows if cursor is None else rows.filter(number__lt=cursor))[: SHOWN + 1])
    shown = revisions[:SHOWN]
    if not shown:
        return Page([], None)
    endings = evaluation.log.filter(
        action__in=[Action.APPROVED, Action.DISCARDED], revision__gte=shown[-1].number
    )
    outcomes = list(endings.select_related("user").order_by("pk")[:SHOWN])
    documents = {revision.number: revision.document for revision in revisions}
    steps = [
        Step(
            revision,
            diff.changes(documents[max(revision.number - 1, 1)], revision.document),
            next((entry for entry in outcomes if (entry.revision or 0) >= revision.number), None),
        )
        for revision in shown
    ]
    return Page(steps, shown[-1].number if len(revisions) > SHOWN else None)


def preview(evaluation: Evaluation) -> dict[str, Any] | None:
    """The newest revision as an unsaved export, or None while it lacks counts."""
    document = evaluation.head.document
    if missing(document, need=Need.CALCULATE):
        return None
    catalogue = sources.catalogue()
    said = notices.of_records([evaluation.pk])[evaluation.pk]
    if evaluation.state == State.IN_REVIEW and evaluation.head.notice:
        said["corrections"].append(evaluation.head.notice)
    return build_export(
        document=document,
        frozen=freeze(document),
        publisher=settings.PUBLISHER,
        created_at=timestamp(evaluation.created_at),
        source_changed=evaluation.edition is not None and catalogue.needs_confirming(evaluation),
        sources=catalogue.cited_by(document),
        **said,
    )


def unpublished_notice(evaluation: Evaluation) -> dict[str, Any] | None:
    """The notice that this work was last submitted with, if it has been."""
    unpublished = evaluation.revisions.filter(number__gt=evaluation.settled_revision)
    notices = unpublished.filter(notice__isnull=False).order_by("-number")
    notice: dict[str, Any] | None = notices.values_list("notice", flat=True).first()
    return notice


def corrections(evaluation: Evaluation) -> list[Correction]:
    """The published notices, newest first."""
    rows = Correction.objects.filter(edition__evaluation=evaluation).select_related("edition")
    return list(rows.defer("changes", "edition__results").order_by("-pk"))
