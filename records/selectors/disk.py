"""How much room this host has, and how much the register needs."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection

# Kept free for the saves that arrive while a scrub runs.
RESERVE = 20 * 2**20


def database_folder() -> Path:
    """Where SQLite keeps its files. PostgreSQL's disk is out of our sight."""
    if connection.vendor == "sqlite":
        return Path(connection.settings_dict["NAME"]).resolve().parent
    return Path(settings.DATA_DIR)


def free(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def needed_to_scrub() -> int:
    """SQLite's VACUUM writes the database twice: to a temporary file, and then to the log."""
    if connection.vendor != "sqlite":
        return 0
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        size: int = cursor.fetchone()[0]
    return 2 * size + RESERVE
