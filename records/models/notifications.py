from django.db import models

from records.models.changelog import ChangeLogEntry
from records.models.people import User


class Notification(models.Model):
    """Someone has yet to be emailed about an action, until it is taken or refused for good."""

    recipient = models.ForeignKey(User, models.PROTECT, related_name="+")
    entry = models.ForeignKey(ChangeLogEntry, models.PROTECT, related_name="+")
    failures = models.PositiveIntegerField(default=0)
    failed_at = models.DateTimeField(null=True)
