from django.db.models import QuerySet

from records.domain.refusals import NotFound
from records.models import ReaderReport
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


def _reports() -> QuerySet[ReaderReport]:
    return ReaderReport.objects.select_related(
        "evaluation__edition__revision", "correction__edition", "entered_by", "closed_by"
    )
