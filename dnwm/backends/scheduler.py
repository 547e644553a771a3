"""Celery's scheduler, made to outlast a clock that is set back, a full disk and a dead broker."""

import logging
from typing import Any

from celery import beat
from django.db import close_old_connections

from records.models import Heartbeat
from records.services import heartbeats
from records.services.tallies import expiry

SWEEP_SECONDS = 10

logger = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Celery's own compares times of day, so it stops for as long as the clock was set back."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Returns the seconds to sleep before the next tick."""
        # Here as well as in the sweep, whose message cannot be sent when the disk is full.
        expiry.delete_old_files()
        try:
            self.app.send_task("records.sweep", expires=SWEEP_SECONDS, retry=False)
        except Exception as error:
            logger.warning("The sweep could not be sent to a worker: %s", type(error).__name__)
        close_old_connections()
        heartbeats.record(Heartbeat.Name.SCHEDULER)
        return SWEEP_SECONDS
