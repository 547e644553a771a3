from django.db import models

from records.models.editions import Edition
from records.models.history import History, Redactable


class Installation(History):
    """The ledger's identity, fixed when the register is first started."""

    origin = models.TextField()
    verifier_key = models.TextField()


class LedgerEntry(History):
    class Action(models.TextChoices):
        PUBLISHED = "published"
        CORRECTED = "corrected"
        WITHDRAWN = "withdrawn"
        REDACTED = "redacted"
        REGENERATED = "regenerated"

    index = models.BigIntegerField(primary_key=True)
    action = models.CharField(max_length=16, choices=Action)
    # The entry's canonical JSON, exactly as hashed.
    leaf = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(
                fields=["index"],
                condition=models.Q(action__in=["corrected", "withdrawn"]),
                name="corrections_and_withdrawals",
            )
        ]


class Export(Redactable):
    """The bytes that one ledger entry vouches for. Redaction can only erase them."""

    text_fields = ("body",)

    entry = models.OneToOneField(
        LedgerEntry, models.PROTECT, primary_key=True, related_name="export"
    )
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="exports")
    # Kept beside the bytes so that serving an ETag costs no hashing.
    sha256 = models.CharField(max_length=64)
    body = models.BinaryField(null=True)


class TreeNode(History):
    """The hash of one complete subtree, numbered as `records.domain.ledger.merkle` numbers it."""

    id = models.BigIntegerField(primary_key=True)
    hash = models.BinaryField()


class Checkpoint(History):
    """Signed as entries are appended, so the database alone cannot forge another history."""

    size = models.BigIntegerField(primary_key=True)
    note = models.TextField()
