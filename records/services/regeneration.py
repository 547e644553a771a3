"""New exports after a source was reviewed or corrected, or the publisher's details changed.

What is owed is read from the records themselves, so the work can be repeated, shared or cut off
at any point, and each record still gets exactly one new export.
"""

import time

from django.db import OperationalError, connection
from django.db.models import F, QuerySet

from records.models import (
    Action,
    Evaluation,
    Interface,
    Job,
    LedgerEntry,
    Source,
    SourceReview,
    State,
)
from records.selectors import ledger, publisher, sources
from records.services import changelog, exports, jobs
from records.services.actors import Actor
from records.services.lock import writing

BATCH = 250
# A waiting SQLite writer only looks for the lock every 100 ms, so it has to stay free for longer.
SQLITE_PAUSE = 0.11


def enqueue(source: Source | None = None, review: SourceReview | None = None) -> None:
    """For the records that cite the source. Without one, for those with an older imprint."""
    jobs.enqueue(Job.Kind.REGENERATE, source=source, review=review, ledger_size=ledger.size())


def run(job: Job) -> None:
    positions = list(_stale(job).order_by("position").values_list("position", flat=True))
    Job.objects.filter(pk=job.pk).update(total=F("done") + len(positions))
    failures: list[str] = []
    for start in range(0, len(positions), BATCH):
        failures += _regenerate_each(job, positions[start : start + BATCH])
    if failures:
        raise jobs.Unfinished(f"{len(failures)} could not be exported. " + " ".join(failures[:5]))
    with writing():
        worker = Actor(None, Interface.WORKER)
        changelog.record(Action.EXPORTS_REGENERATED, worker, subject=job.source_id or "")


def _stale(job: Job) -> QuerySet[Evaluation]:
    """Records whose export is older than the job. Nobody reviews the sources of a withdrawn one."""
    if job.source_id is None:
        return publisher.outdated().filter(export__lt=job.ledger_size)
    citing = Evaluation.objects.filter(edition__sources=job.source_id, export__lt=job.ledger_size)
    return citing.exclude(state=State.WITHDRAWN) if job.review_id else citing


def _regenerate_each(job: Job, positions: list[int | None]) -> list[str]:
    """Halve a batch that fails until the bad records stand alone, and describe those."""
    try:
        while _regenerate(job, positions):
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
            for failure in _regenerate_each(job, part)
        ]
    return []


def _regenerate(job: Job, positions: list[int | None]) -> bool:
    """Serialise outside the lock and recheck inside it. True if any must be tried again."""
    started = time.monotonic()
    catalogue = sources.catalogue()
    owed = Evaluation.objects.filter(position__in=positions, export__lt=job.ledger_size)
    records = list(owed.select_related("edition__revision").order_by("position"))
    rendered = exports.render(records, catalogue)
    if connection.vendor == "sqlite" and len(positions) == BATCH:
        time.sleep(max(0, SQLITE_PAUSE - (time.monotonic() - started)))
    with writing():
        imprints = {publisher.current_imprint(), *(item.imprint for item in rendered)}
        if sources.catalogue() != catalogue or len(imprints) > 1:
            return True
        # Anything public that happened meanwhile made an export, which this one must not undo.
        current = set(owed.values_list("export_id", flat=True))
        fresh = [item for item in rendered if item.evaluation.export_id in current]
        exports.store(fresh, LedgerEntry.Action.REGENERATED)
        Job.objects.filter(pk=job.pk).update(done=F("done") + len(fresh))
    return len(fresh) < len(current)
