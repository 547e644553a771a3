from collections.abc import Iterator
from datetime import date, datetime, time

from django.db.models import QuerySet, Subquery
from django.utils import timezone

from records.models import ChangeLogEntry
from records.selectors.paging import Page, page, walk


def entries(
    *,
    evaluation_id: str | None = None,
    username: str | None = None,
    action: str | None = None,
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[ChangeLogEntry]:
    """Newest first. Both dates are included, and are days in the newsroom's time zone."""
    zone = timezone.get_current_timezone()
    filters = {"user__username": username, "action": action}
    rows = ChangeLogEntry.objects.filter(**{k: value for k, value in filters.items() if value})
    # Entries are written under the lock, so ids follow time, and a range of ids needs no sorting.
    ids = ChangeLogEntry.objects.values("pk")
    if since:
        later = ids.filter(time__gte=datetime.combine(since, time.min, zone))
        rows = rows.filter(pk__gte=Subquery(later.order_by("time")[:1]))
    if until:
        earlier = ids.filter(time__lte=datetime.combine(until, time.max, zone))
        rows = rows.filter(pk__lte=Subquery(earlier.order_by("-time")[:1]))
    if evaluation_id:
        # A subquery, because SQLite otherwise picks the user index.
        rows = rows.filter(pk__in=ChangeLogEntry.objects.filter(evaluation=evaluation_id))
    return rows.select_related("user").order_by("-pk")


def page_of(
    rows: QuerySet[ChangeLogEntry], *, cursor: int | None = None, limit: int = 50
) -> Page[ChangeLogEntry]:
    return page(rows if cursor is None else rows.filter(pk__lt=cursor), limit, lambda row: row.pk)


def every(rows: QuerySet[ChangeLogEntry]) -> Iterator[ChangeLogEntry]:
    return walk(lambda cursor: page_of(rows, cursor=cursor, limit=1000))
