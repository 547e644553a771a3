"""Published plans, and the tests that follow them."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from records.domain.documents import bases
from records.domain.documents.document import Document
from records.domain.exports.export import timestamp
from records.domain.exports.formats import Export, FollowedPlan
from records.domain.method import plans
from records.domain.text import search
from records.models import Edition, Evaluation, SearchTerm, State


def first_edition(record_id: str) -> Edition | None:
    """None unless the record is a published plan."""
    editions = Edition.objects.select_related("revision", "evaluation")
    first = editions.filter(evaluation=record_id, number=1).first()
    return first if first and bases.is_plan(first.revision.document) else None


def followed_by(test: Document, live: Edition | None) -> FollowedPlan | None:
    """The `plan` field of this test's export, as the edition after `live`."""
    if "follows_plan" not in test or not (first := first_edition(test["follows_plan"])):
        return None
    plan = first.revision.document
    if live and live.follows_plan_id == first.evaluation_id:
        listed = live.plan["departures"]
        departures = plans.departures_since(plan, test, live.revision.document, listed)
    else:
        departures = plans.departures(plan, test)
    return {
        "record": first.evaluation_id,
        "published_at": timestamp(first.published_at),
        "departures": departures,
    }


def progress(plan: Export) -> dict[str, Any]:
    """For a plan's current export: its results, oldest first, and any due date that it missed."""
    following = Evaluation.objects.filter(edition__follows_plan=plan["id"]).order_by("position")
    results = [
        {
            "id": test.pk,
            "title": test.live.revision.document["title"],
            "withdrawn": test.state == State.WITHDRAWN,
            "departures": len(test.live.plan["departures"]),
        }
        for test in following.select_related("edition__revision")
    ]
    is_late = _waiting().filter(pk=plan["id"]).exists() and is_past_due(plan["document"])
    return {"followed_by": results, "overdue": plan["document"]["due_on"] if is_late else None}


def overdue() -> list[Evaluation]:
    """Standing plans that are past their date with no standing result, longest overdue first."""
    every = SearchTerm.objects.filter(term=search.term("input_basis", bases.PLANNED))
    # Read first: PostgreSQL has no statistics on terms, and would otherwise scan every record.
    waiting = _waiting().filter(position__in=list(every.values_list("record", flat=True)))
    late = [
        plan
        for plan in waiting.select_related("edition__revision")
        if is_past_due(plan.live.revision.document)
    ]
    return sorted(late, key=lambda plan: plan.live.revision.document["due_on"])


def _waiting() -> QuerySet[Evaluation]:
    standing = Evaluation.objects.exclude(state=State.WITHDRAWN)
    has_result = Exists(standing.filter(edition__follows_plan=OuterRef("pk")))
    return standing.filter(~has_result, superseded_by=None)


def is_past_due(plan: Document) -> bool:
    return plans.is_past_due(plan, timezone.localdate())
