import secrets

from django.db import models
from django.utils import timezone

from records.models.editions import Correction
from records.models.evaluations import Evaluation
from records.models.people import User


def new_reference() -> str:
    letters = "".join(secrets.choice("ABCDEFGHJKMNPQRSTUVWXYZ23456789") for _ in range(10))
    return f"R-{letters[:5]}-{letters[5:]}"


class ReaderReport(models.Model):
    """An error that a reader reported, and what came of it. Private, but for its receipt."""

    class Outcome(models.TextChoices):
        CORRECTED = "corrected", "The record was corrected"
        NOTED = "noted", "A public note was added"
        WITHDRAWN = "withdrawn", "The record was withdrawn"
        REDACTED = "redacted", "Text was redacted"
        NO_CHANGE = "no_change", "No change was needed"

    text_fields = ("formula", "configuration", "evidence", "contact", "outcome_note", "reply")

    reference = models.CharField(max_length=13, unique=True, default=new_reference)
    evaluation = models.ForeignKey(Evaluation, models.PROTECT, related_name="reports")
    edition = models.PositiveIntegerField()
    formula = models.TextField()
    configuration = models.TextField(blank=True)
    evidence = models.TextField()
    contact = models.TextField(blank=True)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Set where staff entered a report that came by email.
    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # A keyed digest of the sender's address, kept only while the rate limit needs it.
    sender = models.CharField(max_length=64, blank=True, db_index=True)

    outcome = models.CharField(max_length=16, choices=Outcome, blank=True, db_index=True)
    outcome_note = models.TextField(blank=True)
    # For the reader, on the receipt. The note above is for editors.
    reply = models.TextField(blank=True)
    correction = models.ForeignKey(Correction, models.PROTECT, null=True, related_name="+")
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)
