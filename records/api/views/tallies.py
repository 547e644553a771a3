"""Counting detectors' result files."""

from typing import Annotated, Literal

from django.http import HttpResponse
from pydantic import BaseModel, Field, SerializeAsAny, WrapValidator
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from records.api import answers, shapes
from records.api.access import actor
from records.api.endpoint import Endpoint
from records.api.operations import Operation
from records.domain.document import Condition
from records.domain.parsing import MAX_BODY_BYTES
from records.domain.problems import invalid
from records.models import Interface, Role
from records.selectors import tallies
from records.services.tallies import start
from records.tally.mapping import Mapping


class TallyRequest(BaseModel):
    """Result files, and how to read them."""

    files: list[bytes] = Field(
        min_length=1, description="CSV, TSV, JSON, JSON Lines, xlsx or Parquet: a part for each."
    )
    mapping: Mapping = Field(description="JSON, as a field or as a file.")


class TallyNote(shapes.Shape):
    code: str = Field(description="Such as `ties_at_threshold` or `direction_looks_reversed`.")
    condition: str | None = Field(description="The condition's key, or null for a whole file.")
    message: str


class TallyResult(shapes.Shape):
    """What `dnwm tally` prints. The conditions can go in a draft as they are."""

    conditions: list[Annotated[Condition, WrapValidator(lambda made, _: made), SerializeAsAny()]]
    notes: list[TallyNote]


class Tally(shapes.Shape):
    id: str
    state: Literal["working", "done", "failed"]
    result: TallyResult | None = Field(description="Null unless `state` is `done`.")
    errors: list[shapes.FieldError] = Field(description="Empty unless `state` is `failed`.")
    expires_at: shapes.Time = Field(description="After this, the tally is not found.")


class Tallies(Endpoint):
    parser_classes = [MultiPartParser]

    @Operation(
        name="create_tally",
        summary="Count result files",
        role=Role.REPORTER,
        body=TallyRequest,
        body_media_type="multipart/form-data",
        status=202,
        answer=Tally,
        headers=["Location"],
        refusals={413: "The files come to more than 1 GB."},
    )
    def post(self, request: Request) -> HttpResponse:
        """The files are deleted as soon as they are counted. Poll the Location for the counts."""
        files = request.FILES.getlist("files")
        upload = start(files=files, mapping=_mapping(request), actor=actor(request))
        response = answers.shaped(Tally, upload, status=202)
        response["Location"] = answers.address("tally", upload.id)
        return response


class OneTally(Endpoint):
    @Operation(name="get_tally", summary="Follow a tally", role=Role.REPORTER, answer=Tally)
    def get(self, request: Request, id: str) -> HttpResponse:
        """Poll it until `state` is `done` or `failed`. Only the person who made it can see it."""
        owner = actor(request).require(Role.REPORTER)
        return answers.shaped(Tally, tallies.get(id, owner, Interface.API))


def _mapping(request: Request) -> bytes | None:
    given: list[bytes] = [text.encode() for text in request.POST.getlist("mapping")]
    given += [file.read(MAX_BODY_BYTES + 1) for file in request.FILES.getlist("mapping")]
    if len(given) > 1:
        raise invalid("/mapping", "duplicate", "Give this only once.")
    return given[0] if given else None
