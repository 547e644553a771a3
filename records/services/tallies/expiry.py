"""Deleting old uploads. It needs no database, broker or free disk, and no trust in the clock."""

import logging
import os
import shutil
import time
from pathlib import Path

from django.conf import settings

from records.selectors.tallies import FOLDER_PREFIX, LIFETIME

# How far the clocks of hosts that share the folder may differ, in seconds.
CLOCK_SKEW = 300

logger = logging.getLogger(__name__)

# When each upload must go, by the monotonic clock, which cannot be set back.
_deadlines: dict[Path, float] = {}


def delete_old_files() -> None:
    paths = set(Path(settings.UPLOAD_DIR).glob("*"))
    for gone in _deadlines.keys() - paths:
        _deadlines.pop(gone, None)
    for path in paths:
        try:
            _delete_if_old(path)
        except FileNotFoundError:
            pass
        except OSError as error:
            logger.error("%s could not be deleted: %s", path, error.strerror)


def _delete_if_old(path: Path) -> None:
    if path.is_dir():
        if path.name.startswith(FOLDER_PREFIX) and _is_old(
            path, modified=min(map(os.path.getmtime, [path, *path.iterdir()]))
        ):
            shutil.rmtree(path)
    elif _is_old(path, modified=path.lstat().st_mtime):
        # An upload that was still arriving when its process died.
        path.unlink()


def _is_old(path: Path, *, modified: float) -> bool:
    age, now = time.time() - modified, time.monotonic()
    if age < -CLOCK_SKEW and path not in _deadlines:
        # The clock was set back before we saw this, so it could be of any age.
        return True
    deadline = now + LIFETIME.total_seconds() - age
    _deadlines[path] = min(deadline, _deadlines.get(path, deadline))
    return _deadlines[path] <= now
