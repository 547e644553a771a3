from django.db import models

from records.models.evaluations import Revision
from records.models.people import User


class PreviewLink(models.Model):
    """Lets someone with no account read one revision. Only the SHA-256 of its secret is kept."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="preview_links")
    digest = models.CharField(max_length=64, unique=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
