"""When records were published, and by whom. All of it is in their exports too."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from records.models import Edition


def editions(record_id: str) -> list[dict[str, Any]]:
    """A record's editions, newest first."""
    rows = Edition.objects.filter(evaluation=record_id).order_by("-number")
    return [dict(row) for row in rows.values("number", "published_at", "review")]


def first_published(ids: Sequence[str]) -> dict[str, datetime]:
    firsts = Edition.objects.filter(evaluation__in=ids, number=1)
    return dict(firsts.values_list("evaluation", "published_at"))
