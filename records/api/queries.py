"""The query parameters that each read takes."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, PlainValidator

from records.domain import actions
from records.domain.fields import Choice, PrivateText, Shape, Slug, described, refusal
from records.models import Action, Job, State

MOST_IN_A_PAGE = 500
# Any database can be asked about a number this large.
LARGEST = 10**15 - 1


def _whole(least: int, most: int) -> PlainValidator:
    def read(text: str) -> int:
        detail = f"Give a whole number from {least} to {most}."
        if not re.fullmatch(r"-?[0-9]{1,100}", text):
            raise refusal("invalid", detail)
        if not least <= int(text) <= most:
            raise refusal("out_of_range", detail)
        return int(text)

    return PlainValidator(read, json_schema_input_type=Annotated[int, Field(ge=least, le=most)])


def _day(text: str) -> date:
    # Near the ends of the calendar, a change of time zone overflows.
    if not re.fullmatch(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}", text):
        raise refusal("invalid", "Give a date as YYYY-MM-DD.")
    return date.fromisoformat(text)


Index = Annotated[int, _whole(0, LARGEST)]
Day = Annotated[date, PlainValidator(_day), described("string", format="date")]
_CURSOR = "Where the page starts. Take it from `next`."


class Limited(Shape):
    limit: Annotated[int, _whole(1, MOST_IN_A_PAGE)] = Field(50, description="Items in a page.")


class Numbered(Limited):
    cursor: Index | None = Field(None, description=_CURSOR)


class Named(Limited):
    cursor: Slug | None = Field(None, description=_CURSOR)


class Records(Numbered, actions.RecordQuery):
    pass


class Dataset(actions.RecordQuery):
    input_basis: Choice[Literal["user_reported", "illustrative"]] = Field(
        "user_reported", description="Scenarios are never mixed with measurements."
    )


class Changes(Limited):
    after: Annotated[int, _whole(-1, LARGEST)] | None = Field(
        None, description="The last index that you have. Without it, from the start."
    )


class Inclusion(Shape):
    index: Index = Field(description="The entry.")
    size: Index = Field(description="The tree's size, as a checkpoint gives it.")


class Consistency(Shape):
    old_size: Index = Field(alias="from", description="The size in the earlier checkpoint.")
    to: Index = Field(description="The size in the later one.")


class Evaluations(Named):
    state: Choice[State] | None = None


class Log(Numbered):
    username: PrivateText | None = Field(None, description="Who acted.")
    action: Choice[Action] | None = None
    since: Day | None = Field(None, description="The first day, in the newsroom's time zone.")
    until: Day | None = Field(None, description="The last day.")


class Reports(Numbered):
    state: Choice[Literal["open", "closed"]] = "open"


class Jobs(Numbered):
    state: Choice[Job.State] | None = None
