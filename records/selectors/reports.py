from django.db.models import QuerySet

from records.domain.refusals import NotFound
from records.models import Correction, ReaderReport
from records.selectors.paging import Page, page


def get(reference: str) -> ReaderReport:
    report = _reports().filter(reference=reference).first() if reference.isprintable() else None
    if report is None:
        raise NotFound("There is no such report.")
    return report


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
