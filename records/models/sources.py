from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from records.models.history import Redactable

if TYPE_CHECKING:
    from records.models.notices import Redaction


class Finding(models.TextChoices):
    UNCHANGED = "unchanged"
    CHANGED = "changed"
    UNAVAILABLE = "unavailable"


class Source(models.Model):
    """A reference that records cite. Each change to its title or address is a correction."""

    text_fields = ("title", "url")

    slug = models.CharField(primary_key=True, max_length=200)
    title = models.TextField()
    url = models.TextField(blank=True)
    # The method's own sources are cited by every export.
    method = models.BooleanField(default=False)
    # Such a source stays private until an edition cites it or an editor reviews it.
    added_privately = models.BooleanField(default=False)

    @property
    def public_redactions(self) -> list[Redaction]:
        return [redaction for redaction in self.redactions.all() if redaction.public]


class SourceCorrection(Redactable):
    """Why a source's title or address was changed, and what they had been."""

    text_fields = ("previous_title", "previous_url", "reason")

    source = models.ForeignKey(Source, models.PROTECT, related_name="corrections")
    previous_title = models.TextField()
    previous_url = models.TextField(blank=True)
    reason = models.TextField()
    by = models.CharField(max_length=200)
    corrected_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class SourceReview(Redactable):
    """One dated look at a source. Ids rise in commit order."""

    text_fields = ("note",)

    source = models.ForeignKey(Source, models.PROTECT, related_name="reviews")
    reviewed_on = models.DateField()
    finding = models.CharField(max_length=16, choices=Finding)
    note = models.TextField(blank=True)
    by = models.CharField(max_length=200)
    logged_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-reviewed_on", "-id"]
