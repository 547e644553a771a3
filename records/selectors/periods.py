from datetime import date, datetime, time

from django.db.models import Q
from django.utils import timezone


def between(field: str, since: date | None, until: date | None) -> Q:
    """Both dates are included, and are days in the newsroom's time zone."""
    zone, within = timezone.get_current_timezone(), Q()
    if since:
        within &= Q(**{f"{field}__gte": datetime.combine(since, time.min, zone)})
    if until:
        within &= Q(**{f"{field}__lte": datetime.combine(until, time.max, zone)})
    return within
