"""New exports for the records that cite a reviewed source.

What is owed is read from the records themselves, so the work can be repeated, shared or cut off
at any point, and each record still gets exactly one new export.
"""

import time
from typing import Any

from django.db import OperationalError, connection
from django.db.models import F, QuerySet

from records.models import Action, Evaluation, Interface, Job, LedgerEntry, SourceReview
from records.selectors import sources
from records.services import changelog, exports, jobs
from records.services.actors import Actor
from records.services.lock import writing

BATCH = 250
# A waiting SQLite writer only looks for the lock every 100 ms, so it has to stay free for longer.
SQLITE_PAUSE = 0.11


def run(job: Job) -> None:
    review = job.review
    assert review is not None
    owed = sources.citing(review.source_id).filter(record__exported_review__lt=review.pk)
    Job.objects.filter(pk=job.pk).update(total=F("done") + owed.count())
    positions: QuerySet[Any, Any] = owed.order_by("record_id").values_list("record_id", flat=True)
    failures: list[str] = []
    last = -1
    while batch := list(positions.filter(record_id__gt=last)[:BATCH]):
        failures += _regenerate_each(job, review, batch)
        last = batch[-1]
    if failures:
        raise jobs.Unfinished(f"{len(failures)} could not be exported. " + " ".join(failures[:5]))
    with writing():
        changelog.record(
            Action.EXPORTS_REGENERATED, Actor(None, Interface.WORKER), subject=review.source_id
        )


def _regenerate_each(job: Job, review: SourceReview, positions: list[int]) -> list[str]:
    """Halve a batch that fails until the bad records stand alone, and describe those."""
    try:
        while _regenerate(job, review, positions):
            pass
    except OperationalError:
        raise  # The database's trouble, not a record's.
    except Exception as error:
        if len(positions) == 1:
            record_id = Evaluation.objects.values_list("pk", flat=True).get(position=positions[0])
            return [f"Record {record_id}: {jobs.describe(error)}"]
        half = len(positions) // 2
        return [
            failure
            for part in (positions[:half], positions[half:])
            for failure in _regenerate_each(job, review, part)
        ]
    return []


def _regenerate(job: Job, review: SourceReview, positions: list[int]) -> bool:
    """Serialise outside the lock and recheck inside it. True if any must be tried again."""
    started = time.monotonic()
    owed = Evaluation.objects.filter(position__in=positions, exported_review__lt=review.pk)
    rendered = exports.render(list(owed.select_related("edition__revision").order_by("position")))
    if connection.vendor == "sqlite" and len(positions) == BATCH:
        time.sleep(max(0, SQLITE_PAUSE - (time.monotonic() - started)))
    with writing():
        # Anything public that happened meanwhile made an export, which this one must not undo.
        current = set(owed.values_list("export_id", flat=True))
        fresh = [item for item in rendered if item.evaluation.export_id in current]
        exports.store(fresh, LedgerEntry.Action.REGENERATED)
        Job.objects.filter(pk=job.pk).update(done=F("done") + len(fresh))
    return len(fresh) < len(current)
