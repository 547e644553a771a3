"""Celery's filesystem transport, made to outlast the empty files of a crash or a full disk."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual


class Channel(filesystem.Channel):
    # Without fan-out there are no control files, so none can be left empty.
    supports_fanout = False
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError, OSError:
            # A half-written message is gone now, and the sweep will find its job.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
