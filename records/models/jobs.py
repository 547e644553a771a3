from django.db import models
from django.utils import timezone

from records.models.evaluations import new_id
from records.models.fields import JSONText
from records.models.people import User
from records.models.sources import SourceReview


class Job(models.Model):
    """Work that is owed. The row is the promise; a Celery message only wakes a worker."""

    class Kind(models.TextChoices):
        REGENERATE = "regenerate", "Regenerate exports"
        SCRUB = "scrub", "Clear erased text from the database's files"
        TALLY = "tally", "Tally result files"

    class State(models.TextChoices):
        OWED = "owed"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=16, choices=Kind)
    state = models.CharField(max_length=16, choices=State, default=State.OWED, db_index=True)
    review = models.OneToOneField(SourceReview, models.PROTECT, null=True, related_name="job")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True)
    # A working worker keeps moving this forward. Once it has passed, any worker may take the job.
    leased_until = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class Tally(models.Model):
    """Uploaded result files on their way to becoming counts. Short-lived and private."""

    id = models.CharField(primary_key=True, max_length=20, default=new_id)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="tally")
    files = JSONText()
    mapping = JSONText(null=True)
    result = JSONText(null=True)
    errors = JSONText(null=True)
