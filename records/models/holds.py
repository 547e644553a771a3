from django.db import models
from django.utils import timezone

from records.models.evaluations import Evaluation
from records.models.people import User


class Hold(models.Model):
    """An approval that waits for release. The row lasts only while the evaluation is `held`."""

    class Obstacle(models.TextChoices):
        APPROVER = "approver", "The person who approved it is no longer an active editor."
        SOURCE = "source", "A source that it cites has changed since it was approved."
        SUPERSEDES = "supersedes", "The record that it replaces has changed since it was approved."
        INVALID = "invalid", "It no longer passes the checks for publication."

    evaluation = models.OneToOneField(
        Evaluation, models.PROTECT, primary_key=True, related_name="hold"
    )
    approved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    approved_at = models.DateTimeField(default=timezone.now)
    # The newest source review at the time of the approval.
    as_of = models.BigIntegerField()
    # Null where it waits for an editor to release it.
    publish_at = models.DateTimeField(null=True)
    # Once this is set, people have been told and the timer is off, even if the obstacle goes away.
    stopped_by = models.CharField(max_length=16, choices=Obstacle, blank=True)

    @property
    def release_time(self) -> str:
        """In words. Not Django's date filter, which drops the zone from an hour that repeats."""
        if self.publish_at is None:
            return ""
        local = timezone.localtime(self.publish_at)
        return f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"
