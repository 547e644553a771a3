"""The form on which a reader reports an error."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from records.clients import client_address
from records.domain.refusals import NotFound
from records.models import Interface
from records.selectors import records
from records.selectors import reports as received
from records.services import reports
from records.services.actors import Actor
from records.web.forms import Hidden, LongText, PageForm, Text
from records.web.outcomes import attempt, form_page, posted

READER = Actor(None, Interface.WEB)


class ReportForm(PageForm):
    edition = Hidden()
    formula = LongText(
        "Which figure or formula is wrong?",
        hint="For example: The detection rate after paraphrasing.",
        rows=2,
    )
    configuration = LongText(
        "Which configuration does it affect?",
        hint="The generator, detector, threshold or condition, if it is not all of them.",
        optional=True,
        rows=2,
    )
    evidence = LongText(
        "What is the evidence?",
        hint="A calculation, a quotation or a link. Do not include watermark keys or private text.",
        rows=5,
    )
    contact = Text(
        "Contact details",
        hint="An email address or a phone number for a reply. Only editors see it, and they erase "
        "it on request.",
        optional=True,
    )


@never_cache
def report_error(request: HttpRequest, record_id: str) -> HttpResponse:
    try:
        export = records.current(record_id).export
    except NotFound:
        raise Http404 from None
    editions = [str(number) for number in range(1, (export["edition"] or 1) + 1)]
    read = request.GET["edition"] if request.GET.get("edition") in editions else editions[-1]
    form = ReportForm(posted(request), initial={"edition": read})
    if report := attempt(
        form,
        lambda: reports.receive(
            record_id=record_id, data=form.answers(), client=client_address(request), actor=READER
        ),
    ):
        return redirect("report_sent", record_id, report.reference)
    return form_page(request, "public/report_error.html", form, export=export, edition=read)


@never_cache
@require_safe
def receipt(request: HttpRequest, record_id: str, reference: str) -> HttpResponse:
    """Shows the outcome and any reply. What the reader wrote stays private."""
    try:
        report = received.of_record(record_id, reference)
    except NotFound:
        raise Http404 from None
    return render(request, "public/report_sent.html", {"report": report})
