from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks

from records.domain import bases
from records.selectors import publisher
from records.selectors.corrections import WITHDRAWAL, Notice, newest_first
from records.web import paging
from records.web.public.access import public

PAGE_SIZE = 50


@public
def corrections(request: HttpRequest) -> HttpResponse:
    page = newest_first(cursor=paging.cursor(request), limit=PAGE_SIZE)
    rows = [(notice, _path(notice)) for notice in page.items]
    return render(request, "public/corrections.html", {"page": page, "rows": rows})


@public
def feed(request: HttpRequest) -> HttpResponse:
    name = publisher.details()["name"]
    atom = Atom1Feed(
        title=f"Corrections – {name}",
        link=settings.SITE_URL + reverse("corrections"),
        feed_url=settings.SITE_URL + reverse("corrections_feed"),
        description=None,
        author_name=name,
        language="en-GB",
    )
    for notice in newest_first(limit=PAGE_SIZE).items:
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
            # A redaction rewrites a notice, and feed readers replace only what is dated later.
            updateddate=max(notice.at, record.redacted_at or notice.at).replace(microsecond=0),
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _path(notice: Notice) -> str:
    if notice.kind == WITHDRAWAL:
        return f"{reverse('record', args=[notice.record.id])}#withdrawal"
    history = reverse("record_history", args=[notice.record.id])
    return f"{history}?from={notice.edition - 1}&to={notice.edition}#comparison"
