"""Sources and their reviews. Nothing here, or anywhere, fetches a source's address."""

from records.domain import actions
from records.domain.parsing import parse
from records.domain.problems import invalid
from records.domain.sources import SEED_CREDIT, SEED_REVIEWED_ON, SEED_SOURCES
from records.models import Action, Finding, Job, Role, Source, SourceReview
from records.selectors import sources
from records.services import changelog, jobs
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def add(*, data: object, actor: Actor) -> Source:
    actor.require(Role.EDITOR)
    request = parse(actions.AddSource, data)
    if Source.objects.filter(pk=request.slug).exists():
        raise invalid("/slug", "duplicate", "Another source has this slug. Choose a new one.")
    Source.objects.create(slug=request.slug, title=request.title, url=request.url or "")
    changelog.record(Action.SOURCE_ADDED, actor, subject=request.slug)
    return sources.get(request.slug)


@writing()
def log_review(*, slug: str, data: object, actor: Actor) -> SourceReview:
    """Record a look at a source, and owe a new export to each record that cites it."""
    editor = actor.require(Role.EDITOR)
    source = sources.get(slug)
    request = parse(actions.ReviewSource, data)
    review = SourceReview.objects.create(
        source=source,
        reviewed_on=request.reviewed_on,
        finding=request.finding,
        note=request.note or "",
        by=editor.byline,
    )
    jobs.owe(Job.Kind.REGENERATE, review=review)
    changelog.record(
        Action.SOURCE_REVIEWED,
        actor,
        subject=slug,
        comment=f"{Finding(review.finding).label}. {review.note}".strip(),
    )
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
