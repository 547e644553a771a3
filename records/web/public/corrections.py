from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks

from records.domain.documents import bases
from records.models import User
from records.selectors import publisher, reports
from records.selectors.corrections import KINDS, WITHDRAWAL, Filters, Notice, newest_first, totals
from records.web.forms import Day, PageForm
from records.web.outcomes import form_page
from records.web.public.access import public

PAGE_SIZE = 50


class NoticeFilter(PageForm):
    kind = forms.ChoiceField(
        label="Kind",
        required=False,
        choices=[("", "Any kind"), *((kind, kind.capitalize()) for kind in KINDS)],
    )
    since = Day(label="From", required=False)
    until = Day(label="To", required=False)


@public
def corrections(request: HttpRequest) -> HttpResponse:
    form = NoticeFilter(request.GET)
    if not form.is_valid():
        return form_page(request, "public/corrections.html", form)
    filters = Filters(**form.cleaned_data)
    page = newest_first(filters, cursor=request.GET.get("cursor"), limit=PAGE_SIZE)
    context = {
        "page": page,
        "rows": [(notice, _path(notice)) for notice in page.items],
        "totals": totals(filters),
        "query": urlencode({name: value for name, value in form.cleaned_data.items() if value}),
    }
    if isinstance(request.user, User) and request.user.is_editor:
        context["figures"] = reports.figures(since=filters.since, until=filters.until)
    return form_page(request, "public/corrections.html", form, **context)


@public
def feed(request: HttpRequest) -> HttpResponse:
    form = NoticeFilter(request.GET)
    if not form.is_valid():
        return form_page(request, "public/corrections.html", form)
    name = publisher.details()["name"]
    atom = Atom1Feed(
        title=f"Corrections – {name}",
        link=settings.SITE_URL + reverse("corrections"),
        feed_url=settings.SITE_URL + reverse("corrections_feed"),
        description=None,
        author_name=name,
        language="en-GB",
    )
    for notice in newest_first(Filters(**form.cleaned_data), limit=PAGE_SIZE).items:
        record, address = notice.record, settings.SITE_URL + _path(notice)
        name = bases.NAMES[record.input_basis].lower()
        basis = "" if record.input_basis == bases.REPORTED else f" ({name})"
        atom.add_item(
            title=f"{notice.kind.capitalize()}{basis}: {record.title}",
            link=address,
            unique_id=address,
            # Django marks the summary as HTML, so typed text is escaped twice over.
            description=linebreaks(notice.reason, autoescape=True),
            pubdate=notice.at.replace(microsecond=0),
            # Feed readers replace an entry only with one that is dated later.
            updateddate=notice.updated_at.replace(microsecond=0),
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _path(notice: Notice) -> str:
    """Each notice has its own, because feed readers tell entries apart by it."""
    if notice.edition:
        history = reverse("record_history", args=[notice.record.id])
        return f"{history}?from={notice.edition - 1}&to={notice.edition}#comparison"
    fragment = notice.kind if notice.kind == WITHDRAWAL else f"{notice.kind}-{notice.key}"
    return f"{reverse('record', args=[notice.record.id])}#{fragment}"
