"""The two kinds of table that `triggers` keeps append-only."""

from typing import ClassVar

from django.db import models


class History(models.Model):
    """Rows are added, and never changed or removed."""

    class Meta:
        abstract = True


class Redactable(History):
    """History whose `text_fields` may change, once for each new redaction."""

    text_fields: ClassVar[tuple[str, ...]]

    last_redaction = models.ForeignKey(
        "records.Redaction", models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        abstract = True
