from django.db import models
from django.utils import timezone

from records.models.changelog import Interface
from records.models.evaluations import Evaluation, new_id
from records.models.people import User
from records.models.sources import Source, SourceReview


class Job(models.Model):
    """Background work. The row says what is to be done; a Celery message only wakes a worker."""

    class Kind(models.TextChoices):
        REGENERATE = "regenerate", "Regenerate exports"
        MAIL = "mail", "Send email"
        SCRUB = "scrub", "Clear erased text from the database's files"
        TALLY = "tally", "Tally result files"

    class State(models.TextChoices):
        OWED = "owed"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=16, choices=Kind)
    state = models.CharField(max_length=16, choices=State, default=State.OWED, db_index=True)
    # A regeneration replaces each export that cites `source` and is among the first `ledger_size`.
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+")
    ledger_size = models.BigIntegerField(default=0)
    review = models.OneToOneField(SourceReview, models.PROTECT, null=True, related_name="job")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True)
    # A working worker keeps moving this forward. Once it has passed, any worker may take the job.
    leased_until = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class Heartbeat(models.Model):
    """When something that should keep happening last did."""

    class Name(models.TextChoices):
        WORKER = "worker"
        SCHEDULER = "scheduler"
        BACKUP = "backup"

    name = models.CharField(primary_key=True, max_length=16, choices=Name)
    time = models.DateTimeField()


class Tally(models.Model):
    """Who uploaded some result files, and when. What the files hold stays out of the database."""

    id = models.CharField(primary_key=True, max_length=20, default=new_id)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    interface = models.CharField(max_length=16, choices=Interface)
    created_at = models.DateTimeField(default=timezone.now)
    # The latest. An earlier one that is still running stops when it sees that it was replaced.
    job = models.OneToOneField(Job, models.PROTECT, related_name="tally")
    # Set once the counts are accepted, so that a second click leads to the same draft.
    draft = models.ForeignKey(Evaluation, models.PROTECT, null=True, related_name="+")
