"""The publisher's details."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, IntegerField, ListField, Serializer

from records.api.permissions import IsAdmin, actor
from records.api.views.base import ViewSet
from records.domain.input import actions
from records.domain.input.publisher import PublisherDetails
from records.selectors.publisher import details
from records.services import redaction
from records.services.publisher import change


class PublisherDetailsSerializer(Serializer[Any]):
    """What pages show, and new exports carry."""

    name = CharField()
    corrections_contact = CharField(allow_null=True)
    licence = CharField(allow_null=True)


class ErasedExportsSerializer(Serializer[Any]):
    exports = ListField(child=IntegerField(), help_text="Their ledger indexes.")


class PublisherViewSet(ViewSet):
    permission_classes = [IsAdmin]
    serializer_class = PublisherDetailsSerializer

    @extend_schema(operation_id="get_publisher", summary="Read the publisher's details")
    def retrieve(self, request: Request) -> Response:
        """A setting in the environment wins over what was stored."""
        return Response(PublisherDetailsSerializer(details()).data)

    @extend_schema(
        operation_id="change_publisher",
        summary="Change the publisher's details",
        request=PublisherDetails,
    )
    def update(self, request: Request) -> Response:
        """Each record that carries other details, or another site address, gets a new export.

        A field that is left out is cleared. `jobs` shows the progress.
        """
        changed = change(data=request.data, actor=actor(request))
        return Response(PublisherDetailsSerializer(changed).data)

    @extend_schema(
        operation_id="preview_publisher_redaction",
        summary="Preview a redaction of earlier details",
        request=actions.FindText,
        responses={200: ErasedExportsSerializer},
    )
    def redact_preview(self, request: Request) -> Response:
        """Says which exports would be erased, and changes nothing."""
        found = redaction.preview_publisher(data=request.data, actor=actor(request))
        return Response({"exports": found})

    @extend_schema(
        operation_id="redact_publisher",
        summary="Redact text in earlier details",
        request=actions.Redact,
        responses={200: ErasedExportsSerializer},
    )
    def redact(self, request: Request) -> Response:
        """Change the details first. Each export that held the text is replaced, for good."""
        erased = redaction.redact_publisher(data=request.data, actor=actor(request))
        return Response({"exports": erased})
