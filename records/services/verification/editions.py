"""Checking each record's editions, counts, notices and change log against its signed exports."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet

from records.domain.documents.counts import COUNTS
from records.domain.exports import formats
from records.domain.exports.export import timestamp
from records.domain.ledger.audit import Audit
from records.domain.ledger.digests import figures_sha256
from records.domain.method.cautions import SOURCE_CHANGED
from records.domain.text import search
from records.models import (
    Action,
    ChangeLogEntry,
    Citation,
    Condition,
    Edition,
    Evaluation,
    Export,
    SearchTerm,
)
from records.selectors import notices

BATCH = 100
CONDITION_COLUMNS = [field.name for field in Condition._meta.fields if field.name != "edition"]


def faults(audit: Audit) -> Iterator[str]:
    records = Evaluation.objects.filter(Q(edition__isnull=False) | Q(export__isnull=False))
    # In the order of publication, which is roughly the order of every table on the disk.
    ids = list(records.order_by("position").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        try:
            yield from _Batch(batch, audit).faults()
        except ValueError:
            yield f"Record {batch[0]}, or one published soon after, is stored as broken JSON."
    for pk in sorted(audit.current.keys() - set(ids)):
        yield f"Record {pk} is in the ledger, but was removed."
    counted = Evaluation.objects.annotate(kept=Count("revisions"))
    for pk in counted.exclude(kept=F("revision__number")).values_list("pk", flat=True):
        yield f"Evaluation {pk}: a revision was removed."


class _Batch:
    """What is stored about some records. Plain rows, as models take longer to build than check."""

    def __init__(self, ids: list[str], audit: Audit) -> None:
        self.audit = audit
        self.records = list(Evaluation.objects.filter(pk__in=ids).order_by("position"))
        self.said = notices.of_records(ids)
        self.editions = _rows_by(
            "evaluation",
            Edition.objects.filter(evaluation__in=ids).order_by("number"),
            *("id", "number", "published_at", "approved_by", "review", "version", "method"),
            *("results", "cautions", "results_sha256", "figures_sha256"),
            *("claim_checks", "plan", "follows_plan"),
            *("revision__number", "revision__document"),
        )
        conditions = Condition.objects.filter(edition__evaluation__in=ids)
        self.conditions = _rows_by("edition", conditions.order_by("pk"), *CONDITION_COLUMNS)
        citations = Citation.objects.filter(edition__evaluation__in=ids)
        self.citations = _rows_by("edition", citations, "source")
        log = ChangeLogEntry.objects.filter(evaluation__in=ids)
        self.log = _rows_by("evaluation", log, "action", "edition", "revision", "user")
        exports = Export.objects.filter(edition__evaluation__in=ids)
        newest = exports.values("edition").annotate(index=Max("pk")).values("index")
        self.latest: dict[int, Any] = dict(
            Export.objects.filter(pk__in=newest).values_list("edition", "body")
        )
        terms = SearchTerm.objects.filter(record__in=self.records).exclude(term__startswith="word:")
        self.terms = _rows_by("record", terms, "term")

    def faults(self) -> Iterator[str]:
        for record in self.records:
            try:
                found = list(self._record_faults(record))
            except ValueError, LookupError, TypeError:
                found = ["its editions, exports and ledger entries do not match up."]
            yield from (f"Record {record.pk}: {fault}" for fault in found)

    def _record_faults(self, record: Evaluation) -> Iterator[str]:
        editions, entry = self.editions[record.pk], self.audit.current[record.pk]
        if [edition.number for edition in editions] != list(range(1, entry["edition"] + 1)):
            yield "its editions are not the ones in the ledger."
        if (record.export_id, record.edition_id) != (entry["index"], editions[-1].id):
            yield "it is not serving the export that the ledger says is current."

        log = self.log[record.pk]
        approvals = _approvals(log)
        for edition in editions:
            export: Mapping[str, Any] = formats.read_export(bytes(self.latest[edition.id]))
            for fault in self._edition_faults(edition, export):
                yield f"edition {edition.number} {fault}"
            if (edition.number, edition.revision__number, edition.approved_by) not in approvals:
                yield f"the change log does not have the approval of edition {edition.number}."

        filters = search.filter_terms(
            export["document"],
            status=export["status"],
            kinds=search.kinds_in(export["document"]),
            sources=[source["slug"] for source in export["sources"]],
        )
        if filters != {row.term for row in self.terms[record.position]}:
            yield "it is missing from the list of records, or listed under the wrong filters."

        if export["document"].get("supersedes") != record.supersedes_id:
            yield "it is not linked to the record that its export supersedes."
        standing = {"status": record.status, "superseded_by": record.superseded_by_id}
        for part, value in (self.said[record.pk] | standing).items():
            if export[part] != value:
                yield f"its stored {part} and its export differ."
        logged = Counter(e.action for e in log)
        logged[Action.APPROVED] += logged[Action.RELEASED]
        for action, expected in {
            Action.CREATED: 1,
            Action.APPROVED: len(editions),
            Action.NOTED: len(export["notes"]),
            Action.WITHDRAWN: int(export["withdrawal"] is not None),
        }.items():
            if logged[action] != expected:
                yield f"the change log has {logged[action]} '{action}' entries, not {expected}."

    def _edition_faults(self, edition: Any, export: Mapping[str, Any]) -> Iterator[str]:
        published = {c["key"]: c["counts"] for c in export["document"]["conditions"]}
        document = edition.revision__document
        in_document = {c["key"]: c["counts"] for c in document["conditions"]}
        rows = self.conditions[edition.id]
        in_table = {row.key: {count: getattr(row, count) for count in COUNTS} for row in rows}
        for key in sorted({*published, *in_document, *in_table}):
            if not published.get(key) == in_document.get(key) == in_table.get(key):
                yield f"has an altered count in condition '{key}'."
        if in_document == published and document != export["document"]:
            yield "has a document that was altered after it was published."
        for row, condition in zip(rows, export["document"]["conditions"], strict=False):
            if not Condition.columns(condition).items() <= row._asdict().items():
                yield f"has an altered description or pairing in condition '{condition['key']}'."
        cited = {row.source for row in self.citations[edition.id]}
        if cited != {source["slug"] for source in export["sources"]}:
            yield "is not related to the sources that it cites."
        signed = self.audit.editions[edition.evaluation, edition.number]
        digests = signed["results_sha256"], signed.get("figures_sha256") or figures_sha256(export)
        stored = edition.results_sha256, edition.figures_sha256
        if edition.results != export["results"] or stored != digests:
            yield "has altered results."
        cautions = [each for each in export["cautions"] if each["code"] != SOURCE_CHANGED["code"]]
        frozen = edition.version, edition.method, edition.cautions
        if frozen != (export["version"], export["method"], cautions):
            yield "has an altered version, method or caution."
        if edition.claim_checks != export.get("claim_checks"):
            yield "has altered possible counts."
        followed = export.get("plan"), export["document"].get("follows_plan")
        if (edition.plan, edition.follows_plan) != followed:
            yield "has an altered plan or departures."
        if edition.review != export["review"]:
            yield "has altered bylines."
        if timestamp(edition.published_at) != export["published_at"]:
            yield "has an altered date of publication."


def _rows_by(parent: str, rows: QuerySet[Any], *fields: str) -> defaultdict[Any, list[Any]]:
    grouped: defaultdict[Any, list[Any]] = defaultdict(list)
    for row in rows.values_list(parent, *fields, named=True):
        grouped[row[0]].append(row)
    return grouped


def _approvals(log: list[Any]) -> set[tuple[int, int, int]]:
    """Edition, revision and approver. A release is credited to an editor who held that revision."""
    released = {e.revision: e.edition for e in log if e.action == Action.RELEASED}
    return {(e.edition, e.revision, e.user) for e in log if e.action == Action.APPROVED} | {
        (released[e.revision], e.revision, e.user)
        for e in log
        if e.action in (Action.HELD, Action.HOLD_RENEWED) and e.revision in released
    }
