from django.db import models


class Publisher(models.Model):
    """The newsroom's details, as an admin gave them. There is at most one row."""

    name = models.TextField(blank=True)
    corrections_contact = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    # The imprint for which an admin chose to leave the stored exports as they are.
    declined_imprint = models.CharField(max_length=64, blank=True)
