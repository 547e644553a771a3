from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks

from records.domain.export import Json
from records.selectors import records
from records.selectors.paging import Page
from records.web import paging
from records.web.public.access import public

PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class Notice:
    kind: str
    reason: str
    at: datetime
    path: str
    export: Json

    @property
    def illustrative(self) -> bool:
        return bool(self.export["document"]["input_basis"] == "illustrative")


@public
def corrections(request: HttpRequest) -> HttpResponse:
    page = _notices(paging.cursor(request))
    return render(request, "public/corrections.html", {"page": page})


@public
def feed(request: HttpRequest) -> HttpResponse:
    name = settings.PUBLISHER["name"]
    atom = Atom1Feed(
        title=f"Corrections – {name}",
        link=settings.SITE_URL + reverse("corrections"),
        feed_url=settings.SITE_URL + reverse("corrections_feed"),
        description=None,
        author_name=name,
        language="en-GB",
    )
    for notice in _notices(None).items:
        basis = " (illustrative)" if notice.illustrative else ""
        atom.add_item(
            title=f"{notice.kind.capitalize()}{basis}: {notice.export['document']['title']}",
            link=settings.SITE_URL + notice.path,
            unique_id=settings.SITE_URL + notice.path,
            # Django marks the summary as HTML, so typed text is escaped twice over.
            description=linebreaks(notice.reason, autoescape=True),
            pubdate=notice.at,
            # A redaction rewrites a notice, and feed readers replace only what is dated later.
            updateddate=max([notice.at, *_redacted_at(notice.export)]),
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _notices(cursor: int | None) -> Page[Notice]:
    page = records.corrections(cursor=cursor, limit=PAGE_SIZE)
    notices = [_notice(action, edition, stored.export) for _, action, edition, stored in page.items]
    return Page(notices, page.cursor)


def _notice(action: str, edition: int, export: Json) -> Notice:
    if action == "withdrawn":
        kind, said = "withdrawal", export["withdrawal"]
        at, path = said["withdrawn_at"], f"{reverse('record', args=[export['id']])}#withdrawal"
    else:
        said = next(each for each in export["corrections"] if each["edition"] == edition)
        history = reverse("record_history", args=[export["id"]])
        kind, at = said["kind"], said["published_at"]
        path = f"{history}?from={edition - 1}&to={edition}#comparison"
    return Notice(kind, said["reason"], datetime.fromisoformat(at), path, export)


def _redacted_at(export: Json) -> list[datetime]:
    return [datetime.fromisoformat(each["redacted_at"]) for each in export["redactions"]]
