from typing import cast

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from records.api.parsers import ExportParser
from records.api.responses import JSON
from records.api.views.base import ViewSet
from records.domain.documents.document import Document
from records.domain.documents.validation import document_from
from records.domain.exports import formats
from records.domain.exports.export import calculate
from records.domain.exports.formats import Publisher
from records.domain.ledger.digests import canonical
from records.selectors import publisher


class CalculatorViewSet(ViewSet):
    permission_classes = [AllowAny]
    parser_classes = [ExportParser]

    @extend_schema(
        operation_id="calculate",
        summary="Calculate without saving",
        request=Document,
        responses={200: formats.Export},
    )
    def create(self, request: Request) -> HttpResponse:
        """A document in, an export out. Nothing is stored.

        It needs `input_basis` and, for each condition, a `key` and all four `counts`.
        A claim needs a `key` and a `metric` for each of its `claims`.
        An export of up to 32 MB may stand in for its document.
        """
        export = calculate(document_from(request.data), publisher=_publisher())
        return HttpResponse(canonical(export), JSON)


def _publisher() -> Publisher:
    """The arithmetic needs no database, so in an outage the environment's details will do."""
    try:
        return publisher.details()
    except OperationalError, InterfaceError:
        return cast(Publisher, settings.PUBLISHER)
