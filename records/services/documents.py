"""The one way in for a document: the method's rules, then those that need the register."""

from collections.abc import Iterator
from typing import Any

from records.domain.documents import bases
from records.domain.documents.document import Document
from records.domain.documents.validation import Need, examine
from records.domain.problems import Invalid, Problem
from records.models import Evaluation, Source
from records.selectors import plans


def accept(data: object, *, need: Need, evaluation: Evaluation | None = None) -> Document:
    document, problems = examine(data, need=need)
    problems += _unknown_sources(document.get("sources", []))
    if "supersedes" in document:
        problems += _cannot_supersede(document, evaluation, need)
    if "follows_plan" in document:
        problems += _cannot_follow(document["follows_plan"], evaluation)
    if evaluation and evaluation.edition:
        problems += _changes_basis(evaluation.live.revision.document, document)
    elif need is Need.PUBLISH and document.get("due_on") and plans.is_past_due(document):
        detail = "That date has passed. A new plan's results must be due today or later."
        problems.append(Problem("/due_on", "out_of_range", detail))
    if problems:
        raise Invalid(problems)
    return document


def _unknown_sources(slugs: list[Any]) -> Iterator[Problem]:
    known = set(Source.objects.values_list("slug", flat=True)) if slugs else set()
    for index, slug in enumerate(slugs):
        if isinstance(slug, str) and slug not in known:
            yield Problem(
                f"/sources/{index}",
                "invalid",
                "No source has this slug. Choose a registered one, or add it under Sources.",
            )


def _cannot_supersede(
    document: Document, rerun: Evaluation | None, need: Need
) -> Iterator[Problem]:
    target = Evaluation.objects.filter(pk=document["supersedes"]).first()
    detail = None
    if target is None or target.position is None:
        detail = "No published record has this id. Copy it from the end of the record's address."
    elif rerun and rerun.position is not None and rerun.position <= target.position:
        detail = "A rerun can only replace a record that was published before it."
    elif _is_scenario(document) and not _is_scenario(target.live.revision.document):
        detail = "An invented scenario cannot replace a reported test. Leave this blank."
    elif not bases.is_counted(document) and _is_reported(target.live.revision.document):
        detail = "A record with no counts cannot replace a reported test. Leave this blank."
    elif bases.is_plan(target.live.revision.document) and not _accounts_for(target.pk, document):
        detail = (
            "That is a plan, and replacing it would hide any departures from it. A reported test "
            "must name it under “Plan that this test follows” (follows_plan)."
        )
    elif need is Need.PUBLISH and rerun and target.superseded_by_id not in (None, rerun.pk):
        detail = f"That record was already replaced by {target.superseded_by_id}. Name that one."
    if detail:
        yield Problem("/supersedes", "invalid", detail)


def _accounts_for(plan_id: str, document: Document) -> bool:
    return bases.is_plan(document) or document.get("follows_plan") == plan_id


def _cannot_follow(plan_id: str, test: Evaluation | None) -> Iterator[Problem]:
    plan = plans.first_edition(plan_id)
    if plan is None:
        detail = "No published plan has this id. Copy it from the end of the plan's address."
        yield Problem("/follows_plan", "invalid", detail)
    elif test and test.position is not None and test.position < (plan.evaluation.position or 0):
        detail = "That plan was published after this record, so this cannot have followed it."
        yield Problem("/follows_plan", "invalid", detail)


def _changes_basis(live: Document, document: Document) -> Iterator[Problem]:
    if bases.keyed_list(live) != bases.keyed_list(document):
        yield Problem(
            "/input_basis",
            "invalid",
            "A published record cannot change between a claim, a plan and counts. Start a new one.",
        )


def _is_reported(document: Document) -> bool:
    return document.get("input_basis") == bases.REPORTED


def _is_scenario(document: Document) -> bool:
    return document.get("input_basis") == "illustrative"
