"""Counting detectors' result files."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import BaseModel, Field
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import (
    CharField,
    ChoiceField,
    FloatField,
    JSONField,
    ListField,
    Serializer,
)

from records.api.openapi import LOCATION, refusal
from records.api.permissions import IsReporter, actor
from records.api.responses import absolute_url
from records.api.serializers import FieldErrorSerializer, TimestampField
from records.api.views.base import ViewSet
from records.domain.documents.document import Condition
from records.domain.input.parsing import MAX_BODY_BYTES
from records.domain.problems import invalid
from records.models import Interface, Role
from records.selectors import tallies
from records.services.tallies import start
from records.tally.mapping import Mapping


class TallyRequest(BaseModel):
    """Result files, and how to read them."""

    files: list[bytes] = Field(
        min_length=1,
        description="CSV, TSV, JSON, JSON Lines, xlsx, Parquet or NumPy: a part for each.",
    )
    mapping: Mapping = Field(description="JSON, as a field or as a file.")


@extend_schema_field(Condition)  # type: ignore[arg-type]
class ConditionField(JSONField):
    pass


class TallyNoteSerializer(Serializer[Any]):
    code = CharField(help_text="Such as `ties_at_threshold` or `direction_looks_reversed`.")
    condition = CharField(
        allow_null=True, help_text="The condition's key, or null for a whole file."
    )
    message = CharField()


class TallyThresholdSerializer(Serializer[Any]):
    operator = ChoiceField([">", "<"])
    value = JSONField(help_text="The number that every condition's scores were compared with.")
    target_false_positive_rate = FloatField()
    chosen_on = ChoiceField(["separate_data", "test_set"])


class TallyResultSerializer(Serializer[Any]):
    """What `dnwm tally` prints. The conditions can go in a draft as they are."""

    conditions = ListField(child=ConditionField())
    notes = TallyNoteSerializer(many=True)
    threshold = TallyThresholdSerializer(
        required=False, help_text="Only with `false_positive_rate`."
    )


class TallySerializer(Serializer[Any]):
    id = CharField()
    state = ChoiceField(["working", "done", "failed"])
    result = TallyResultSerializer(allow_null=True, help_text="Null unless `state` is `done`.")
    errors = FieldErrorSerializer(many=True, help_text="Empty unless `state` is `failed`.")  # type: ignore[assignment]
    expires_at = TimestampField(help_text="After this, the tally is not found.")


class TallyViewSet(ViewSet):
    permission_classes = [IsReporter]
    parser_classes = [MultiPartParser]
    serializer_class = TallySerializer

    @extend_schema(
        operation_id="create_tally",
        summary="Count result files",
        parameters=[LOCATION],
        request=TallyRequest,
        responses={202: TallySerializer, 413: refusal("The files come to more than 1 GB.")},
    )
    def create(self, request: Request) -> Response:
        """The files are deleted as soon as they are counted. Poll the Location for the counts."""
        files = request.FILES.getlist("files")
        upload = start(files=files, mapping=_mapping(request), actor=actor(request))
        headers = {"Location": absolute_url("tally-detail", upload.id)}
        return Response(TallySerializer(upload).data, status=202, headers=headers)

    @extend_schema(operation_id="get_tally", summary="Follow a tally")
    def retrieve(self, request: Request, id: str) -> Response:
        """Poll it until `state` is `done` or `failed`. Only the person who made it can see it."""
        owner = actor(request).require(Role.REPORTER)
        return Response(TallySerializer(tallies.get(id, owner, Interface.API)).data)


def _mapping(request: Request) -> bytes | None:
    given: list[bytes] = [text.encode() for text in request.POST.getlist("mapping")]
    given += [file.read(MAX_BODY_BYTES + 1) for file in request.FILES.getlist("mapping")]
    if len(given) > 1:
        raise invalid("/mapping", "duplicate", "Give this only once.")
    return given[0] if given else None
