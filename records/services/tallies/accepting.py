"""Putting a tally's counts in a draft, which is the first that the database sees of them."""

from collections import Counter
from typing import Any

from records.domain.fields import UNDISCLOSED, Count, Flag, Shape, Slug, Text
from records.domain.parsing import parse
from records.domain.problems import invalid
from records.domain.refusals import Conflict
from records.models import Evaluation, State
from records.selectors import evaluations
from records.services import drafting
from records.services.actors import Actor
from records.services.lock import writing
from records.services.tallies import merging, steps, storage

Condition = dict[str, Any]


class _Acceptance(Shape):
    # The job whose counts were previewed.
    job: Count
    # The wording for each of `Work.reasons`, in order.
    reasons: list[Text] = []
    same_examples: Flag = False
    draft: Slug | None = None


def accept(*, tally_id: str, data: object, actor: Actor) -> Evaluation:
    """Start a draft with the counts, or add them to one, and delete the upload."""
    request = parse(_Acceptance, data)
    with writing(), steps.own(tally_id, actor) as upload:
        work, result = upload.work, upload.result
        is_previewed = (upload.tally.job_id, len(work.reasons)) == (
            request.job,
            len(request.reasons),
        )
        if result is None or not is_previewed:
            raise Conflict(steps.OVERTAKEN)
        wording = dict(zip(work.reasons, request.reasons, strict=True))
        conditions = [
            _vouched(each, wording, request.same_examples) for each in result["conditions"]
        ]
        threshold = {name: work.mapping.get(name) for name in ("operator", "value")}
        if request.draft:
            draft = _add_to(request.draft, threshold, conditions, actor)
        else:
            document = {"threshold": threshold, "conditions": merging.merge([], conditions)}
            draft = drafting.create(data=document, actor=actor)
        upload.tally.draft = draft
        upload.tally.save()
    storage.delete(tally_id)
    return draft


def _vouched(condition: Condition, wording: dict[str, str], same_examples: bool) -> Condition:
    merged: Counter[tuple[str, str]] = Counter()
    for item in condition["unresolved"]:
        merged[item["cohort"], wording[item["reason"]]] += item["count"]
    unresolved = [
        {"cohort": cohort, "reason": reason, "count": count}
        for (cohort, reason), count in merged.items()
    ]
    if "paired" in condition and same_examples:
        condition = condition | {"paired": condition["paired"] | {"same_examples": True}}
    return condition | {"unresolved": unresolved}


def _add_to(
    draft_id: str, threshold: dict[str, Any], conditions: list[Condition], actor: Actor
) -> Evaluation:
    draft = evaluations.find(draft_id)
    if draft is None or draft.state != State.DRAFT:
        raise invalid("/draft", "invalid", "That is no longer a draft. Choose another.")
    document = draft.head.document
    stated = document.get("threshold", {})
    if any(stated.get(name) not in (None, UNDISCLOSED, threshold[name]) for name in threshold):
        detail = (
            "That draft has a different threshold, and an evaluation has only one. "
            "Count the files at its threshold, or start a new draft."
        )
        raise invalid("/draft", "other_threshold", detail)
    earlier = [document, *([draft.edition.revision.document] if draft.edition else [])]
    merged = merging.merge(earlier, conditions)
    return drafting.save(
        evaluation_id=draft.pk,
        data=document | {"threshold": stated | threshold, "conditions": merged},
        versions=[draft.version],
        actor=actor,
        is_tallied=True,
    )
