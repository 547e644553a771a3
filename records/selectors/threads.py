"""An evaluation's private conversation: the entries of its change log that people talk around."""

from typing import Any

from django.db.models import QuerySet

from records.models import Action, ChangeLogEntry
from records.selectors import changelog
from records.selectors.paging import Page, page

ACTIONS = (
    Action.COMMENTED,
    Action.SUBMITTED,
    Action.RETURNED,
    Action.APPROVED,
    Action.HELD,
    Action.HOLD_RENEWED,
    Action.HOLD_ENDED,
    Action.RELEASE_STOPPED,
    Action.RELEASED,
    Action.DISCARDED,
    Action.WITHDRAWN,
)


def entries(evaluation: Any) -> QuerySet[ChangeLogEntry]:
    """`evaluation` is an id, or an `OuterRef` to one."""
    return ChangeLogEntry.objects.filter(evaluation=evaluation, action__in=ACTIONS)


def involvement(evaluation: Any) -> QuerySet[ChangeLogEntry]:
    """The entries whose users have a part in an evaluation: they wrote, reviewed or commented."""
    actions = (Action.CREATED, Action.SAVED, *ACTIONS)
    return ChangeLogEntry.objects.filter(evaluation=evaluation, action__in=actions)


def from_start(evaluation_id: str, *, cursor: int | None, limit: int) -> Page[ChangeLogEntry]:
    rows = entries(evaluation_id).filter(pk__gt=cursor or 0).select_related("user")
    return page(rows.order_by("pk"), limit, lambda entry: entry.pk)


def latest(evaluation_id: str, *, cursor: int | None = None, limit: int) -> Page[ChangeLogEntry]:
    """The last few, in the order that they were written. The cursor leads to earlier ones."""
    rows = entries(evaluation_id).select_related("user").order_by("-pk")
    found = changelog.page_of(rows, cursor=cursor, limit=limit)
    return Page(found.items[::-1], found.cursor)
