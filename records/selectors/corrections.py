"""The register's corrections and withdrawals, read without the exports, which can be large."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import JSONField, OuterRef, Subquery
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from records.models import Evaluation, LedgerEntry, Redaction
from records.selectors.paging import Page, page

WITHDRAWAL = "withdrawal"


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    title: str
    input_basis: str
    redacted_at: datetime | None


@dataclass(frozen=True, slots=True)
class Notice:
    record: Record
    edition: int
    # A correction's kind, or `WITHDRAWAL`.
    kind: str
    reason: str
    at: datetime


def newest_first(*, cursor: int | None = None, limit: int = 50) -> Page[Notice]:
    kinds = [LedgerEntry.Action.CORRECTED.value, LedgerEntry.Action.WITHDRAWN.value]
    entries = LedgerEntry.objects.filter(action__in=kinds).order_by("-index")
    if cursor is not None:
        entries = entries.filter(index__lt=cursor)
    columns = (
        *("evaluation", "number", "correction__kind", "correction__reason", "published_at"),
        *("evaluation__withdrawal__reason", "evaluation__withdrawal__withdrawn_at"),
    )
    rows = entries.values_list("index", "action", *(f"export__edition__{name}" for name in columns))
    found = page(rows, limit, lambda row: row[0])
    records = _records({row[2] for row in found.items})
    notices = [
        Notice(records[record], edition, WITHDRAWAL, why_withdrawn, withdrawn_at)
        if action == LedgerEntry.Action.WITHDRAWN
        else Notice(records[record], edition, kind, reason, at)
        for _, action, record, edition, kind, reason, at, why_withdrawn, withdrawn_at in found.items
    ]
    return Page(notices, found.cursor)


def _records(ids: set[str]) -> dict[str, Record]:
    document = Cast("edition__revision__document", JSONField())
    redactions = Redaction.objects.filter(evaluation=OuterRef("pk"), public=True).order_by("-pk")
    rows = Evaluation.objects.filter(pk__in=ids).values_list(
        "pk",
        KeyTextTransform("title", document),
        KeyTextTransform("input_basis", document),
        Subquery(redactions.values("redacted_at")[:1]),
    )
    return {row[0]: Record(*row) for row in rows}
