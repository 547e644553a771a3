"""Putting a tally's counts in a draft, which is the first that the database sees of them."""

from collections import Counter
from typing import Any, Literal

from records.domain.documents.counts import Unresolved
from records.domain.documents.document import Condition
from records.domain.input.fields import UNDISCLOSED, Count, Flag, Shape, Slug, Text
from records.domain.input.parsing import parse
from records.domain.problems import invalid
from records.domain.refusals import Conflict
from records.models import Evaluation, State
from records.selectors import evaluations
from records.selectors.tallies import Work
from records.services import drafting
from records.services.actors import Actor
from records.services.lock import writing
from records.services.tallies import merging, steps, storage

_RULE = ("operator", "value")


class _Acceptance(Shape):
    # The job whose counts were previewed.
    job: Count
    # The wording for each of `Work.reasons`, in order.
    reasons: list[Text] = []
    same_examples: Flag = False
    draft: Slug | None = None
    counted_by: Text | None = None
    # Whether to drop the pairings that the draft has with a baseline whose counts are replaced.
    unpair: Flag = False
    keep_files: Flag = False


def accept(*, tally_id: str, data: object, actor: Actor) -> Evaluation:
    """Start a draft with the counts, or add them to one, and delete the upload if not kept."""
    request = parse(_Acceptance, data)
    with writing(), steps.own(tally_id, actor) as upload:
        work, result = upload.work, upload.result
        is_previewed = (upload.tally.job_id, len(work.reasons)) == (
            request.job,
            len(request.reasons),
        )
        if result is None or not is_previewed:
            raise Conflict(steps.OVERTAKEN)
        # With the files kept, this is how a second click finds the draft that the first made.
        occasion = f"{request.job} {request.draft or 'new'}"
        draft = evaluations.find(work.saved[occasion]) if occasion in work.saved else None
        if draft is None or request.draft:
            draft = _save(work, result, request, actor)
        if request.keep_files:
            work.saved[occasion] = draft.pk
            work.wording.update(zip(work.reasons, request.reasons, strict=True))
            work.same_examples, work.counted_by = request.same_examples, request.counted_by
            storage.save(upload.id, work)
            return draft
        upload.tally.draft = draft
        upload.tally.save()
    storage.delete(tally_id)
    return draft


def _save(work: Work, result: dict[str, Any], request: _Acceptance, actor: Actor) -> Evaluation:
    wording = dict(zip(work.reasons, request.reasons, strict=True))
    conditions = [_vouched(each, wording, request.same_examples) for each in result["conditions"]]
    given = {name: work.mapping.get(name) for name in _RULE}
    counted = {"threshold": result.get("threshold", given), "conditions": conditions}
    if request.counted_by:
        counted["counted_by"] = request.counted_by
    if request.draft:
        return _add_to(request.draft, counted, actor, unpair=request.unpair)
    return drafting.create(
        data=counted | {"conditions": merging.merge([], conditions)}, actor=actor
    )


def _vouched(condition: Condition, wording: dict[str, str], same_examples: bool) -> Condition:
    merged: Counter[tuple[Literal["positive", "control"], str]] = Counter()
    for item in condition["unresolved"]:
        merged[item["cohort"], wording[item["reason"]]] += item["count"]
    unresolved: list[Unresolved] = [
        {"cohort": cohort, "reason": reason, "count": count}
        for (cohort, reason), count in merged.items()
    ]
    if "paired" in condition and same_examples:
        condition = condition | {"paired": condition["paired"] | {"same_examples": True}}
    return condition | {"unresolved": unresolved}


def _add_to(draft_id: str, counted: dict[str, Any], actor: Actor, *, unpair: bool) -> Evaluation:
    draft = evaluations.find(draft_id)
    if draft is None or draft.state != State.DRAFT:
        raise invalid("/draft", "invalid", "That is no longer a draft. Choose another.")
    document = draft.head.document
    stated, threshold = document.get("threshold", {}), counted["threshold"]
    if any(stated.get(name) not in (None, UNDISCLOSED, threshold[name]) for name in _RULE):
        detail = (
            "That draft has a different threshold, and an evaluation has only one. "
            "Count the files at its threshold, or start a new draft."
        )
        raise invalid("/draft", "other_threshold", detail)
    earlier = [document, *([draft.edition.revision.document] if draft.edition else [])]
    merged = merging.merge(earlier, counted["conditions"])
    if stale := merging.stale_pairings(document.get("conditions", []), merged):
        if not unpair:
            detail = (
                f"That draft compares {len(stale)} other condition{'s' * (len(stale) > 1)} with "
                "the baseline, text by text, and these counts would change the baseline. Count "
                "them all together, or tick this."
            )
            raise invalid("/unpair", "stale_pairing", detail)
        merged = [merging.unpaired(each) if each in stale else each for each in merged]
    if stated.get("chosen_on") == "test_set":
        # Other data giving the same value does not undo that choice.
        threshold = threshold | {"chosen_on": "test_set"}
    return drafting.save(
        evaluation_id=draft.pk,
        data=document | counted | {"threshold": stated | threshold, "conditions": merged},
        versions=[draft.version],
        actor=actor,
        is_tallied=True,
    )
