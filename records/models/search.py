"""The index of the public register. It is built from live editions, so drafts cannot leak."""

from django.db import models

from records.models.evaluations import Evaluation


class SearchTerm(models.Model):
    """A word or filter value of one record, as `records.domain.text.search` spells it."""

    term = models.TextField()
    record = models.ForeignKey(Evaluation, models.PROTECT, to_field="position", related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term", "record"], name="records_by_term")]


class FilterValue(models.Model):
    """A scheme, model, detector or language that some record has, to offer as a choice."""

    term = models.TextField(primary_key=True)
    field = models.CharField(max_length=16)
    label = models.TextField()
