from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.text import Truncator

from records.domain.documents import bases
from records.domain.documents.document import only
from records.domain.exports.formats import Export
from records.domain.problems import Invalid
from records.domain.wording.labels import choices
from records.selectors import publication, records, reruns
from records.selectors.paging import Page
from records.web import paging
from records.web.forms import Hidden, PageForm, Select, Text
from records.web.public.access import public

PAGE_SIZE = 20
CONDITIONS_NAMED = 7
MOST_COUNTED = 1000


class SearchForm(PageForm):
    q = Text("Search the register", type="search", hint="By title, model, detector, edit or id")
    source = Hidden()

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query)
        offered = {
            "scheme": ("Scheme", _typed("scheme"), "Any"),
            "kind": ("Edit", choices("conditions/kind"), "Any"),
            "language": ("Language", _typed("language"), "Any"),
            "input_basis": ("Basis", bases.NAMES, "Any"),
            "status": ("Status", {"withdrawn": "Withdrawn"}, "Published"),
        }
        for name, (label, options, blank) in offered.items():
            # A filter that came in a link must show, or it would narrow the list unseen.
            if (given := query.get(name)) and given not in options and given != blank.lower():
                options = options | {given: Truncator(given).chars(60)}
            self.fields[name] = Select(label, options, blank=blank)


@public
def register(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    query, counts = form.answers(), {}
    try:
        page = records.listed(query, cursor=paging.cursor(request), limit=PAGE_SIZE)
        counts = _counts(query) if query else {}
    except Invalid as invalid:
        form.add_problems(invalid)
        page = Page([], None)
    ids = [listed.record_id for listed in page.items]
    dates, superseded = publication.first_published(ids), reruns.standing(ids)
    context = {
        **counts,
        "form": form,
        "narrowed": bool(query) or paging.cursor(request) is not None,
        "page": page,
        "rows": [
            _row(listed.read().export)
            | {"first_published": dates[pk], "superseded": pk in superseded}
            for pk, listed in zip(ids, page.items, strict=True)
        ],
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render(request, "public/register.html", context, status=status)


def _counts(query: dict[str, str]) -> dict[str, int]:
    counts = {"matches": records.count(query, most=MOST_COUNTED), "most": MOST_COUNTED}
    if query.get("status", "").lower() != "withdrawn":
        counts["withdrawn"] = records.count(query | {"status": "withdrawn"}, most=MOST_COUNTED)
    return counts


def _row(export: Export) -> dict[str, Any]:
    """Only what the list shows, so that one large export is in memory at a time."""
    document = export["document"]
    names = [item.get("name", "") for item in bases.keyed_items(document)]
    # The newest of each kind, so that a later update cannot hide a correction.
    newest = {notice["kind"]: notice | {"changes": None} for notice in export["corrections"]}
    return {
        "id": export["id"],
        "document": only(document, document.keys() - bases.KEYED_LISTS),
        "conditions": len(names),
        "named": names[:CONDITIONS_NAMED],
        "unnamed": len(names[CONDITIONS_NAMED:]),
        "corrections": sorted(newest.values(), key=lambda notice: notice["edition"]),
        "withdrawn": bool(export["withdrawal"]),
    }


def _typed(field: str) -> dict[str, str]:
    return {value: Truncator(value).chars(60) for value in records.filter_values(field)}
