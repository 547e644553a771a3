"""The stories that used a record, and those that wait to be checked."""

from django.db.models import Q, QuerySet

from records.domain.refusals import NotFound
from records.models import Evaluation, Story
from records.selectors.paging import Page, page


def get(story_id: int) -> Story:
    story = Story.objects.filter(pk=story_id).first()
    if story is None:
        raise NotFound("There is no such story.")
    return story


def listed(evaluation: Evaluation) -> QuerySet[Story]:
    return evaluation.stories.filter(position__isnull=False)


def urls(evaluation: Evaluation) -> list[str]:
    return list(listed(evaluation).values_list("url", flat=True))


def affected_by_publishing(evaluation: Evaluation) -> QuerySet[Story]:
    """A correction affects its own record's stories, and a rerun those of the one it replaces."""
    affected = Q(evaluation=evaluation, evaluation__edition__isnull=False)
    if (earlier := evaluation.document.get("supersedes")) not in (None, evaluation.supersedes_id):
        affected |= Q(evaluation=earlier)
    return Story.objects.filter(affected, position__isnull=False)


def unchecked(*, cursor: int | None = None, limit: int = 20) -> Page[Story]:
    """In the order in which they were listed."""
    rows = Story.objects.filter(as_of__isnull=False, pk__gt=cursor or 0).order_by("pk")
    return page(rows, limit, lambda story: story.pk)
