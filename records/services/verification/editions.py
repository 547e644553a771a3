"""Checking each record's editions, counts, notices and change log against its signed exports."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Max, Prefetch, Q

from records.domain import search
from records.domain.audit import Audit
from records.domain.document import COUNTS
from records.models import Action, Edition, Evaluation, Export, SearchTerm, Status
from records.selectors import notices

BATCH = 100


def faults(audit: Audit) -> Iterator[str]:
    unseen = set(audit.current)
    for batch in _batches():
        ids = [record.pk for record in batch]
        unseen.difference_update(ids)
        said, latest = notices.of_records(ids), _latest_exports(ids)
        listed = _listings(batch)
        for record in batch:
            try:
                found = list(_record_faults(record, said[record.pk], latest, audit))
            except (ValueError, LookupError, TypeError):
                found = ["its editions, exports and ledger entries do not match up."]
            if (record.position, search.term("status", str(record.status))) not in listed:
                found.append("it is missing from the list of records.")
            yield from (f"Record {record.pk}: {fault}" for fault in found)
    yield from (f"Record {pk} is in the ledger, but was removed." for pk in sorted(unseen))
    counted = Evaluation.objects.annotate(kept=Count("revisions"))
    for pk in counted.exclude(kept=F("revision__number")).values_list("pk", flat=True):
        yield f"Evaluation {pk}: a revision was removed."


def _batches() -> Iterator[list[Evaluation]]:
    editions = Edition.objects.select_related("revision").order_by("number")
    records = (
        Evaluation.objects.filter(Q(edition__isnull=False) | Q(export__isnull=False))
        .order_by("pk")
        .prefetch_related(Prefetch("editions", editions), "editions__conditions", "log")
    )
    batch = list(records[:BATCH])
    while batch:
        yield batch
        batch = list(records.filter(pk__gt=batch[-1].pk)[:BATCH])


def _latest_exports(ids: list[str]) -> dict[int, Any]:
    """The bytes of the latest export of each of these records' editions."""
    newest = (
        Export.objects.filter(edition__evaluation__in=ids)
        .values("edition")
        .annotate(index=Max("pk"))
    )
    exports = Export.objects.filter(pk__in=newest.values("index"))
    return dict(exports.values_list("edition_id", "body"))


def _listings(batch: list[Evaluation]) -> set[tuple[int | None, str]]:
    """Every list, search and dataset finds a record by its status."""
    terms = SearchTerm.objects.filter(
        term__in=[search.term("status", status) for status in Status.values],
        record__in=batch,
    )
    return set(terms.values_list("record__position", "term"))


def _record_faults(
    record: Evaluation, said: dict[str, Any], latest: dict[int, Any], audit: Audit
) -> Iterator[str]:
    editions, entry = list(record.editions.all()), audit.current[record.pk]
    if [edition.number for edition in editions] != list(range(1, entry["edition"] + 1)):
        yield "its editions are not the ones in the ledger."
    if (record.export_id, record.edition_id) != (entry["index"], editions[-1].pk):
        yield "it is not serving the export that the ledger says is current."

    log = list(record.log.all())
    approvals = {(e.edition, e.revision, e.user_id) for e in log if e.action == Action.APPROVED}
    for edition in editions:
        export = json.loads(bytes(latest[edition.pk]))
        for fault in _edition_faults(edition, export, audit):
            yield f"edition {edition.number} {fault}"
        if (edition.number, edition.revision.number, edition.approved_by_id) not in approvals:
            yield f"the change log does not have the approval of edition {edition.number}."

    standing = {"status": record.status, "superseded_by": record.superseded_by_id}
    for part, value in (said | standing).items():
        if export[part] != value:
            yield f"its stored {part} and its export differ."
    logged = Counter(e.action for e in log)
    for action, expected in {
        Action.CREATED: 1,
        Action.APPROVED: len(editions),
        Action.NOTED: len(export["notes"]),
        Action.WITHDRAWN: int(export["withdrawal"] is not None),
    }.items():
        if logged[action] != expected:
            yield f"the change log has {logged[action]} '{action}' entries, not {expected}."


def _edition_faults(edition: Edition, export: dict[str, Any], audit: Audit) -> Iterator[str]:
    published = {c["key"]: c["counts"] for c in export["document"]["conditions"]}
    document = edition.revision.document
    in_document = {c["key"]: c["counts"] for c in document["conditions"]}
    in_table = {
        row.key: {count: getattr(row, count) for count in COUNTS}
        for row in edition.conditions.all()
    }
    for key in sorted({*published, *in_document, *in_table}):
        if not published.get(key) == in_document.get(key) == in_table.get(key):
            yield f"has an altered count in condition '{key}'."
    if in_document == published and document != export["document"]:
        yield "has a document that was altered after it was published."
    signed = audit.results[edition.evaluation_id, edition.number]
    if edition.results != export["results"] or edition.results_sha256 != signed:
        yield "has altered results."
    if edition.review != export["review"]:
        yield "has altered bylines."
