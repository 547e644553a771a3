"""Readers' reports of errors."""

from django.http import HttpResponse
from rest_framework.request import Request

from dnwm.clients import client_address
from records.api import answers, inputs, queries, shapes
from records.api.access import READER, actor
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, Operation
from records.domain import actions
from records.models import Role
from records.selectors import reports
from records.services.reports import MOST_IN_WINDOW, close, erase_contact, receive


class Send(Endpoint):
    @Operation(
        name="report_error",
        summary="Report an error in a record",
        role=PUBLIC,
        body=actions.Report,
        status=201,
        answer=shapes.Receipt,
        refusals={429: f"This address has sent {MOST_IN_WINDOW} reports in the last hour."},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Only editors see the report, and any contact details in it."""
        report = receive(
            record_id=id, data=inputs.body(request), client=client_address(request), actor=READER
        )
        return answers.shaped(shapes.Receipt, report, status=201)


class Enter(Endpoint):
    @Operation(
        name="enter_report",
        summary="Enter a report for a reader",
        role=Role.REPORTER,
        body=actions.Report,
        status=201,
        answer=shapes.Receipt,
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """For one that came by email. There is no rate limit."""
        report = receive(record_id=id, data=inputs.body(request), client="", actor=actor(request))
        return answers.shaped(shapes.Receipt, report, status=201)


class Reports(Endpoint):
    @Operation(
        name="list_reports",
        summary="List reader reports",
        role=Role.EDITOR,
        query=queries.Reports,
        answer=shapes.page_of(shapes.ReaderReport),
    )
    def get(self, request: Request) -> HttpResponse:
        """Open ones, oldest first, or closed ones, newest first."""
        query = inputs.query(request, queries.Reports)
        page = reports.queue(closed=query.state == "closed", cursor=query.cursor, limit=query.limit)
        return answers.shaped_page(request, shapes.ReaderReport, page)


class Report(Endpoint):
    @Operation(
        name="get_report",
        summary="Read a reader report",
        role=Role.EDITOR,
        answer=shapes.ReaderReport,
    )
    def get(self, request: Request, reference: str) -> HttpResponse:
        """By the reference that the reader was given."""
        return answers.shaped(shapes.ReaderReport, reports.get(reference))


class Close(Endpoint):
    @Operation(
        name="close_report",
        summary="Close a reader report",
        role=Role.EDITOR,
        body=actions.CloseReport,
        answer=shapes.ReaderReport,
        refusals={409: "The report is already closed."},
    )
    def post(self, request: Request, reference: str) -> HttpResponse:
        """The outcome must already have happened. `corrected` needs the correcting `edition`."""
        report = close(reference=reference, data=inputs.body(request), actor=actor(request))
        return answers.shaped(shapes.ReaderReport, report)


class Contact(Endpoint):
    @Operation(
        name="erase_contact",
        summary="Erase a reader's contact details",
        role=Role.EDITOR,
        answer=shapes.ReaderReport,
    )
    def delete(self, request: Request, reference: str) -> HttpResponse:
        """The rest of the report stays."""
        report = erase_contact(reference=reference, actor=actor(request))
        return answers.shaped(shapes.ReaderReport, report)
