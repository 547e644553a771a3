from django.db import models
from django.utils import timezone

from records.domain.document import COUNTS
from records.models.evaluations import Evaluation, Revision
from records.models.fields import JSONText
from records.models.history import History, Redactable
from records.models.people import User


class Edition(History):
    """A revision that was published, with the results computed at that moment."""

    evaluation = models.ForeignKey(
        Evaluation, models.PROTECT, related_name="editions", db_index=False
    )
    number = models.PositiveIntegerField()
    revision = models.OneToOneField(Revision, models.PROTECT, related_name="published_as")
    results = JSONText()
    results_sha256 = models.CharField(max_length=64)
    # {logged_by, approved_by, second_editor}, with the bylines as they were.
    review = JSONText()
    approved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evaluation", "number"], name="edition_numbers")
        ]


class Correction(Redactable):
    """The public notice of why an edition replaced the one before."""

    class Kind(models.TextChoices):
        CORRECTION = "correction"
        CLARIFICATION = "clarification"
        UPDATE = "update"

    text_fields = ("reason", "evidence", "changes")

    edition = models.OneToOneField(Edition, models.PROTECT, related_name="correction")
    kind = models.CharField(max_length=16, choices=Kind)
    reason = models.TextField()
    evidence = models.TextField(blank=True)
    changes = JSONText()


class Condition(History):
    """One condition's counts in an edition, where SQL can reach and check them."""

    edition = models.ForeignKey(Edition, models.PROTECT, related_name="conditions", db_index=False)
    key = models.TextField()
    tp = models.IntegerField()
    fn = models.IntegerField()
    fp = models.IntegerField()
    tn = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["edition", "key"], name="condition_keys"),
            *(
                models.CheckConstraint(
                    condition=models.Q(**{f"{count}__range": (0, 10**9)}), name=f"{count}_in_range"
                )
                for count in COUNTS
            ),
        ]
