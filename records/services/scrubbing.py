"""Clearing erased text out of the database's own files, where free pages and the log keep it."""

import time

from django.db import connection
from django.template.defaultfilters import filesizeformat

from records.models import Job
from records.selectors import disk
from records.services.jobs import Postponed

# Saves wait while a checkpoint waits for readers, so it gives up on a slow reader this soon.
CHECKPOINT_WAIT_MS = 300


def run(job: Job) -> None:
    if connection.vendor == "sqlite":
        _scrub_sqlite(job)
    else:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")


def _scrub_sqlite(job: Job) -> None:
    if not job.done:
        # First, because the vacuum would be wasted while a reader holds on to the old pages.
        _empty_log(attempts=1)
        _vacuum()
        # Saves wait for a vacuum, so it is not repeated if the last step has to be.
        Job.objects.filter(pk=job.pk).update(done=1, total=2)
    # A save that follows the vacuum may be copying the log for a few seconds.
    _empty_log(attempts=10)


def _vacuum() -> None:
    folder = disk.database_folder()
    free, needed = disk.free(folder), disk.needed_to_scrub()
    if free < needed:
        raise Postponed(
            f"The clean-up needs {filesizeformat(needed)} of free disk and has"
            f" {filesizeformat(free)}. It will carry on when there is room."
        )
    with connection.cursor() as cursor:
        # If anyone has run ANALYZE, this table holds samples of indexed text.
        cursor.execute("DROP TABLE IF EXISTS sqlite_stat4")
        # Otherwise VACUUM copies the database to the system's temporary folder.
        quoted = str(folder).replace("'", "''")
        cursor.execute(f"PRAGMA temp_store_directory = '{quoted}'")
        cursor.execute("VACUUM")


def _empty_log(*, attempts: int) -> None:
    for _ in range(attempts):
        if _try_checkpoint():
            return
        time.sleep(1)
    raise Postponed(
        "Something is using the database, such as a backup. The clean-up will follow it."
    )


def _try_checkpoint() -> bool:
    with connection.cursor() as cursor:
        # This copies what it can without the write lock, which leaves little to do with it.
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
        [usual_wait] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MS}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return not is_busy
