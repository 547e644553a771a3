from dataclasses import dataclass
from datetime import timedelta
from typing import Any, cast

from django.conf import settings
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from records.domain.documents.document import Document
from records.domain.exports.formats import CitedSource
from records.domain.refusals import Conflict, NotFound
from records.models import Citation, Evaluation, Finding, Source, SourceReview, State
from records.selectors.paging import Page, page


@dataclass(frozen=True, slots=True)
class Catalogue:
    """Every source as it was reviewed at one moment."""

    entries: dict[str, CitedSource]
    method: list[str]
    newest_review: int
    # For each source, the newest review that found it changed or unavailable.
    last_changed: dict[str, int]

    def cited_by(self, document: Document) -> list[CitedSource]:
        slugs = dict.fromkeys([*self.method, *document.get("sources", [])])
        return [self.entries[slug] for slug in slugs]

    def needs_confirming(self, record: Evaluation) -> bool:
        document = record.live.revision.document
        return record.source_changed or bool(self.changed_since(record.confirmed_review, document))

    def changed_since(self, review: int, document: Document) -> list[str]:
        """The titles of the cited sources that a later review found changed or unavailable."""
        return [
            source["title"]
            for source in self.cited_by(document)
            if self.last_changed.get(source["slug"], 0) > review
        ]

    def require_seen(self, as_of: int | None, document: Document) -> None:
        """Refuse a decision that was made before a cited source was found changed."""
        if as_of is not None and (unseen := self.changed_since(as_of, document)):
            raise Conflict(
                f"A new review found “{unseen[0]}” changed or unavailable. Read it, then try again."
            )


def catalogue() -> Catalogue:
    # One query, so that it is one snapshot. The latest review of each source comes last.
    rows = Source.objects.order_by("slug", "reviews__reviewed_on", "reviews__id").values_list(
        "slug", "title", "url", "method", "reviews__id", "reviews__reviewed_on", "reviews__finding"
    )
    entries: dict[str, CitedSource] = {}
    method, newest = {}, 0
    last_changed: dict[str, int] = {}
    for slug, title, url, is_method, review, reviewed_on, finding in rows:
        entries[slug] = {
            "slug": slug,
            "title": title,
            "url": url or None,
            "reviewed_on": reviewed_on.isoformat() if reviewed_on else None,
            "finding": cast(Any, finding),
        }
        if is_method:
            method[slug] = True
        if review:
            newest = max(newest, review)
            if finding != Finding.UNCHANGED:
                last_changed[slug] = max(last_changed.get(slug, 0), review)
    return Catalogue(entries, list(method), newest, last_changed)


def every(*, private: bool = False) -> QuerySet[Source]:
    """Sources with their reviews, latest first, and their corrections and redactions.

    Only staff may be given the `private` ones, which could give away a held story.
    """
    rows = Source.objects.annotate(is_public=_is_public()).order_by("slug")
    shown = rows if private else rows.filter(_is_public())
    return shown.prefetch_related("reviews", "corrections", "redactions")


def by_slug(*, cursor: str = "", limit: int = 50, private: bool = False) -> Page[Source]:
    return page(every(private=private).filter(slug__gt=cursor), limit, lambda source: source.slug)


def get(slug: str, *, private: bool = True) -> Source:
    source = every(private=private).filter(pk=slug).first() if slug.isprintable() else None
    if source is None:
        raise NotFound("There is no such source.")
    return source


def is_public(source: Source) -> bool:
    return Source.objects.filter(_is_public(), pk=source.pk).exists()


def _is_public() -> Q:
    cited = Exists(Citation.objects.filter(source=OuterRef("pk")))
    reviewed = Exists(SourceReview.objects.filter(source=OuterRef("pk")))
    return Q(added_privately=False) | Q(cited) | Q(reviewed)


def due() -> QuerySet[Source]:
    """Sources that nobody has reviewed for `SOURCE_REVIEW_DAYS`, or ever.

    A private source is never due, because a review would publish it.
    """
    limit = timezone.localdate() - timedelta(days=settings.SOURCE_REVIEW_DAYS)
    dated = Source.objects.filter(_is_public()).annotate(reviewed_on=Max("reviews__reviewed_on"))
    return dated.exclude(reviews__reviewed_on__gt=limit).order_by("slug")


def citing(slug: str) -> QuerySet[Evaluation]:
    """The records whose live edition cites the source, other than withdrawn ones."""
    return Evaluation.objects.filter(edition__sources=slug).exclude(state=State.WITHDRAWN)
