"""The answers that are not stored bytes. Each is read from a model, and is in the OpenAPI."""

from datetime import date, datetime
from functools import cache
from typing import Annotated, Any

from django.db.models import TextChoices
from pydantic import (
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializeAsAny,
    WithJsonSchema,
    WrapValidator,
    create_model,
)

from records import models
from records.domain.document import DocumentModel
from records.domain.export import timestamp
from records.domain.fields import described


def _from(*path: str) -> Any:
    """A value reached through relations, and null where one of them is."""
    return Field(default_factory=lambda: None, validation_alias=AliasPath(*path))


def _one_of(choices: type[TextChoices]) -> WithJsonSchema:
    return described("string", enum=choices.values)


Time = Annotated[datetime, PlainSerializer(timestamp), described("string", format="date-time")]
BlankAsNull = BeforeValidator(lambda text: text or None)
TextOrNull = Annotated[str | None, BlankAsNull]
Rows = BeforeValidator(lambda manager: list(manager.all()))
Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
# Described by the document's model, but passed through as it was stored.
Draft = Annotated[DocumentModel, WrapValidator(lambda stored, _: stored), SerializeAsAny()]


class Shape(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True, defer_build=True)


class FieldError(Shape):
    pointer: str = Field(description="A JSON pointer into the body, or `/name` of a parameter.")
    code: str = Field(description="Such as `required`, `invalid` or `out_of_range`.")
    detail: str = Field(description="How to fix it.")


class Problem(Shape):
    """A refusal, as RFC 9457 defines it."""

    type: str
    title: str
    status: int
    detail: str


class InvalidRequest(Problem):
    """Everything that is wrong with a request."""

    errors: list[FieldError]


class LedgerEntry(Shape):
    """Vouches for one export. Its bytes, as served, are a leaf of the ledger's tree."""

    index: int = Field(description="From 0, without gaps.")
    time: Time
    action: Annotated[str, _one_of(models.LedgerEntry.Action)]
    record: str
    edition: int
    export_sha256: Sha256
    results_sha256: Sha256 = Field(description="Of the export's `results`, in RFC 8785 form.")


class Changes(Shape):
    results: list[LedgerEntry]
    next: str = Field(description="The address to ask next, now or later.")


class Proof(Shape):
    proof: list[str] = Field(description="Hashes in base64, in the order of RFC 9162.")


class SourceReview(Shape):
    reviewed_on: date
    finding: Annotated[str, _one_of(models.Finding)]
    note: TextOrNull
    by: str
    logged_at: Time


class SourceRedaction(Shape):
    reason: str
    by: str
    redacted_at: Time


class Source(Shape):
    slug: str
    title: str
    url: TextOrNull
    method: bool = Field(description="Whether every export cites it.")
    reviews: Annotated[list[SourceReview], Rows] = Field(description="Latest first.")
    redactions: Annotated[list[SourceRedaction], Rows]


class Job(Shape):
    """Work done in the background."""

    id: int
    kind: Annotated[str, _one_of(models.Job.Kind)]
    state: Annotated[str, _one_of(models.Job.State)]
    done: int
    total: int | None = Field(description="Null until a worker has counted.")
    error: TextOrNull
    created_at: Time


class LoggedReview(SourceReview):
    job: Job = Field(description="Regenerates the export of each record that cites the source.")


class Evaluation(Shape):
    """One experiment as staff see it."""

    id: str
    state: Annotated[str, _one_of(models.State)] = Field(
        description="Where the newest revision stands."
    )
    revision: int = _from("revision", "number")
    edition: int | None = _from("edition", "number")
    document: Draft = _from("revision", "document")


class SubmittedNotice(Shape):
    kind: Annotated[str, _one_of(models.Correction.Kind)]
    reason: str
    evidence: str | None = None


class Revision(Shape):
    """One save of a document."""

    id: str = _from("evaluation_id")
    revision: int = _from("number")
    by: str = _from("author", "byline")
    saved_at: Time = _from("created_at")
    correction: SubmittedNotice | None = _from("notice")
    document: Draft


class LogEntry(Shape):
    """Who did what, when and through which interface."""

    time: Time
    action: Annotated[str, _one_of(models.Action)]
    interface: Annotated[str, _one_of(models.Interface)]
    username: str | None = _from("user", "username")
    by: str | None = _from("user", "byline")
    evaluation: str | None = _from("evaluation_id")
    revision: int | None
    edition: int | None
    subject: TextOrNull = Field(description="A source, person, report or record that it concerns.")
    comment: TextOrNull


class Occurrence(Shape):
    place: Annotated[str, BeforeValidator(lambda row: row._meta.verbose_name)] = Field(
        validation_alias="row", description="Such as `revision`, `note` or `reader report`."
    )
    revision: int | None = _from("row", "number")
    field: str
    pointer: str = Field(description="Where in the field, if it holds JSON.")
    erasable: bool = Field(description="False in a number, a choice or a condition's key.")


class RedactionPreview(Shape):
    occurrences: list[Occurrence]
    exports: list[int] = Field(description="The ledger indexes whose exports would be erased.")
    elsewhere: list[str] = Field(description="Other evaluations that hold the text.")


class Unconfirmed(Shape):
    id: str = _from("evaluation", "id")
    title: str = _from("evaluation", "edition", "revision", "document", "title")
    sources: list[str] = Field(description="The titles of the sources that changed.")
    as_of: int = Field(description="Send this when you confirm, so as to cover no later review.")


class Confirmed(Shape):
    confirmed: int = Field(description="How many of the records still needed it.")


class Receipt(Shape):
    reference: str = Field(description="Quote this when you write to the newsroom.")


class ReaderReport(Shape):
    """An error that a reader reported, and what came of it."""

    reference: str
    record: str = _from("evaluation_id")
    edition: int
    formula: str
    configuration: TextOrNull
    evidence: str
    contact: TextOrNull
    received_at: Time
    entered_by: str | None = _from("entered_by", "byline")
    outcome: Annotated[Annotated[str, _one_of(models.ReaderReport.Outcome)] | None, BlankAsNull]
    outcome_note: TextOrNull
    corrected_in: int | None = _from("correction", "edition", "number")
    closed_by: str | None = _from("closed_by", "byline")
    closed_at: Time | None


@cache
def page_of(item: type[BaseModel]) -> type[BaseModel]:
    return create_model(
        f"{item.__name__.removesuffix('Model')}Page",
        __base__=Shape,
        results=(list[item], ...),  # type: ignore[valid-type]
        next=(str | None, Field(description="The address of the next page, or null on the last.")),
    )
