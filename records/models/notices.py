"""What editors say about a record without changing what it reports. `by` is a byline."""

from django.db import models
from django.utils import timezone

from records.models.evaluations import Evaluation
from records.models.history import Redactable
from records.models.sources import Source


class Note(Redactable):
    text_fields = ("text",)

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="notes")
    text = models.TextField()
    by = models.CharField(max_length=200)
    added_at = models.DateTimeField(default=timezone.now)


class Withdrawal(Redactable):
    text_fields = ("reason",)

    evaluation = models.OneToOneField(Evaluation, models.PROTECT, related_name="withdrawal")
    reason = models.TextField()
    by = models.CharField(max_length=200)
    withdrawn_at = models.DateTimeField(default=timezone.now)


class Redaction(Redactable):
    """That text was destroyed, in an evaluation or in a source."""

    text_fields = ("reason",)

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, null=True, related_name="redactions")
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="redactions")
    reason = models.TextField()
    by = models.CharField(max_length=200)
    redacted_at = models.DateTimeField(default=timezone.now)
    # False where the text had never been published: readers are not told about drafts.
    public = models.BooleanField()
