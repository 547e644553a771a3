"""The worker's part: everything that opens a file.

The engine is imported where it is used, to keep polars out of the web process.
"""

import logging
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from django.db import DatabaseError
from django.db.models import QuerySet

from records.domain.problems import Invalid
from records.domain.refusals import NotFound
from records.models import Interface, Job, Tally
from records.selectors import tallies
from records.selectors.tallies import STOPPED, Table, Task, Upload
from records.services import jobs
from records.services.tallies import storage
from records.tally.feedback import Doubtful
from records.tally.labels import label
from records.tally.mapping import parse_mapping

if TYPE_CHECKING:
    from records.tally import survey

SECONDS_BETWEEN_REPORTS = 0.5

Report = Callable[[float], None]

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    """Do the task that a tally waits for, unless the tally has gone or moved on."""
    upload = tallies.first(_waiting_for(job))
    if upload is None:
        logger.info("Job %s has no tally, or cannot see its folder in DNWM_UPLOAD_DIR", job.pk)
        return
    try:
        if task := upload.work.task:
            # Counted beforehand, because a task that kills its worker cannot say that it failed.
            upload.work.attempts += 1
            _save(upload, job)
            _attempt(task, upload, job)
            _save(upload, job)
    except NotFound:
        return
    except OSError as error:
        logger.error("Job %s could not save its work: %s", job.pk, error.strerror)
    _delete_files_unless_needed(upload)


def give_up(job: Job) -> None:
    """Fail a tally whose process died. Trying again would only use up the memory again."""
    with suppress(NotFound):
        if upload := tallies.first(_waiting_for(job)):
            upload.work.task, upload.work.errors = None, [STOPPED]
            _delete_files_unless_needed(upload)
            _save(upload, job)


def _delete_files_unless_needed(upload: Upload) -> None:
    if upload.tally.interface == Interface.API or not upload.work.tables:
        storage.delete_files(upload)


def _waiting_for(job: Job) -> QuerySet[Tally]:
    return tallies.current().filter(job=job)


def _save(upload: Upload, job: Job) -> None:
    with storage.locked(_waiting_for(job)) as latest:
        # After a missed lease, another worker may have finished first.
        if latest.work.task:
            storage.save(upload.id, upload.work)


def _attempt(task: Task, upload: Upload, job: Job) -> None:
    work = upload.work
    work.task = None
    if work.attempts > jobs.MOST_FAILURES:
        work.errors = [STOPPED]
        return
    try:
        _TASKS[task](upload, _reporter(job))
    except Invalid as error:
        work.errors = error.problems
        work.doubts = error.doubts if isinstance(error, Doubtful) else []
    except NotFound:
        raise
    except Exception as error:
        # Never the message, which may quote a cell.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Job %s failed: %s\n%s", job.pk, type(error).__name__, frames)
        work.errors = [STOPPED]


def _reporter(job: Job) -> Report:
    due = time.monotonic()

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        with suppress(DatabaseError):
            if not _waiting_for(job).exists():
                raise NotFound
            Job.objects.filter(pk=job.pk).update(done=int(100 * share), total=100)
        due = time.monotonic() + SECONDS_BETWEEN_REPORTS

    return report


def _files(upload: Upload) -> dict[str, survey.File]:
    from records.tally import survey

    paths = storage.paths(upload)
    return {name: survey.File(name, path, upload.work.encoding) for name, path in paths.items()}


def _find_tables(upload: Upload, report: Report) -> None:
    from records.tally import survey

    work, found = upload.work, []
    for done, file in enumerate(_files(upload).values()):
        report(done / len(work.names))
        for table in survey.tables(file):
            found.append(
                Table(
                    file=file.name,
                    rows=table.name,
                    columns=table.columns,
                    lists=list(table.lists),
                    settings=[] if work.mapping else survey.varying_settings(file, table),
                )
            )
    work.tables = found
    if work.mapping:
        _count(upload, report)


def _find_values(upload: Upload, report: Report) -> None:
    from records.tally import survey

    work, files = upload.work, _files(upload)

    @cache
    def values_of(number: int, column: str) -> dict[str, int]:
        return survey.values(files[work.tables[number].file], work.tables[number].rows, column)

    values: dict[int, dict[str, dict[str, int]]] = {}
    words: dict[str, str] = {}
    work.combinations = {}
    wanted = [(layout, number) for layout in work.layouts for number in layout.tables]
    for done, (layout, number) in enumerate(wanted):
        report(done / len(wanted))
        file, rows = files[work.tables[number].file], work.tables[number].rows
        own = layout.own_label_columns
        values[number] = {column: values_of(number, column) for column in own}
        if layout.truth and layout.truth_table is not None:
            values[number][layout.truth] = values_of(layout.truth_table, layout.truth)
        if len(own) > 1 and layout.filters:
            work.combinations[number] = survey.combinations(file, rows, own)
        words = {label(w): w for w in survey.verdict_words(file, rows, layout.scores)} | words
    work.values, work.verdict_words = values, list(words.values())


def _count(upload: Upload, report: Report) -> None:
    from records.tally import engine

    work, paths = upload.work, storage.paths(upload)
    mapping = parse_mapping(work.mapping)
    if upload.tally.interface == Interface.API:
        work.result = engine.tally(paths, mapping, report)
        return
    work.result, work.preview = engine.tally_with_preview(paths, mapping, report)
    work.doubts = work.preview.doubts
    if not work.conditions:
        names = [condition["name"] for condition in work.result["conditions"]]
        work.conditions = names + ([mapping.calibration] if mapping.calibration else [])


_TASKS = {Task.FIND_TABLES: _find_tables, Task.FIND_VALUES: _find_values, Task.COUNT: _count}
