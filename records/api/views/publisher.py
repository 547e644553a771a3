"""The publisher's details."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, Serializer

from records.api.permissions import IsAdmin, actor
from records.api.views.base import ViewSet
from records.domain.publisher import PublisherDetails
from records.selectors.publisher import details
from records.services.publisher import change


class PublisherDetailsSerializer(Serializer[Any]):
    """What pages show, and new exports carry."""

    name = CharField()
    corrections_contact = CharField(allow_null=True)
    licence = CharField(allow_null=True)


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
