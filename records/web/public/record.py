import json
from http import HTTPStatus

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from records.domain.documents import diff
from records.domain.exports.formats import Export
from records.domain.exports.shown import Shown
from records.domain.method import hypothetical
from records.domain.problems import Invalid, invalid
from records.selectors import ledger, present, publication, records, related
from records.web import charts
from records.web.forms import Number, PageForm
from records.web.public import embed, metadata, selection
from records.web.public.access import public

CHANGES_ON_A_PAGE = 1000


class PrevalenceForm(PageForm):
    prevalence = Number("Try another prevalence (%)", inputmode="decimal", width="", size="8")


@public
def record(request: HttpRequest, record_id: str, number: int | None = None) -> HttpResponse:
    index, export = present.edition(record_id, number)
    export["bands_page"] = request.GET.get("bands")
    form = PrevalenceForm(request.GET)
    if "prevalence" in request.GET:
        export["tried_prevalence"] = None
        try:
            export["tried_prevalence"] = hypothetical.prevalence(request.GET["prevalence"])
        except Invalid as error:
            form.add_problems(error)
    export["related"] = related.records(export)
    if export["edition"] != 1:
        export["first_edition"] = publication.editions(record_id)[-1]
    [(_, leaf)] = ledger.leaves(after=index - 1, limit=1)
    context = {
        "export": export,
        "entry": json.loads(leaf),
        "form": form,
        "headline": metadata.headline(export),
        "description": metadata.description(export),
        "dataset": metadata.dataset(export),
    }
    # The card is of the live edition, so an old edition's page would offer something else.
    if export["edition"] == export["latest_edition"] and not export["withdrawal"]:
        context["embed"] = embed.offer(export, selection.keys(request.GET))
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render(request, "public/record.html", context, status=status)


@public
def chart(request: HttpRequest, record_id: str, number: int, name: str) -> HttpResponse:
    export = _chosen(request, record_id, number)
    export["tried_prevalence"] = hypothetical.prevalence(request.GET.get("prevalence"))
    export["bands_page"] = request.GET.get("bands")
    return _file(export, f"{name}.svg", charts.picture(export, name), "image/svg+xml")


@public
def png(request: HttpRequest, record_id: str, number: int) -> HttpResponse:
    export = _chosen(request, record_id, number)
    if len(export["results"]) > embed.MOST_IN_A_PNG:
        detail = f"Choose at most {embed.MOST_IN_A_PNG} conditions, with ?conditions=KEY,KEY."
        raise invalid("/conditions", "out_of_range", detail)
    return _file(export, "rates.png", charts.png(export), "image/png")


def _chosen(request: HttpRequest, record_id: str, number: int) -> Shown:
    _, export = present.edition(record_id, number)
    return selection.exactly(export, selection.keys(request.GET))


def _file(export: Export, name: str, content: bytes, content_type: str) -> HttpResponse:
    filename = f"{export['id']}-edition-{export['edition']}-{name}"
    disposition = content_disposition_header(False, filename) or ""
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


@public
def history(request: HttpRequest, record_id: str) -> HttpResponse:
    _, export = present.edition(record_id)
    editions = publication.editions(record_id)
    latest = export["edition"] or 1
    corrections = {correction["edition"]: correction for correction in export["corrections"]}
    context = {
        "export": export,
        "headline": metadata.headline(export),
        "editions": [
            edition | {"correction": corrections.get(edition["number"])} for edition in editions
        ],
    }
    if latest > 1:
        numbers = {str(number): number for number in range(1, latest + 1)}
        chosen = (
            numbers.get(request.GET.get("from", ""), latest - 1),
            numbers.get(request.GET.get("to", ""), latest),
        )
        before, after = (records.edition(record_id, number).export for number in sorted(chosen))
        changes = Paginator(diff.changes(before["document"], after["document"]), CHANGES_ON_A_PAGE)
        page = changes.get_page(request.GET.get("page"))
        context |= {"before": before, "after": after, "changes": page}
    return render(request, "public/history.html", context)
