"""Making a record's export from what the register holds now, and putting it in service."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from records.domain.exports.export import build_export, timestamp
from records.domain.exports.formats import ExportStamp
from records.domain.input.publisher import imprint
from records.domain.ledger.digests import canonical
from records.models import Evaluation, Export, LedgerEntry, Status, Story
from records.selectors import notices, publisher, records, reruns, sources
from records.selectors.sources import Catalogue
from records.services import ledger, stories


@dataclass(frozen=True, slots=True)
class Rendered:
    """An export that is not stored yet, with what it was made from."""

    evaluation: Evaluation
    body: bytes
    source_changed: bool
    superseded_by: str | None
    imprint: str


def issue(evaluation: Evaluation, action: LedgerEntry.Action) -> None:
    """Give the record a new current export. The caller holds the write lock."""
    store(render([evaluation], sources.catalogue()), action)
    evaluation.refresh_from_db(fields=["export", "imprint", "source_changed", "superseded_by"])


def render(evaluations: Sequence[Evaluation], catalogue: Catalogue) -> list[Rendered]:
    """Serialise live editions, in a fixed number of queries. This needs no lock."""
    ids = [evaluation.pk for evaluation in evaluations]
    said, successors = notices.of_records(ids), reruns.standing(ids)
    details = publisher.details()
    digest = imprint(settings.SITE_URL, details)
    rendered = []
    for evaluation in evaluations:
        edition = evaluation.live
        changed, successor = catalogue.needs_confirming(evaluation), successors.get(evaluation.pk)
        export = build_export(
            id=evaluation.pk,
            edition=edition.number,
            url=records.url(evaluation.pk),
            publisher=details,
            status="withdrawn" if evaluation.status == Status.WITHDRAWN else "published",
            created_at=timestamp(evaluation.created_at),
            published_at=timestamp(edition.published_at),
            document=edition.revision.document,
            frozen=edition.frozen,
            source_changed=changed,
            sources=catalogue.cited_by(edition.revision.document),
            superseded_by=successor,
            review=edition.review,
            export=time_and_salt(),
            **said[evaluation.pk],
        )
        rendered.append(Rendered(evaluation, canonical(export), changed, successor, digest))
    return rendered


def store(rendered: Sequence[Rendered], action: LedgerEntry.Action) -> None:
    """Make these the current exports, and flag the stories that they affect. Needs the lock."""
    ledger.append(action, [(item.evaluation.live, item.body) for item in rendered])
    newest = Export.objects.filter(edition=OuterRef("edition")).order_by("-pk").values("pk")[:1]
    for changed in {item.source_changed for item in rendered}:
        Evaluation.objects.filter(
            pk__in=[item.evaluation.pk for item in rendered if item.source_changed == changed]
        ).update(export=Subquery(newest), source_changed=changed, imprint=rendered[0].imprint)
    for item in rendered:
        if item.superseded_by != item.evaluation.superseded_by_id:
            Evaluation.objects.filter(pk=item.evaluation.pk).update(
                superseded_by=item.superseded_by
            )
            reason = Story.Reason.SUPERSEDED if item.superseded_by else Story.Reason.RESTORED
            stories.flag([item.evaluation.pk], reason)
    if action in (LedgerEntry.Action.CORRECTED, LedgerEntry.Action.WITHDRAWN):
        stories.flag([item.evaluation.pk for item in rendered], Story.Reason(action.value))


def time_and_salt() -> ExportStamp:
    # The salt stops anyone from testing guesses at redacted text against the ledger's digest.
    return {"generated_at": timestamp(timezone.now()), "salt": secrets.token_hex(16)}
