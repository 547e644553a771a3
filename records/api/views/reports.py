"""Readers' reports of errors."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, DictField, FloatField, IntegerField, Serializer

from records.api import queries
from records.api.openapi import refusal
from records.api.permissions import IsEditor, IsReporter, actor
from records.api.serializers import (
    NullIfBlankField,
    OutcomeField,
    ReaderReportSerializer,
    ReceiptSerializer,
    TimestampField,
)
from records.api.views.base import ViewSet
from records.clients import client_address
from records.domain.input import actions
from records.models import Interface
from records.selectors import reports
from records.services.actors import Actor
from records.services.reports import MOST_IN_WINDOW, close, erase_contact, receive

READER = Actor(None, Interface.API)


class ReportOutcomeSerializer(Serializer[Any]):
    """What a reader is told. `outcome` is null while the report is open."""

    reference = CharField()
    outcome = OutcomeField()
    corrected_in = IntegerField(source="correction.edition.number", allow_null=True)
    reply = NullIfBlankField()
    closed_at = TimestampField(allow_null=True)


class ReportFiguresSerializer(Serializer[Any]):
    received = IntegerField()
    open = IntegerField()
    closed = IntegerField()
    outcomes = DictField(child=IntegerField())
    median_hours_to_close = FloatField(allow_null=True, help_text="Null if none is closed.")
    longest_hours_to_close = FloatField(allow_null=True)


class PublicReportViewSet(ViewSet):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="report_error",
        summary="Report an error in a record",
        request=actions.Report,
        responses={
            201: ReceiptSerializer,
            429: refusal(f"This address has sent {MOST_IN_WINDOW} reports in the last hour."),
        },
    )
    @action(["post"], detail=True)
    def reports(self, request: Request, id: str) -> Response:
        """Only editors see the report, and any contact details in it."""
        client = client_address(request)
        report = receive(record_id=id, data=request.data, client=client, actor=READER)
        return Response(ReceiptSerializer(report).data, status=201)

    @extend_schema(
        operation_id="get_receipt",
        summary="Read what came of a report",
        responses=ReportOutcomeSerializer,
    )
    @action(["get"], detail=True, url_path="reports/<str:reference>")
    def receipt(self, request: Request, id: str, reference: str) -> Response:
        """The outcome and any reply, but nothing that the reader wrote."""
        return Response(ReportOutcomeSerializer(reports.of_record(id, reference)).data)


class StaffReportViewSet(ViewSet):
    permission_classes = [IsReporter]

    @extend_schema(
        operation_id="enter_report",
        summary="Enter a report for a reader",
        request=actions.Report,
        responses={201: ReceiptSerializer},
    )
    @action(["post"], detail=True)
    def reports(self, request: Request, id: str) -> Response:
        """For one that came by email. There is no rate limit."""
        report = receive(record_id=id, data=request.data, client="", actor=actor(request))
        return Response(ReceiptSerializer(report).data, status=201)


class ReportViewSet(ViewSet):
    permission_classes = [IsEditor]
    serializer_class = ReaderReportSerializer
    lookup_url_kwarg = "reference"

    @extend_schema(
        operation_id="list_reports",
        summary="List reader reports",
        parameters=queries.Reports.parameters(),
    )
    def list(self, request: Request) -> Response:
        """Open ones, oldest first, or closed ones, newest first."""
        query = queries.Reports.from_request(request)
        page = reports.queue(closed=query.state == "closed", cursor=query.cursor, limit=query.limit)
        return self.page_response(page)

    @extend_schema(
        operation_id="get_report_figures",
        summary="Count reader reports",
        parameters=queries.Period.parameters(),
        responses=ReportFiguresSerializer,
    )
    @action(["get"], detail=False)
    def figures(self, request: Request) -> Response:
        """How many were received on these days, and how long the closed ones took."""
        found = reports.figures(**queries.Period.from_request(request).model_dump())
        return Response(ReportFiguresSerializer(found).data)

    @extend_schema(operation_id="get_report", summary="Read a reader report")
    def retrieve(self, request: Request, reference: str) -> Response:
        """By the reference that the reader was given."""
        return Response(ReaderReportSerializer(reports.get(reference)).data)

    @extend_schema(
        operation_id="close_report",
        summary="Close a reader report",
        request=actions.CloseReport,
        responses={200: ReaderReportSerializer, 409: refusal("The report is already closed.")},
    )
    @action(["post"], detail=True)
    def close(self, request: Request, reference: str) -> Response:
        """The outcome must already have happened. `corrected` needs the correcting `edition`."""
        report = close(reference=reference, data=request.data, actor=actor(request))
        return Response(ReaderReportSerializer(report).data)

    @extend_schema(
        operation_id="erase_contact",
        summary="Erase a reader's contact details",
        responses={200: ReaderReportSerializer},
    )
    @action(["delete"], detail=True)
    def contact(self, request: Request, reference: str) -> Response:
        """The rest of the report stays."""
        report = erase_contact(reference=reference, actor=actor(request))
        return Response(ReaderReportSerializer(report).data)
