"""Sources and their reviews. Nothing here, or anywhere, fetches a source's address."""

from datetime import date

from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.method.sources import SEED_CREDIT, SEED_REVIEWED_ON, SEED_SOURCES
from records.domain.problems import invalid
from records.models import Action, Finding, Role, Source, SourceCorrection, SourceReview
from records.selectors import sources
from records.services import changelog, mail, regeneration
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def add(*, data: object, actor: Actor) -> Source:
    user = actor.require(Role.REPORTER)
    request = parse(actions.AddSource, data)
    if Source.objects.filter(pk=request.slug).exists():
        raise invalid("/slug", "duplicate", "Another source has this slug. Choose a new one.")
    Source.objects.create(
        slug=request.slug,
        title=request.title,
        url=request.url or "",
        added_privately=request.private or not user.is_editor,
    )
    changelog.record(Action.SOURCE_ADDED, actor, subject=request.slug)
    return sources.get(request.slug)


@writing()
def correct(*, slug: str, data: object, actor: Actor) -> Source:
    """Change a source's title or address, and give each record that cites it a new export."""
    editor = actor.require(Role.EDITOR)
    source = sources.get(slug)
    request = parse(actions.CorrectSource, data)
    title = request.title or source.title
    url = request.url or ("" if isinstance(data, dict) and "url" in data else source.url)
    if (title, url) == (source.title, source.url):
        return source
    # Readers are not told of a change to what they never saw.
    if sources.is_public(source):
        SourceCorrection.objects.create(
            source=source,
            previous_title=source.title,
            previous_url=source.url,
            reason=request.reason,
            by=editor.byline,
        )
        regeneration.enqueue(source)
    source.title, source.url = title, url
    source.save()
    changelog.record(Action.SOURCE_CORRECTED, actor, subject=slug, comment=request.reason)
    return sources.get(slug)


@writing()
def log_review(*, slug: str, data: object, actor: Actor) -> SourceReview:
    """Record a look at a source, and give each record that cites it a new export."""
    editor = actor.require(Role.EDITOR)
    source = sources.get(slug)
    request = parse(actions.ReviewSource, data)
    # Reviews are kept in order, so that the latest by date is also the last that was logged.
    latest = source.reviews.first()
    if latest and date.fromisoformat(request.reviewed_on) < latest.reviewed_on:
        detail = f"It was last reviewed on {latest.reviewed_on}. Give that day or a later one."
        raise invalid("/reviewed_on", "out_of_range", detail)
    review = SourceReview.objects.create(
        source=source,
        reviewed_on=request.reviewed_on,
        finding=request.finding,
        note=request.note or "",
        by=editor.byline,
    )
    regeneration.enqueue(source, review)
    entry = changelog.record(
        Action.SOURCE_REVIEWED,
        actor,
        subject=slug,
        comment=f"{Finding(review.finding).label}. {review.note}".strip(),
    )
    if review.finding != Finding.UNCHANGED:
        mail.announce(entry)
    return review


def seed() -> None:
    """Register the sources of the article that defines the method, as it reviewed them."""
    for seed in SEED_SOURCES:
        source = Source.objects.create(
            slug=seed.slug, title=seed.title, url=seed.url or "", method=seed.method
        )
        SourceReview.objects.create(
            source=source, reviewed_on=SEED_REVIEWED_ON, finding=Finding.UNCHANGED, by=SEED_CREDIT
        )
