"""The export's shape, and the one way to read a stored export back."""

import json
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field

from records.domain.documents.document import Document
from records.domain.input.fields import Count, Share, Slug, described

SCHEMA = "dn.watermark-test-record.v1"
VERSIONS = ("1.0.0", "1.1.0")
CAUTION_CODES = (
    "illustrative",
    "context_incomplete",
    "context_undisclosed",
    "subset",
    "threshold_from_test_set",
    "no_false_positives",
    "unresolved_examples",
    "controls_not_transformed",
    "above_target_false_positive_rate",
    "source_changed",
    "claim_without_counts",
    "figure_does_not_fit",
    "departs_from_plan",
    "tested_before_plan",
)

Status = Literal["published", "withdrawn", "unsaved"]
Time = Annotated[str, described("string", format="date-time")]
Day = Annotated[str, described("string", format="date")]
Total = Annotated[int, Field(ge=0)]
Edition = Annotated[int, Field(ge=1)]
Points = Annotated[float, Field(ge=-100, le=100)]
Range = Annotated[list[Share], Field(min_length=2, max_length=2)]


class Rate(TypedDict):
    numerator: Count
    denominator: Total
    value: Annotated[Share | None, Field(description="Null when the denominator is 0.")]
    interval: Annotated[
        Range | None, Field(description="95% Wilson, only with independent trials.")
    ]
    unresolved_range: Annotated[
        Range | None,
        Field(description="The rate had none, or all, of the unresolved examples been detected."),
    ]


class PairedTable(TypedDict):
    both: Count
    lost: Count
    gained: Count
    neither: Count


class PairedResult(TypedDict):
    rate_before: Share
    rate_after: Share
    change_points: Annotated[Points, Field(description="After minus before, in percentage points.")]
    table: PairedTable | None
    retention: Rate | None
    change_interval_points: Annotated[list[Points], Field(min_length=2, max_length=2)] | None


class Projection(TypedDict):
    """For 100,000 hypothetical items at the document's prevalence. It is not a measurement."""

    true_positives: float
    false_positives: float | None
    precision: Share | None
    precision_range: Annotated[Range | None, Field(description="Not itself a 95% interval.")]


class Result(TypedDict):
    key: Slug
    detection_rate: Rate
    false_positive_rate: Rate
    sample_precision: Rate
    paired: PairedResult | None
    projection: Projection | None


class Caution(TypedDict):
    code: Annotated[str, described("string", enum=list(CAUTION_CODES))]
    condition: Slug | None
    message: str


class Publisher(TypedDict):
    name: str
    corrections_contact: str | None
    licence: str | None


class Method(TypedDict):
    assumptions: list[str]
    limits: list[str]


class CitedSource(TypedDict):
    """A source, as it had been reviewed when the export was made."""

    slug: Slug
    title: str
    url: str | None
    reviewed_on: Day | None
    finding: Literal["unchanged", "changed", "unavailable"] | None


class Change(TypedDict):
    pointer: str
    before: Any
    after: Any


class Correction(TypedDict):
    edition: Edition
    kind: Literal["correction", "clarification", "update"]
    reason: str
    evidence: str | None
    changes: list[Change]
    published_at: Time


class ClaimCheck(TypedDict):
    key: Slug
    possible_counts: Annotated[
        Annotated[list[Count], Field(max_length=2)] | None,
        Field(
            description="The least and greatest count that would give the figure. Empty if none "
            "would, and null where that cannot be asked. Nobody reported these counts."
        ),
    ]


class FollowedPlan(TypedDict):
    """The plan that a test follows, and how the test differs from its first edition."""

    record: str
    published_at: Time
    departures: list[Change]


class PublicNote(TypedDict):
    text: str
    by: str
    added_at: Time


class RedactionNotice(TypedDict):
    reason: str
    by: str
    redacted_at: Time


class WithdrawalNotice(TypedDict):
    reason: str
    by: str
    withdrawn_at: Time


class EditorialReview(TypedDict):
    logged_by: list[str]
    approved_by: str
    second_editor: bool


class ExportStamp(TypedDict):
    generated_at: Time
    salt: str


class Export(TypedDict):
    """An edition of a record at one moment, or an unsaved calculation."""

    schema: Annotated[str, described("string", const=SCHEMA)]
    version: Annotated[str, described("string", anyOf=[{"const": each} for each in VERSIONS])]
    id: str | None
    edition: Edition | None
    url: str | None
    publisher: Publisher
    status: Status
    created_at: Annotated[
        Time, Field(description="When the record was made, not when the test ran.")
    ]
    published_at: Time | None
    document: Document
    results: list[Result]
    claim_checks: NotRequired[list[ClaimCheck]]
    plan: NotRequired[FollowedPlan]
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


def read_export(body: bytes) -> Export:
    """Stored exports are never validated again: a stricter rule must not lock them out.

    Each version so far only adds fields. One that changes a field is converted here.
    """
    export: Export = json.loads(body)
    if export["version"] not in VERSIONS:
        raise ValueError(f"An export of version {export['version']} needs a newer dnwm.")
    return export
