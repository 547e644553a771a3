"""What each editorial action and public query takes, whichever interface it comes through."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PlainValidator

from records.domain.documents.bases import Basis
from records.domain.documents.description import Kind
from records.domain.input.fields import (
    Address,
    Choice,
    Count,
    Day,
    Flag,
    PastDate,
    PrivateText,
    Shape,
    Slug,
    Text,
    Title,
    described,
    refusal,
)
from records.domain.text import matching

LONGEST_SEARCH = 200
# RFC 3339. Later years are refused, since a change of time zone overflows the calendar's last.
_INSTANT = r"[12]\d{3}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:[0-5]\d)"


def _long_enough(text: str) -> str:
    if len(matching.visible(text).strip()) < matching.SHORTEST:
        raise refusal("too_short", f"Give at least {matching.SHORTEST} characters to redact.")
    return text


def _short_enough(text: str) -> str:
    if len(text) > LONGEST_SEARCH:
        raise refusal("too_long", f"Search for no more than {LONGEST_SEARCH} characters.")
    return text


def _whole_date(text: str) -> str:
    if len(text) != len("YYYY-MM-DD"):
        raise refusal("invalid", "Give the day as well, as YYYY-MM-DD.")
    return text


def _instant(value: object) -> datetime:
    if not (isinstance(value, str) and re.fullmatch(_INSTANT, value.upper(), re.ASCII)):
        raise refusal("invalid", "Give a time with its offset, such as 2027-03-04T06:00:00+01:00.")
    return datetime.fromisoformat(value.upper())


Instant = Annotated[datetime, PlainValidator(_instant), described("string", format="date-time")]


class OnRevision(Shape):
    revision: Count = Field(description="The revision that you read.")


class Notice(Shape):
    kind: Choice[Literal["correction", "clarification", "update"]]
    reason: Text = Field(description="What was wrong or is new, for readers.")
    evidence: Text | None = Field(None, description="Needed for a correction.")


class Submit(OnRevision):
    correction: Notice | None = Field(None, description="Needed after the first edition.")
    comment: Text | None = Field(None, description="A word for the editor. Private.")


class Approval(OnRevision):
    alone: Flag = Field(False, description="Accepted only when every active editor contributed.")
    as_of: Count | None = Field(
        None, description="A source review's id. A cited source that changed since is a conflict."
    )
    publish_at: Instant | None = Field(None, description="Hold it, and release it at this time.")


class Approve(Approval):
    hold: Flag = Field(False, description="Publish nothing until an editor releases it.")


class Return(OnRevision):
    comment: Text = Field(description="What to change. Private.")


class AddComment(Shape):
    text: Text = Field(description="Private.")


class AddNote(Shape):
    text: Text


class PublicReason(Shape):
    reason: Text


class Confirm(Shape):
    note: Text = Field(description="Why the record still stands. Private.")
    as_of: Count | None = Field(
        None, description="From `unconfirmed`. A source that changed since then is a conflict."
    )


class FindText(Shape):
    text: Annotated[PrivateText, AfterValidator(_long_enough)]


class Redact(FindText):
    reason: PrivateText


class AddSource(Shape):
    slug: Slug
    title: Title
    url: Address | None = None
    private: Flag = Field(
        False, description="Until a record cites it or it is reviewed. Always so for a reporter."
    )


class CorrectSource(Shape):
    title: Title | None = Field(None, description="Leave it out to keep the title.")
    url: Address | None = Field(None, description="Leave it out to keep it. Null clears it.")
    reason: Text = Field(description="What was wrong. Public.")


class ReviewSource(Shape):
    reviewed_on: Annotated[PastDate, AfterValidator(_whole_date)]
    finding: Choice[Literal["unchanged", "changed", "unavailable"]]
    note: Text | None = None


class Report(Shape):
    edition: Count | None = Field(None, description="The edition that was read, if not the latest.")
    formula: PrivateText = Field(description="The affected formula or figure.")
    configuration: PrivateText | None = None
    evidence: PrivateText
    contact: PrivateText | None = None


class CloseReport(Shape):
    outcome: Choice[Literal["corrected", "noted", "withdrawn", "redacted", "no_change"]]
    edition: Count | None = Field(None, description="The edition that published the correction.")
    note: PrivateText | None = None
    reply: Text | None = Field(None, description="Shown to the reader, on the receipt.")


class RecordQuery(Shape):
    q: Annotated[PrivateText, AfterValidator(_short_enough)] | None = Field(
        None,
        description="Words or parts of names, all of which must be in the record's main fields.",
    )
    scheme: PrivateText | None = Field(None, description="The whole of `generator.scheme`.")
    model: PrivateText | None = Field(None, description="The whole of `generator.model`.")
    detector: PrivateText | None = Field(
        None, description="The whole of `detector.implementation`."
    )
    detector_version: PrivateText | None = Field(
        None, description="The whole of `detector.version`."
    )
    since: Day | None = Field(None, description="The first day of first publication to include.")
    until: Day | None = Field(None, description="The last, in the newsroom's time zone.")
    kind: Choice[Literal[Kind, "undisclosed"]] | None = Field(None, description="Of any condition.")
    language: PrivateText | None = Field(None, description="The whole of `population.language`.")
    input_basis: Choice[Basis] | None = Field(
        None, description="Claims and plans are left out unless asked for."
    )
    source: PrivateText | None = Field(None, description="The slug of a source that it cites.")
    status: Choice[Literal["published", "withdrawn"]] | None = Field(
        None, description="Withdrawn records are left out unless asked for."
    )
