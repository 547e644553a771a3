"""Making a record's export from what the register holds now, and putting it in service."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from records.domain.export import build_export, canonical, timestamp
from records.domain.redaction import redact_export
from records.models import Edition, Evaluation, Export, LedgerEntry
from records.selectors import notices, records, sources
from records.selectors.sources import Catalogue
from records.services import ledger


@dataclass(frozen=True, slots=True)
class Rendered:
    """An export that is not stored yet, with what it was made from."""

    evaluation: Evaluation
    body: bytes
    source_changed: bool
    newest_review: int


def issue(
    evaluation: Evaluation, action: LedgerEntry.Action, catalogue: Catalogue | None = None
) -> None:
    """Give the record a new current export. The caller holds the write lock."""
    store(render([evaluation], catalogue), action)
    evaluation.refresh_from_db(fields=["export", "exported_review", "source_changed"])


def render(evaluations: Sequence[Evaluation], catalogue: Catalogue | None = None) -> list[Rendered]:
    """Serialise live editions, in a fixed number of queries. This needs no lock."""
    catalogue = catalogue or sources.catalogue()
    said = notices.of_records([evaluation.pk for evaluation in evaluations])
    rendered = []
    for evaluation in evaluations:
        edition = evaluation.live
        changed = catalogue.needs_confirming(evaluation)
        export = build_export(
            id=evaluation.pk,
            edition=edition.number,
            url=records.url(evaluation.pk),
            publisher=settings.PUBLISHER,
            status=str(evaluation.status),
            created_at=timestamp(evaluation.created_at),
            published_at=timestamp(edition.published_at),
            document=edition.revision.document,
            results=edition.results,
            source_changed=changed,
            sources=catalogue.cited_by(edition.revision.document),
            superseded_by=evaluation.superseded_by_id,
            review=edition.review,
            export=_stamp(),
            **said[evaluation.pk],
        )
        rendered.append(Rendered(evaluation, canonical(export), changed, catalogue.newest_review))
    return rendered


def store(rendered: Sequence[Rendered], action: LedgerEntry.Action) -> None:
    """Make these the current exports. The caller holds the write lock."""
    ledger.append(action, [(item.evaluation.live, item.body) for item in rendered])
    newest = Export.objects.filter(edition=OuterRef("edition")).order_by("-pk").values("pk")[:1]
    for changed, review in {(item.source_changed, item.newest_review) for item in rendered}:
        Evaluation.objects.filter(
            pk__in=[item.evaluation.pk for item in rendered if item.source_changed == changed]
        ).update(export=Subquery(newest), source_changed=changed, exported_review=review)


def without(text: str, edition: Edition) -> bytes:
    """A superseded edition's last export, with nothing new in it but the redaction."""
    last = edition.exports.filter(body__isnull=False).latest("pk")
    export = redact_export(json.loads(bytes(last.body or b"")), text)
    said = notices.of_records([edition.evaluation_id])[edition.evaluation_id]
    return canonical(export | {"redactions": said["redactions"], "export": _stamp()})


def _stamp() -> dict[str, Any]:
    # The salt stops anyone from testing guesses at redacted text against the ledger's digest.
    return {"generated_at": timestamp(timezone.now()), "salt": secrets.token_hex(16)}
