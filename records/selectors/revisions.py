"""An evaluation's private history: who changed what, and what became of it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from records.domain.documents import diff
from records.domain.documents.validation import Need, missing
from records.domain.exports.export import build_export, freeze, timestamp
from records.domain.exports.formats import Change, Export
from records.models import (
    Action,
    ChangeLogEntry,
    Evaluation,
    Finding,
    Revision,
    SourceReview,
)
from records.selectors import evaluations, notices, plans, publisher, reruns, sources
from records.selectors.paging import Page

SHOWN = 25
EVENTS = (
    Action.SUBMITTED,
    Action.RETURNED,
    Action.APPROVED,
    Action.HELD,
    Action.HOLD_RENEWED,
    Action.HOLD_ENDED,
    Action.RELEASED,
    Action.DISCARDED,
)


@dataclass(frozen=True, slots=True)
class Step:
    revision: Revision
    # Against the revision before. The first has none.
    changes: list[Change]
    # Submitting a correction saves the same document again, with its notice, as the next revision.
    submitted_as: Revision | None
    # The log entries that moved it from state to state, oldest first.
    events: list[ChangeLogEntry]
    # The edition that it copies, where it was saved by discarding changes.
    restores: int | None

    @property
    def only_fills_in(self) -> bool:
        """Whether it gave many answers for the first time, and altered none."""
        return len(self.changes) > 3 and all(each["before"] is None for each in self.changes)


@dataclass(frozen=True, slots=True)
class Return:
    entry: ChangeLogEntry
    same_document: bool
    same_notice: bool


def history(evaluation: Evaluation, *, cursor: int | None = None) -> Page[Step]:
    """Revisions, newest first."""
    newest = evaluation.head.number if cursor is None else min(evaluation.head.number, cursor - 1)
    numbers = range(newest, max(newest - SHOWN, 0), -1)
    # One more at each end, because a step is described by its neighbours.
    near = (newest - SHOWN, newest + 1)
    rows = evaluation.revisions.filter(number__range=near).select_related("author")
    revisions = {revision.number: revision for revision in rows}

    events: defaultdict[int, list[ChangeLogEntry]] = defaultdict(list)
    restores = {}
    log = evaluation.log.filter(action__in=EVENTS, revision__range=near).select_related("user")
    for entry in log.order_by("pk"):
        number = entry.revision or 0
        if entry.action == Action.DISCARDED and entry.edition:
            # It is logged against the copy of the live edition, which follows the discarded work.
            restores[number] = entry.edition
            number -= 1
        events[number].append(entry)

    def step(number: int) -> Step:
        revision, following = revisions[number], revisions.get(number + 1)
        submitted_as = following if following and following.notice and not revision.notice else None
        return Step(
            revision=revision,
            changes=diff.changes(revisions[max(number - 1, 1)].document, revision.document),
            submitted_as=submitted_as,
            events=events[(submitted_as or revision).number],
            restores=restores.get(number),
        )

    return Page([step(number) for number in numbers], numbers[-1] if newest > SHOWN else None)


def last_return(evaluation: Evaluation) -> Return | None:
    """The last time that the open work was sent back, unless an editor has approved it since."""
    log = evaluation.log.filter(
        action__in=[Action.RETURNED, Action.HELD], revision__gt=evaluation.settled_revision
    )
    entry = log.select_related("user").order_by("pk").last()
    if entry is None or entry.action == Action.HELD or not evaluation.has_unpublished_work:
        return None
    returned, head = evaluation.revisions.get(number=entry.revision or 0), evaluation.head
    return Return(
        entry,
        same_document=returned.document == head.document,
        same_notice=head.notice in (None, returned.notice),
    )


def source_changes(evaluation: Evaluation, catalogue: sources.Catalogue) -> list[SourceReview]:
    """Reviews that found a cited source changed, and that no editor has answered for here."""
    cited = [*catalogue.method, *evaluation.head.document.get("sources", [])]
    reviews = SourceReview.objects.filter(source__in=cited).exclude(finding=Finding.UNCHANGED)
    if evaluation.edition:
        reviews = reviews.filter(pk__gt=evaluation.confirmed_review)
    else:
        reviews = reviews.filter(logged_at__gt=evaluation.created_at)
    return list(reviews.select_related("source").order_by("-pk")[:SHOWN])


def preview(
    evaluation: Evaluation, catalogue: sources.Catalogue, revision: Revision | None = None
) -> Export | None:
    """What a revision, by default the newest, would publish. None if it lacks counts."""
    document = (revision or evaluation.head).document
    if missing(document, need=Need.CALCULATE):
        return None
    said = notices.of_records([evaluation.pk])[evaluation.pk]
    if evaluation.is_submitted and evaluation.head.notice:
        said["corrections"].append(evaluation.head.notice)
    live = evaluation.edition
    source_changed = live is not None and (
        catalogue.needs_confirming(evaluation)
        or bool(catalogue.changed_since(evaluation.confirmed_review, document))
    )
    return build_export(
        edition=live.number + 1 if live else 1,
        document=document,
        frozen=freeze(document, plans.followed_by(document, live)),
        publisher=publisher.details(),
        created_at=timestamp(evaluation.created_at),
        source_changed=source_changed,
        superseded_by=reruns.standing([evaluation.pk]).get(evaluation.pk),
        review={
            "logged_by": [person.byline for person in evaluations.contributors(evaluation)],
            "approved_by": "",
            "second_editor": True,
        },
        sources=catalogue.cited_by(document),
        **said,
    )


def unpublished_notice(evaluation: Evaluation) -> dict[str, Any] | None:
    """The notice that this work was last submitted with, if it has been."""
    unpublished = evaluation.revisions.filter(number__gt=evaluation.settled_revision)
    notices = unpublished.filter(notice__isnull=False).order_by("-number")
    notice: dict[str, Any] | None = notices.values_list("notice", flat=True).first()
    return notice
