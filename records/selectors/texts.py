"""Every row that holds typed text, by the evaluation or source that it belongs to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from records.domain.exports import formats
from records.domain.text.redaction import Redactor
from records.models import (
    Action,
    ChangeLogEntry,
    Condition,
    Correction,
    Edition,
    Evaluation,
    Export,
    Note,
    Publisher,
    ReaderReport,
    Redaction,
    Revision,
    Source,
    SourceCorrection,
    SourceReview,
    Story,
    Withdrawal,
)
from records.models.history import Redactable

Row = Redactable | ReaderReport | Source | Story
# Each table, with the lookup that gives a row's owner.
Tables = Mapping[QuerySet[Any], str]

_ABOUT_SOURCES = [action for action in Action.values if action.startswith("source_")]
EVALUATION_TABLES: Tables = {
    Revision.objects.all(): "evaluation",
    Edition.objects.all(): "evaluation",
    Condition.objects.all(): "edition__evaluation",
    Correction.objects.all(): "edition__evaluation",
    Note.objects.all(): "evaluation",
    Withdrawal.objects.all(): "evaluation",
    Redaction.objects.all(): "evaluation",
    ChangeLogEntry.objects.exclude(comment=""): "evaluation",
    ReaderReport.objects.all(): "evaluation",
    Story.objects.all(): "evaluation",
}
SOURCE_TABLES: Tables = {
    Source.objects.all(): "slug",
    SourceCorrection.objects.all(): "source",
    SourceReview.objects.all(): "source",
    Redaction.objects.all(): "source",
    ChangeLogEntry.objects.filter(action__in=_ABOUT_SOURCES): "subject",
}
# These only repeat text that is in a revision.
COPIES = (Edition, Condition)
# Public, and beyond redaction: who answers for a record, and the name that a source is cited by.
_PERMANENT_FIELDS = ("by", "review", "slug")
_BATCH = 500


@dataclass(frozen=True, slots=True)
class Occurrence:
    row: Row
    field: str
    pointer: str
    spellings: list[str]
    erasable: bool


def rows(owner: Evaluation | Source) -> Iterator[Row]:
    tables = EVALUATION_TABLES if isinstance(owner, Evaluation) else SOURCE_TABLES
    for table, lookup in tables.items():
        yield from table.filter(**{lookup: owner.pk}).order_by("pk")


def occurrences(owner: Evaluation | Source, redactor: Redactor) -> list[Occurrence]:
    return [
        Occurrence(row, field, match.pointer, match.spellings, match.erasable)
        for row in rows(owner)
        for field in (*(() if isinstance(row, COPIES) else row.text_fields), *_PERMANENT_FIELDS)
        for match in redactor.matches(getattr(row, field, None), field)
    ]


def exports(owner: Evaluation | Source | Publisher) -> Iterator[tuple[Export, formats.Export]]:
    """Each export that has not been erased and may quote the owner.

    For an evaluation those are its own, and those of the tests that follow it as their plan.
    """
    if isinstance(owner, Evaluation):
        editions = Edition.objects.filter(Q(evaluation=owner) | Q(follows_plan=owner))
    elif isinstance(owner, Source):
        editions = Edition.objects.filter(sources=owner)
    else:
        editions = Edition.objects.all()
    stored = Export.objects.filter(edition__in=editions, body__isnull=False)
    for export in stored.order_by("pk").iterator(chunk_size=20):
        yield export, formats.read_export(bytes(export.body or b""))


def holders(tables: Tables, text: str) -> Iterator[str]:
    """The owner of each row that holds the text where a redaction would reach it."""
    finder = Redactor(text).finder
    for table, lookup in tables.items():
        if table.model in COPIES:
            continue
        fields = table.model.text_fields
        owned = table.filter(**{f"{lookup}__isnull": False}).order_by("pk")
        # As stored, since parsing every document in the register would take far longer.
        raw = owned.values_list("pk", lookup, *(Cast(field, TextField()) for field in fields))
        for pk, owner, *values in raw.iterator(chunk_size=_BATCH):
            if finder.may_be_in("".join(filter(None, values))) and _holds(table.get(pk=pk), text):
                yield owner


def _holds(row: Row, text: str) -> bool:
    redactor = Redactor(text, [row.document] if isinstance(row, Revision) else [])
    values = {field: getattr(row, field) for field in row.text_fields}
    return bool(redactor.redact(values) != values)
