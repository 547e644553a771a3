"""Clearing erased text out of the database's own files, where free pages and the log keep it."""

import time

from django.db import connection

from records.models import Job
from records.services.jobs import Unfinished


def run(job: Job) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        if connection.vendor == "sqlite":
            for _ in range(20):
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                if not cursor.fetchone()[0]:
                    return
                time.sleep(0.5)
            raise Unfinished("Something is holding the database open, such as a backup.")
