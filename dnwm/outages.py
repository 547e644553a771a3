import errno

from django.db import InterfaceError, OperationalError


def is_outage(error: BaseException | None) -> bool:
    """Whether the database, Redis or the disk is at fault, and not the code."""
    import redis

    if isinstance(error, OSError):
        return error.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS}
    return isinstance(
        error, OperationalError | InterfaceError | redis.ConnectionError | redis.TimeoutError
    )
