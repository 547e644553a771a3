"""The card that other sites may frame, and the code and oEmbed that put it in a story."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve, reverse
from django.utils.csp import CSP
from django.utils.html import format_html
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csp import csp_override

from records.domain.documents import bases
from records.domain.exports.formats import Export
from records.domain.problems import Invalid, Problem
from records.domain.refusals import NotFound
from records.domain.wording import sentences
from records.domain.wording.findings import findings
from records.selectors import present, publisher
from records.web.public import metadata, selection, uncounted
from records.web.public.access import public

WIDTH, TALLEST = 640, 1400
MOST_IN_A_PNG = 12
_RECORD_PAGES = ("record", "record_edition", "record_embed")
# With no frame-ancestors, any site may frame the card. It can run no script and send no form.
_POLICY = {
    "default-src": [CSP.NONE],
    "style-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.NONE],
}


class OEmbedQuery(forms.Form):
    url = forms.CharField()
    format = forms.CharField(required=False)
    maxwidth = forms.IntegerField(required=False, min_value=1)
    maxheight = forms.IntegerField(required=False, min_value=1)


@xframe_options_exempt
@csp_override(_POLICY)
@public
def card(request: HttpRequest, record_id: str) -> HttpResponse:
    """Always the live edition, so a story shows every later correction."""
    from records.web.public import results_table

    _, export = present.edition(record_id)
    chosen = selection.keys(request.GET)
    shown = selection.only(export, chosen)
    is_counted = bases.is_counted(export["document"])
    context = {
        "export": export,
        "document": export["document"],
        "publisher": publisher.details(),
        "headline": metadata.headline(export),
        # A correction may drop a condition that a story chose, and the card must still answer.
        "missing": selection.missing(export, chosen),
        "extent": selection.extent(shown),
        "cautions": uncounted.general_cautions(shown),
    }
    if not is_counted:
        context["findings"] = findings(shown)
        context["lacks_context"] = any(
            c["code"] == "context_undisclosed" for c in shown["cautions"]
        )
    elif shown["results"]:
        context |= {"scope": sentences.introduction(export), "table": results_table.table(shown)}
    # Without the request, so that nothing about the visitor can reach it.
    return HttpResponse(render_to_string("public/card.html", context))


@public
def oembed(request: HttpRequest) -> HttpResponse:
    form = OEmbedQuery(request.GET)
    if not form.is_valid():
        raise Invalid(
            Problem(f"/{name}", "invalid", f"{name}: {errors[0]}")
            for name, errors in form.errors.items()
        )
    query = form.cleaned_data
    if query["format"] not in ("", "json"):
        status = HTTPStatus.NOT_IMPLEMENTED
        return HttpResponse("The only format is json.", "text/plain", status)
    record_id, chosen = _record_at(query["url"])
    _, export = present.edition(record_id)
    width = min(WIDTH, query["maxwidth"] or WIDTH)
    height = min(_height(export, chosen, width), query["maxheight"] or TALLEST)
    answer = {
        "version": "1.0",
        "type": "rich",
        # A CMS keeps this for ever, so it holds nothing that a correction or redaction can change.
        "title": _title(export),
        "provider_name": publisher.details()["name"],
        "provider_url": settings.SITE_URL,
        "width": width,
        "height": height,
        "html": _iframe(export, chosen, width, height),
    }
    return JsonResponse(answer, headers={"Access-Control-Allow-Origin": "*"})


def offer(export: Export, asked: Sequence[str]) -> dict[str, Any]:
    """What a record's page needs to offer its card and picture, and to advertise them."""
    every = selection.every_key(export)
    chosen = [key for key in every if key in asked]
    chosen = [] if chosen == every else chosen
    height = _height(export, chosen)
    pictured = (chosen or every)[:MOST_IN_A_PNG]
    png = reverse("record_png", args=[export["id"], export["edition"]])
    page = f"{export['url']}{_query(chosen)}"
    return {
        "choices": [
            (item["key"], sentences.name_of(item), not chosen or item["key"] in chosen)
            for item in bases.keyed_items(export["document"])
        ],
        "card": reverse("record_embed", args=[export["id"]]) + _query(chosen),
        "height": height,
        "code": _iframe(export, chosen, WIDTH, height),
        "page": page,
        "oembed": reverse("oembed", query={"url": page, "format": "json"}),
        "png": png + _query([] if pictured == every else pictured) if export["results"] else "",
        "png_is_cut": len(chosen or every) > MOST_IN_A_PNG,
    }


def _record_at(url: str) -> tuple[str, list[str]]:
    """The id and the chosen keys in one of this site's addresses. Nothing is fetched."""
    try:
        parts = urlsplit(url)
        match = resolve(parts.path)
    except Resolver404, ValueError:
        raise NotFound("That is not the address of a record.") from None
    if parts.netloc != urlsplit(settings.SITE_URL).netloc or match.url_name not in _RECORD_PAGES:
        raise NotFound("That is not the address of a record.")
    return match.kwargs["record_id"], selection.keys(QueryDict(parts.query))


def _iframe(export: Export, chosen: Sequence[str], width: int, height: int) -> str:
    return format_html(
        '<iframe src="{}" title="{}" width="{}" height="{}" loading="lazy" '
        'sandbox="allow-popups allow-popups-to-escape-sandbox" style="max-width:100%;border:0">'
        "</iframe>",
        f"{export['url']}/embed{_query(chosen)}",
        _title(export),
        width,
        height,
    )


def _title(export: Export) -> str:
    return f"AI text watermarks: {bases.NAMES[export['document']['input_basis']].lower()} record"


def _height(export: Export, chosen: Sequence[str], width: int = WIDTH) -> int:
    """Enough for the usual card. One that needs more scrolls between its heading and its link."""
    shown = selection.only(export, chosen)
    items = len(selection.every_key(shown))
    cautions = len({each["code"] for each in shown["cautions"]})
    # Prose takes more lines in a narrow frame. The table's rows do not.
    prose = 150 + 70 * cautions + (0 if shown["results"] else 110 * items)
    table = 230 + 95 * items if shown["results"] else 100
    return min(table + prose * WIDTH // width, TALLEST)


def _query(chosen: Sequence[str]) -> str:
    return f"?{urlencode({'conditions': ','.join(chosen)}, safe=',')}" if chosen else ""
