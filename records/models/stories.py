from django.db import models

from records.models.evaluations import Evaluation


class Story(models.Model):
    """Where the newsroom used a record. Private, and never fetched."""

    class Reason(models.TextChoices):
        CORRECTED = "corrected", "The record has a new edition"
        WITHDRAWN = "withdrawn", "The record was withdrawn"
        SUPERSEDED = "superseded", "A rerun replaced the record"
        RESTORED = "restored", "A rerun no longer replaces the record"

    text_fields = ("url",)

    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="stories")
    url = models.TextField()
    # Null once it is taken off the list. The row then lasts only until it has been checked.
    position = models.PositiveIntegerField(null=True)
    # Why someone must check the story, oldest first, and the size of the ledger at the last.
    reasons = models.JSONField(default=list)
    as_of = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["position", "id"]
        indexes = [
            models.Index(
                fields=["id"], condition=models.Q(as_of__isnull=False), name="stories_to_check"
            )
        ]

    @property
    def reason_labels(self) -> list[str]:
        return [Story.Reason(each).label for each in self.reasons]
