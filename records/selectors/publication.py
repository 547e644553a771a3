"""When records were published, and by whom. All of it is in their exports too."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import F

from records.models import Edition, Evaluation


def editions(record_id: str) -> list[dict[str, Any]]:
    """A record's editions, newest first."""
    rows = Edition.objects.filter(evaluation=record_id).order_by("-number")
    return [dict(row) for row in rows.values("number", "published_at", "review")]


def first_published(ids: Sequence[str]) -> dict[str, datetime]:
    firsts = Edition.objects.filter(evaluation__in=ids, number=1)
    return dict(firsts.values_list("evaluation", "published_at"))


def blocks(size: int) -> list[int]:
    """Which runs of `size` ledger positions hold a record. A record never moves to another."""
    records = Evaluation.objects.filter(position__isnull=False)
    numbers = records.annotate(block=F("position") / size).values_list("block", flat=True)
    return sorted(numbers.distinct())


def in_block(block: int, size: int) -> list[tuple[str, datetime]]:
    """Each record's id, and when its latest edition was published."""
    records = Evaluation.objects.filter(position__gte=block * size, position__lt=(block + 1) * size)
    return list(records.order_by("position").values_list("pk", "edition__published_at"))
