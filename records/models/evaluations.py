import secrets
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from records.domain.documents.document import Document
from records.models.fields import JSONText
from records.models.history import Redactable
from records.models.people import User

if TYPE_CHECKING:
    from records.models.editions import Edition


class State(models.TextChoices):
    """Where the newest revision stands."""

    DRAFT = "draft"
    IN_REVIEW = "in_review", "In review"
    HELD = "held"
    PUBLISHED = "published"
    WITHDRAWN = "withdrawn"
    DISCARDED = "discarded"


SUBMITTED = (State.IN_REVIEW, State.HELD)
# The newest revision is work that may yet be published.
UNPUBLISHED = (State.DRAFT, *SUBMITTED)


class Status(models.TextChoices):
    """Where the public record stands."""

    PUBLISHED = "published"
    WITHDRAWN = "withdrawn"


def new_id() -> str:
    # 100 random bits, in letters that are hard to misread and safe in a spreadsheet cell.
    return "".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(20))


class Evaluation(models.Model):
    """One experiment's identity and present state. What it says is in its revisions."""

    id = models.CharField(primary_key=True, max_length=20, default=new_id)
    state = models.CharField(max_length=16, choices=State, default=State.DRAFT)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="evaluations")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    idempotency_digest = models.CharField(max_length=64, blank=True)
    # Goes up whenever the state or the document changes: the ETag.
    version = models.PositiveIntegerField(default=0)

    revision = models.ForeignKey("Revision", models.PROTECT, null=True, related_name="+")
    # The newest revision's number at the last edition or discard. Later ones are unpublished work.
    settled_revision = models.PositiveIntegerField(default=0)

    # The rest describes the public record, and is empty until the first edition.
    edition = models.ForeignKey("Edition", models.PROTECT, null=True, related_name="+")
    export = models.ForeignKey("Export", models.PROTECT, null=True, related_name="+")
    # A digest of the site's address and the publisher's details in the current export.
    imprint = models.CharField(max_length=64, null=True)  # noqa: DJ001
    # The ledger index of the first edition. It never changes or ties, so lists page by it.
    position = models.BigIntegerField(null=True, unique=True)
    # The record that the live edition names as the earlier run.
    supersedes = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    # The standing rerun that the current export names.
    superseded_by = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    source_changed = models.BooleanField(default=False)
    # The newest source review that an editor has answered for, by first publishing or confirming.
    confirmed_review = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["created_by", "idempotency_digest"],
                condition=~models.Q(idempotency_digest=""),
                name="one_evaluation_for_each_idempotency_key",
            )
        ]
        indexes = [
            models.Index(fields=["state", "created_at"], name="evaluations_by_state"),
            models.Index(fields=["state", "updated_at"], name="evaluations_on_the_desk"),
            models.Index(fields=["created_at", "id"], name="evaluations_by_age"),
            models.Index(fields=["imprint"], name="evaluations_by_imprint"),
            models.Index(
                fields=["position"],
                condition=models.Q(source_changed=True),
                name="evaluations_to_confirm",
            ),
        ]

    @property
    def head(self) -> Revision:
        """The newest revision, which is absent only while the row is being created."""
        assert self.revision is not None
        return self.revision

    @property
    def live(self) -> Edition:
        """The edition that the public sees. Only for an evaluation that has been published."""
        assert self.edition is not None
        return self.edition

    @property
    def document(self) -> Document:
        """What staff know it by: the newest revision, unless a withdrawal left that unapproved."""
        return (self.live.revision if self.state == State.WITHDRAWN else self.head).document

    @property
    def is_submitted(self) -> bool:
        return self.state in SUBMITTED

    @property
    def has_unpublished_work(self) -> bool:
        return self.state in UNPUBLISHED

    @property
    def status(self) -> Status | None:
        if self.edition_id is None:
            return None
        return Status.WITHDRAWN if self.state == State.WITHDRAWN else Status.PUBLISHED


class Revision(Redactable):
    """One save of the document. Private."""

    text_fields = ("document", "notice")

    evaluation = models.ForeignKey(
        Evaluation, models.PROTECT, related_name="revisions", db_index=False
    )
    number = models.PositiveIntegerField()
    document: models.Field[Document, Document] = JSONText()
    # {kind, reason, evidence}, where this revision was submitted as a correction.
    notice = JSONText(null=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evaluation", "number"], name="revision_numbers")
        ]
