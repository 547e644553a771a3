"""Published records in blocks of a fixed size, one for each file of the sitemap."""

from datetime import datetime

from django.db.models import OuterRef, Subquery

from records.models import Edition


def blocks(size: int) -> range:
    """The runs of `size` edition ids. A record stays in the run that has its first edition."""
    ids = Edition.objects.values_list("pk", flat=True)
    first, last = ids.order_by("pk").first(), ids.order_by("pk").last()
    return range((first - 1) // size, (last - 1) // size + 1) if first and last else range(0)


def in_block(block: int, size: int) -> list[tuple[str, datetime]]:
    """Each record's id, and when its latest edition was published."""
    firsts = Edition.objects.filter(number=1, pk__gt=block * size, pk__lte=(block + 1) * size)
    # Not a join, for which PostgreSQL would read every evaluation.
    latest = Edition.objects.filter(evaluation=OuterRef("evaluation")).order_by("-number")
    published = Subquery(latest.values("published_at")[:1])
    return list(firsts.order_by("pk").values_list("evaluation", published))
