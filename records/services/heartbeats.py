"""Signs of life, for the status page."""

import logging

from django.db import DatabaseError
from django.utils import timezone

from records.models import Heartbeat

logger = logging.getLogger(__name__)


def record(name: Heartbeat.Name) -> None:
    """A failure is only logged, since the work that it stands for was done."""
    try:
        Heartbeat.objects.update_or_create(name=name, defaults={"time": timezone.now()})
    except DatabaseError:
        logger.warning("The time of the last %s run could not be saved", name, exc_info=True)
