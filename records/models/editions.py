from typing import Any

from django.db import models
from django.utils import timezone

from records.domain.documents import document
from records.domain.documents.counts import COUNTS
from records.domain.exports.export import Frozen
from records.domain.exports.formats import Result
from records.domain.method.metrics import paired_cohort
from records.models.evaluations import Evaluation, Revision
from records.models.fields import JSONText
from records.models.history import History, Redactable
from records.models.people import User
from records.models.sources import Source


class Edition(Redactable):
    """A revision that was published, with all that was worked out from it at that moment."""

    # These hold keys, and a plan's departures. `verify` guards the numbers beside them.
    text_fields = ("results", "results_sha256", "cautions", "claim_checks", "plan")

    evaluation = models.ForeignKey(
        Evaluation, models.PROTECT, related_name="editions", db_index=False
    )
    number = models.PositiveIntegerField()
    revision = models.OneToOneField(Revision, models.PROTECT, related_name="published_as")
    version = models.CharField(max_length=16)
    method = JSONText()
    results: models.Field[list[Result], list[Result]] = JSONText()
    cautions = JSONText()
    claim_checks = JSONText(null=True)
    # The plan that this edition follows, and the export's `plan` field.
    follows_plan = models.ForeignKey(
        Evaluation, models.PROTECT, null=True, related_name="followed_by"
    )
    plan = JSONText(null=True)
    results_sha256 = models.CharField(max_length=64)
    figures_sha256 = models.CharField(max_length=64)
    sources: models.ManyToManyField[Source, Citation] = models.ManyToManyField(
        Source, through="Citation", related_name="editions"
    )
    # {logged_by, approved_by, second_editor}, with the bylines as they were.
    review = JSONText()
    approved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evaluation", "number"], name="edition_numbers")
        ]

    @property
    def frozen(self) -> Frozen:
        return Frozen(
            version=self.version,
            results=self.results,
            cautions=self.cautions,
            method=self.method,
            claim_checks=self.claim_checks,
            plan=self.plan,
        )


class Citation(History):
    """An edition cites a source, by name or as one of the method's own."""

    edition = models.ForeignKey(Edition, models.PROTECT, related_name="citations", db_index=False)
    source = models.ForeignKey(Source, models.PROTECT, related_name="citations")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["edition", "source"], name="cited_once")]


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


class Condition(Redactable):
    """One condition of an edition: what was done to the texts, the counts and the pairing."""

    text_fields = ("key", "name", "operation", "software", "baseline")

    edition = models.ForeignKey(Edition, models.PROTECT, related_name="conditions", db_index=False)
    key = models.TextField()
    name = models.TextField()
    kind = models.CharField(max_length=16)
    operation = models.TextField()
    software = models.TextField(blank=True)
    texts = models.CharField(max_length=16)
    # Null where the evaluator did not say.
    controls_transformed = models.BooleanField(null=True)

    tp = models.IntegerField()
    fn = models.IntegerField()
    fp = models.IntegerField()
    tn = models.IntegerField()

    # The key of the "before" condition, if the record has one. The rest is null if not paired.
    baseline = models.TextField(blank=True)
    paired_size = models.IntegerField(null=True)
    detected_before = models.IntegerField(null=True)
    detected_after = models.IntegerField(null=True)
    detected_both = models.IntegerField(null=True)
    now_unresolved = models.IntegerField(null=True)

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

    @staticmethod
    def columns(condition: document.Condition) -> dict[str, Any]:
        """What this table holds for one condition of a published document."""
        paired, transformed = condition.get("paired", {}), condition["controls_transformed"]
        size, after = paired_cohort(condition) if paired else (None, None)
        return {
            **document.only(condition, ("key", "name", "kind", "operation", "texts")),
            "software": condition.get("software", ""),
            "controls_transformed": transformed if isinstance(transformed, bool) else None,
            **condition["counts"],
            "baseline": paired.get("baseline", ""),
            "paired_size": size,
            "detected_before": paired.get("detected_before"),
            "detected_after": after,
            "detected_both": paired.get("detected_both"),
            "now_unresolved": paired.get("now_unresolved", 0) if paired else None,
        }
