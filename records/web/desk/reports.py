"""The editors' queue of readers' reports."""

import re

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_safe

from records.domain.problems import invalid
from records.domain.refusals import NotFound
from records.models import ReaderReport, Role
from records.selectors import reports as received
from records.services import reports
from records.services.actors import Actor
from records.web.desk import vacuum_warning
from records.web.desk.forms import CloseReportForm, EmailedReportForm, FindReportForm
from records.web.outcomes import attempt, form_page, posted
from records.web.paging import cursor
from records.web.staff import actor, staff


@staff(Role.REPORTER)
def enter(request: HttpRequest) -> HttpResponse:
    form = EmailedReportForm(posted(request), initial={"record": request.GET.get("record")})
    if report := attempt(form, lambda: _receive_emailed(form, actor(request))):
        messages.success(
            request,
            f"The editors have the report. Give the reader its reference: {report.reference}",
        )
        return redirect("evaluation", report.evaluation_id)
    return form_page(request, "desk/enter_report.html", form)


@staff(Role.EDITOR)
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    closed = request.GET.get("state") == "closed"
    form = FindReportForm(request.GET if request.GET.get("reference") else None)
    if form.is_bound:
        try:
            return redirect(
                "report", received.get(form.data["reference"].strip().upper()).reference
            )
        except NotFound:
            form.add_error(
                "reference", "No report has this reference. It looks like R-ABCDE-23456."
            )
    page = received.queue(closed=closed, cursor=cursor(request))
    return form_page(
        request, "desk/reports.html", form, page=page, closed=closed, figures=received.figures()
    )


@staff(Role.EDITOR)
def report_detail(request: HttpRequest, reference: str) -> HttpResponse:
    report = received.get(reference)
    corrections = [
        (
            str(each.edition.number),
            f"Edition {each.edition.number}: {Truncator(each.reason).chars(60)}",
        )
        for each in received.later_corrections(report)
    ]
    form = CloseReportForm(posted(request), corrections=corrections)
    if attempt(
        form, lambda: reports.close(reference=reference, data=form.answers(), actor=actor(request))
    ):
        messages.success(request, "The report is closed.")
        return redirect("report", reference)
    return form_page(request, "desk/report.html", form, report=report)


@staff(Role.EDITOR)
def erase_contact(request: HttpRequest, reference: str) -> HttpResponse:
    if request.method != "POST":
        return render(request, "desk/erase_contact.html", {"report": received.get(reference)})
    reports.erase_contact(reference=reference, actor=actor(request))
    messages.success(request, "The contact details are erased. Older backups still hold them.")
    vacuum_warning.add_message(request)
    return redirect("report", reference)


def _receive_emailed(form: EmailedReportForm, by: Actor) -> ReaderReport:
    answers = form.answers()
    given = answers.pop("record", "").strip()
    in_address = re.search(r"/(?:records|evaluations)/(\w+)(?:/editions/(\d+))?", given)
    answers["edition"] = in_address and in_address[2]
    try:
        return reports.receive(
            record_id=in_address[1] if in_address else given, data=answers, client="", actor=by
        )
    except NotFound:
        raise invalid("/record", "invalid", "Paste the address of a published record.") from None
