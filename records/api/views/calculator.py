from django.conf import settings
from django.http import HttpResponse
from rest_framework.request import Request

from records.api import answers, inputs
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, Operation
from records.domain.document import DocumentModel
from records.domain.export import calculate, canonical
from records.domain.schemas import ExportModel
from records.domain.validation import document_from


class Calculate(Endpoint):
    @Operation(
        name="calculate",
        summary="Calculate without saving",
        role=PUBLIC,
        body=DocumentModel,
        answer=ExportModel,
    )
    def post(self, request: Request) -> HttpResponse:
        """A document in, an export out. Nothing is stored.

        It needs `input_basis` and, for each condition, a `key` and all four `counts`.
        An export may stand in for its document.
        """
        export = calculate(document_from(inputs.body(request)), publisher=settings.PUBLISHER)
        return HttpResponse(canonical(export), answers.JSON)
