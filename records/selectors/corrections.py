"""All that was said about records after publication, read without the exports, which are large."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.db.models import (
    Case,
    Count,
    F,
    IntegerField,
    JSONField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from records.models import (
    Action,
    ChangeLogEntry,
    Correction,
    Evaluation,
    Note,
    Redaction,
    Withdrawal,
)
from records.selectors.paging import Page, cut
from records.selectors.periods import between

WITHDRAWAL, REDACTION, NOTE, RERUN = "withdrawal", "redaction", "note", "rerun"
KINDS = (*Correction.Kind.values, WITHDRAWAL, REDACTION, NOTE, RERUN)
# A notice's time, in microseconds since 1970, then its record's position. Together they never tie.
CURSOR = re.compile(r"([0-9]{1,17})-([0-9]{1,15})")
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


@dataclass(frozen=True, slots=True)
class Filters:
    since: date | None = None
    until: date | None = None
    kind: str | None = None


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    title: str
    input_basis: str
    redacted_at: datetime | None
    rerun_changed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Notice:
    record: Record
    at: datetime
    position: int
    kind: str
    reason: str
    # The edition that a correction made, and the id of a rerun.
    edition: int | None
    rerun: str
    changes: list[dict[str, Any]] | None = None

    @property
    def key(self) -> str:
        return f"{(self.at - _EPOCH) // _MICROSECOND}-{self.position}"

    @property
    def updated_at(self) -> datetime:
        """A redaction can reword any notice, and losing a rerun rewords that rerun's."""
        reworded = self.record.redacted_at, self.record.rerun_changed_at if self.rerun else None
        return max([self.at, *filter(None, reworded)])


def newest_first(
    filters: Filters, *, cursor: str | None = None, limit: int = 50, with_changes: bool = False
) -> Page[Notice]:
    """A correction's changes can be large, so they are read only on request."""
    columns = ("record", "at", "place", "notice_kind", "wording", "new_edition", "rerun")
    first, *others = (
        each.filter(_before(cursor)).values_list(*columns) for each in _tables(filters)
    )
    rows = list(first.union(*others, all=True).order_by("-at", "-place")[: limit + 1])
    records = _records({row[0] for row in rows})
    found = cut([Notice(records[row[0]], *row[1:]) for row in rows], limit, lambda each: each.key)
    return Page(_with_changes(found.items), found.cursor) if with_changes else found


def totals(filters: Filters) -> dict[str, int]:
    """How many notices there are of each kind that the filters admit."""
    first, *others = (
        table.values_list("notice_kind").annotate(count=Count("pk")) for table in _tables(filters)
    )
    counts = dict(first.union(*others, all=True))
    return {kind: counts.get(kind, 0) for kind in ([filters.kind] if filters.kind else KINDS)}


def _with_changes(notices: list[Notice]) -> list[Notice]:
    editions = [notice for notice in notices if notice.edition]
    rows = Correction.objects.filter(
        edition__evaluation__in={notice.record.id for notice in editions},
        edition__published_at__in={notice.at for notice in editions},
    ).values_list("edition__evaluation", "edition__number", "changes")
    changes = {(record, edition): listed for record, edition, listed in rows}
    return [
        replace(notice, changes=changes[notice.record.id, notice.edition])
        if notice.edition
        else notice
        for notice in notices
    ]


def _tables(filters: Filters) -> Iterator[QuerySet[Any]]:
    """Each table that holds notices, under the same column names."""
    # The log is the only history of when each record was superseded.
    superseded = ChangeLogEntry.objects.filter(action=Action.SUPERSEDED).exclude(subject="")
    about_rerun = Case(
        When(subject=F("evaluation__superseded_by"), then=Value("A rerun replaced it.")),
        default=Value("A rerun replaced it for a time. That rerun no longer stands in its place."),
    )
    redactions = Redaction.objects.filter(public=True, evaluation__isnull=False)
    for table in (
        _columns(
            Correction.objects.all(),
            "edition__published_at",
            F("kind"),
            F("reason"),
            record="edition__evaluation",
            new_edition=F("edition__number"),
        ),
        _columns(Withdrawal.objects.all(), "withdrawn_at", Value(WITHDRAWAL), F("reason")),
        _columns(redactions, "redacted_at", Value(REDACTION), F("reason")),
        _columns(Note.objects.all(), "added_at", Value(NOTE), F("text")),
        _columns(superseded, "time", Value(RERUN), about_rerun, rerun=F("subject")),
    ):
        dated = table.filter(between("at", filters.since, filters.until))
        yield dated.filter(notice_kind=filters.kind) if filters.kind else dated


def _columns(
    rows: QuerySet[Any], at: str, kind: Any, text: Any, record: str = "evaluation", **more: Any
) -> QuerySet[Any]:
    absent = {"new_edition": Value(None, IntegerField()), "rerun": Value("")}
    named: QuerySet[Any] = rows.annotate(
        record=F(record),
        place=F(f"{record}__position"),
        at=F(at),
        notice_kind=kind,
        wording=text,
        **absent | more,
    )
    return named


def _before(cursor: str | None) -> Q:
    if not (parts := CURSOR.fullmatch(cursor or "")):
        return Q()
    at = _EPOCH + int(parts[1]) * _MICROSECOND
    return Q(at__lt=at) | Q(at=at, place__lt=int(parts[2]))


def _records(ids: set[str]) -> dict[str, Record]:
    document = Cast("edition__revision__document", JSONField())
    redactions = Redaction.objects.filter(evaluation=OuterRef("pk"), public=True).order_by("-pk")
    reruns = ChangeLogEntry.objects.filter(evaluation=OuterRef("pk"), action=Action.SUPERSEDED)
    rows = Evaluation.objects.filter(pk__in=ids).values_list(
        "pk",
        KeyTextTransform("title", document),
        KeyTextTransform("input_basis", document),
        Subquery(redactions.values("redacted_at")[:1]),
        Subquery(reruns.order_by("-pk").values("time")[:1]),
    )
    return {row[0]: Record(*row) for row in rows}
