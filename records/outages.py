"""Failures that are the machine's and not the code's. Work waits for them to pass."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


class Unavailable(OperationalError):
    """The register must refuse until someone mends it. The message is fit to show to anyone."""


def is_outage(error: BaseException | None) -> bool:
    """Whether the database, Redis or the disk is at fault."""
    import redis

    if isinstance(error, OSError):
        return error.errno in {*DISK_FULL, errno.EROFS}
    return isinstance(
        error, OperationalError | InterfaceError | redis.ConnectionError | redis.TimeoutError
    )


def is_disk_full(error: BaseException | None) -> bool:
    cause = getattr(error, "__cause__", None)
    return (
        getattr(error, "errno", None) in DISK_FULL
        # The second is for a database that is opened with no room for its log's index.
        or getattr(cause, "sqlite_errorname", None) in {"SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"}
        or getattr(cause, "sqlstate", None) == "53100"
    )


def explain(error: BaseException | None) -> str:
    """An outage in our own words, since a database's may quote what it holds."""
    if isinstance(error, Unavailable):
        return str(error)
    if is_disk_full(error):
        return "The site's disk is full, so nothing can be saved until an admin makes room."
    return "The site's storage is unavailable. Try again shortly."
