"""The JSON Schemas of the document and the export.

`ExportModel` only describes exports. Stored ones are never validated again.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from records.domain.cautions import CODES
from records.domain.document import DocumentModel
from records.domain.export import SCHEMA, VERSION
from records.domain.fields import Count, Share, Slug, described

Time = Annotated[str, described("string", format="date-time")]
Day = Annotated[str, described("string", format="date")]
Total = Annotated[int, Field(ge=0)]
Edition = Annotated[int, Field(ge=1)]
Points = Annotated[float, Field(ge=-100, le=100)]
Range = Annotated[list[Share], Field(min_length=2, max_length=2)]


class Described(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Rate(Described):
    numerator: Count
    denominator: Total
    value: Share | None = Field(description="Null when the denominator is 0.")
    interval: Range | None = Field(description="95% Wilson, only with independent trials.")
    unresolved_range: Range | None = Field(
        description="The rate had none, or all, of the unresolved examples been detected."
    )


class PairedTable(Described):
    both: Count
    lost: Count
    gained: Count
    neither: Count


class PairedResult(Described):
    rate_before: Share
    rate_after: Share
    change_points: Points = Field(description="After minus before, in percentage points.")
    table: PairedTable | None
    retention: Rate | None
    change_interval_points: Annotated[list[Points], Field(min_length=2, max_length=2)] | None


class Projection(Described):
    """For 100,000 hypothetical items at the document's prevalence. It is not a measurement."""

    true_positives: float
    false_positives: float | None
    precision: Share | None
    precision_range: Range | None = Field(description="Not itself a 95% interval.")


class Result(Described):
    key: Slug
    detection_rate: Rate
    false_positive_rate: Rate
    sample_precision: Rate
    paired: PairedResult | None
    projection: Projection | None


class Caution(Described):
    code: Annotated[str, described("string", enum=list(CODES))]
    condition: Slug | None
    message: str


class Publisher(Described):
    name: str
    corrections_contact: str | None
    licence: str | None


class Method(Described):
    assumptions: list[str]
    limits: list[str]


class CitedSource(Described):
    """A source, as it had been reviewed when the export was made."""

    slug: Slug
    title: str
    url: str | None
    reviewed_on: Day | None
    finding: Literal["unchanged", "changed", "unavailable"] | None


class Change(Described):
    pointer: str
    before: Any
    after: Any


class Correction(Described):
    edition: Edition
    kind: Literal["correction", "clarification", "update"]
    reason: str
    evidence: str | None
    changes: list[Change]
    published_at: Time


class PublicNote(Described):
    text: str
    by: str
    added_at: Time


class RedactionNotice(Described):
    reason: str
    by: str
    redacted_at: Time


class WithdrawalNotice(Described):
    reason: str
    by: str
    withdrawn_at: Time


class EditorialReview(Described):
    logged_by: list[str]
    approved_by: str
    second_editor: bool


class ExportStamp(Described):
    generated_at: Time
    salt: str


class ExportModel(Described):
    """An edition of a record at one moment, or an unsaved calculation."""

    model_config = ConfigDict(title="Export")

    schema_name: Annotated[str, described("string", const=SCHEMA)] = Field(alias="schema")
    version: Annotated[str, described("string", const=VERSION)]
    id: str | None
    edition: Edition | None
    url: str | None
    publisher: Publisher
    status: Literal["published", "withdrawn", "unsaved"]
    created_at: Time = Field(description="When the record was made, not when the test ran.")
    published_at: Time | None
    document: DocumentModel
    results: list[Result]
    cautions: list[Caution]
    method: Method
    sources: list[CitedSource]
    corrections: list[Correction]
    notes: list[PublicNote]
    redactions: list[RedactionNotice]
    withdrawal: WithdrawalNotice | None
    superseded_by: str | None
    review: EditorialReview | None
    export: ExportStamp | None


def document_schema() -> dict[str, Any]:
    return _schema(DocumentModel, "validation")


def export_schema() -> dict[str, Any]:
    return _schema(ExportModel, "serialization")


def _schema(model: type[BaseModel], mode: JsonSchemaMode) -> dict[str, Any]:
    return {"$schema": GenerateJsonSchema.schema_dialect, **model.model_json_schema(mode=mode)}
