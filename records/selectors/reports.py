from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median

from django.db.models import QuerySet

from records.domain.refusals import NotFound
from records.models import Correction, ReaderReport
from records.selectors.paging import Page, page
from records.selectors.periods import between


@dataclass(frozen=True, slots=True)
class Figures:
    received: int
    open: int
    closed: int
    outcomes: dict[str, int]
    # Of the closed reports. Undefined until there is one.
    median_hours_to_close: float | None
    longest_hours_to_close: float | None


def get(reference: str) -> ReaderReport:
    report = _reports().filter(reference=reference).first() if reference.isprintable() else None
    if report is None:
        raise NotFound("There is no such report.")
    return report


def of_record(record_id: str, reference: str) -> ReaderReport:
    """For a receipt, which anyone who has both may read."""
    report = get(reference)
    if report.evaluation_id != record_id:
        raise NotFound("There is no such report.")
    return report


def figures(*, since: date | None = None, until: date | None = None) -> Figures:
    """About the reports that were received on these days."""
    received = ReaderReport.objects.filter(between("received_at", since, until))
    rows = list(received.values_list("outcome", "received_at", "closed_at"))
    counts = Counter(outcome for outcome, _, _ in rows)
    hours = [(closed - came) / timedelta(hours=1) for _, came, closed in rows if closed]
    return Figures(
        received=len(rows),
        open=counts[""],
        closed=len(rows) - counts[""],
        outcomes={outcome: counts[outcome] for outcome in ReaderReport.Outcome.values},
        median_hours_to_close=median(hours) if hours else None,
        longest_hours_to_close=max(hours, default=None),
    )


def queue(*, closed: bool, cursor: int | None = None, limit: int = 50) -> Page[ReaderReport]:
    """Open reports, oldest first, or closed ones, newest first."""
    if closed:
        rows = _reports().exclude(outcome="").order_by("-pk")
    else:
        rows = _reports().filter(outcome="").order_by("pk")
    if cursor is not None:
        rows = rows.filter(pk__lt=cursor) if closed else rows.filter(pk__gt=cursor)
    return page(rows, limit, lambda report: report.pk)


def later_corrections(report: ReaderReport) -> QuerySet[Correction]:
    """The notices that could answer a report, newest first."""
    rows = Correction.objects.filter(
        edition__evaluation=report.evaluation_id, edition__number__gt=report.edition
    )
    return rows.select_related("edition").only("kind", "reason", "edition__number").order_by("-pk")


def _reports() -> QuerySet[ReaderReport]:
    return ReaderReport.objects.select_related(
        "evaluation__edition__revision", "correction__edition", "entered_by", "closed_by"
    )
