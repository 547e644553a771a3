"""The query parameters that each read takes."""

import re
from typing import Annotated, Any, Literal, Self

from django.http import HttpRequest
from pydantic import ConfigDict, Field, PlainValidator

from records.domain.documents.bases import Basis
from records.domain.input import actions
from records.domain.input.fields import Choice, Day, PrivateText, Shape, Slug, refusal
from records.domain.input.parsing import parse
from records.domain.problems import Invalid, Problem
from records.models import Action, Job, State

MOST_IN_A_PAGE = 500
# Cache-busters and campaign tags, which other people's tools add to an address.
IGNORED = ("_", "utm_")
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


Index = Annotated[int, _whole(0, LARGEST)]
_CURSOR = "Where the page starts. Take it from `next`."


class Query(Shape):
    @classmethod
    def parameters(cls) -> list[Any]:
        """For `extend_schema`, which reads a pydantic model but is not annotated to take one."""
        return [cls]

    @classmethod
    def from_request(cls, request: HttpRequest) -> Self:
        """An unknown parameter is refused, because a misspelt filter would match everything."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if repeated := [name for name in known if len(request.GET.getlist(name)) > 1]:
            detail = "Give this only once."
            raise Invalid(Problem(f"/{name}", "duplicate", detail) for name in repeated)
        given = {name: text for name, text in request.GET.items() if not name.startswith(IGNORED)}
        return parse(cls, given)


class Limited(Query):
    limit: Annotated[int, _whole(1, MOST_IN_A_PAGE)] = Field(50, description="Items in a page.")


class Numbered(Limited):
    cursor: Index | None = Field(None, description=_CURSOR)


class Named(Limited):
    cursor: Slug | None = Field(None, description=_CURSOR)


class Records(Numbered, actions.RecordQuery):
    pass


class Dataset(Query, actions.RecordQuery):
    input_basis: Choice[Basis] = Field(
        "user_reported",
        description="Scenarios, claims and plans are never mixed with measurements.",
    )


class Changes(Limited):
    after: Annotated[int, _whole(-1, LARGEST)] | None = Field(
        None, description="The last index that you have. Without it, from the start."
    )


class Proof(Query):
    # Every parameter is required, so a misspelt one is noticed anyway.
    model_config = ConfigDict(extra="ignore")


class Inclusion(Proof):
    index: Index = Field(description="The entry.")
    size: Index = Field(description="The tree's size, as a checkpoint gives it.")


class Consistency(Proof):
    old_size: Index = Field(alias="from", description="The size in the earlier checkpoint.")
    to: Index = Field(description="The size in the later one.")


class Evaluations(Named):
    state: Choice[State] | None = None


class Period(Query):
    since: Day | None = Field(None, description="The first day, in the newsroom's time zone.")
    until: Day | None = Field(None, description="The last day.")


class Log(Period, Numbered):
    username: PrivateText | None = Field(None, description="Who acted.")
    action: Choice[Action] | None = None


class Reports(Numbered):
    state: Choice[Literal["open", "closed"]] = "open"


class Jobs(Numbered):
    state: Choice[Job.State] | None = None
