from django.db import models

from records.models.evaluations import Evaluation


class Story(models.Model):
    """Where the newsroom used a record. Private, and never fetched."""

    class Reason(models.TextChoices):
        CORRECTED = "corrected", "The record has a new edition"
        WITHDRAWN = "withdrawn", "The record was withdrawn"
        SUPERSEDED = "superseded", "A rerun replaced the record"

    text_fields = ("url",)

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="stories")
    url = models.TextField()
    # Null once it is taken off the list. The row then lasts only until it has been checked.
    position = models.PositiveIntegerField(null=True)
    # Why someone must check the story, and the size of the ledger when that happened.
    reason = models.CharField(max_length=16, choices=Reason, blank=True)
    as_of = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["position", "id"]
        indexes = [
            models.Index(
                fields=["id"], condition=models.Q(as_of__isnull=False), name="stories_to_check"
            )
        ]
