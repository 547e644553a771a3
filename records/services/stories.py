"""Listing the stories that used a record, and checking each one after the record changes."""

from collections.abc import Collection

from records.domain.input.parsing import parse
from records.domain.input.stories import MOST_STORIES, AddStory, CheckStory, Stories
from records.domain.problems import invalid
from records.domain.refusals import Conflict
from records.models import Action, Evaluation, Role, Story
from records.selectors import evaluations, ledger, stories
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing

_ABOUT_RERUNS = {Story.Reason.SUPERSEDED, Story.Reason.RESTORED}


@writing()
def replace(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    actor.require(Role.REPORTER)
    evaluation = evaluations.get(evaluation_id)
    _store(evaluation, parse(Stories, data).urls, actor)
    return evaluation


@writing()
def add(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    actor.require(Role.REPORTER)
    evaluation = evaluations.get(evaluation_id)
    url, listed = parse(AddStory, data).url, stories.urls(evaluation)
    if len(listed) >= MOST_STORIES:
        raise invalid("/url", "too_long", f"A record can list {MOST_STORIES} stories at most.")
    _store(evaluation, [*listed, url], actor)
    return evaluation


@writing()
def remove(*, story_id: int, actor: Actor) -> Story:
    actor.require(Role.REPORTER)
    story = stories.get(story_id)
    others = stories.listed(story.evaluation).exclude(pk=story_id)
    _store(story.evaluation, [other.url for other in others], actor)
    return story


@writing()
def check(*, story_id: int, data: object, actor: Actor) -> Story:
    """State that the story was read against the record as it now stands."""
    actor.require(Role.REPORTER)
    story, request = stories.get(story_id), parse(CheckStory, data)
    if story.as_of is None:
        raise Conflict("That story has already been checked.")
    if request.as_of not in (None, story.as_of):
        raise Conflict("The record has changed again. Read it, then check the story once more.")
    row = Story.objects.filter(pk=story_id)
    if story.position is None:
        row.delete()
    else:
        row.update(reasons=[], as_of=None)
    comment = f"{story.url}\n{request.note or ''}".strip()
    changelog.record(Action.STORY_CHECKED, actor, story.evaluation, comment=comment)
    return story


def flag(record_ids: Collection[str], reason: Story.Reason) -> None:
    """Put these records' stories on the desk. The caller holds the write lock."""
    # Of a rerun's coming and going, only the latest is still true.
    outdated = _ABOUT_RERUNS if reason in _ABOUT_RERUNS else {reason}
    as_of = ledger.size()
    for story in Story.objects.filter(evaluation__in=record_ids):
        story.reasons = [*(each for each in story.reasons if each not in outdated), reason]
        story.as_of = as_of
        story.save(update_fields=["reasons", "as_of"])


def _store(evaluation: Evaluation, urls: list[str], actor: Actor) -> None:
    before, wanted = stories.urls(evaluation), list(dict.fromkeys(urls))
    if wanted == before:
        return
    known = {story.url: story for story in evaluation.stories.all()}
    evaluation.stories.update(position=None)
    for position, url in enumerate(wanted):
        story = known.get(url) or Story(evaluation=evaluation, url=url)
        story.position = position
        story.save()
    # One that waits to be checked stays on the desk, so that removing it cannot skip the check.
    evaluation.stories.filter(position=None, as_of=None).delete()
    lines = [f"Added {url}" for url in wanted if url not in before]
    lines += [f"Removed {url}" for url in before if url not in wanted]
    changelog.record(Action.STORIES_CHANGED, actor, evaluation, comment="\n".join(lines))
