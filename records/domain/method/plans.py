"""A test against the plan that it follows."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from records.domain.documents import diff
from records.domain.documents.counts import COHORT_COUNTS
from records.domain.documents.document import CONTEXT_GROUPS, DESCRIPTION, Condition, Document, only
from records.domain.exports.formats import Caution, Change, FollowedPlan
from records.domain.method.metrics import unresolved_total

COHORTS = {"positives": "positive", "controls": "control"}
ASSUMPTIONS = (
    "A result is compared with the first edition of its plan, so amending a plan hides nothing.",
    "A cohort's size is its scored and unresolved examples together.",
)
LIMITS = (
    "A plan reports no result, and does not promise that the test will be run.",
    "It shows that the plan was in the ledger before its result was published. It does not show "
    "that no test had been run.",
)


def departures(plan: Document, test: Document) -> list[Change]:
    """In the form of a correction's changes, from the plan to the test."""
    context = (only(each, CONTEXT_GROUPS) for each in (plan, test))
    return [*diff.changes(*context), *_in_conditions(plan, test)]


def cautions(test: Document, followed: FollowedPlan) -> Iterator[Caution]:
    """`followed` is the export's `plan`."""
    if followed["departures"]:
        message = "This test departs from its published plan. Its record lists each departure."
        yield {"code": "departs_from_plan", "condition": None, "message": message}
    tested_on = test.get("tested_on", "")
    if tested_on[:1].isdecimal() and _ends_before(tested_on, published_on(followed)):
        message = "This test is dated before its plan was published."
        yield {"code": "tested_before_plan", "condition": None, "message": message}


def published_on(followed: FollowedPlan) -> str:
    """The day as pages show it, since Django gives the process the newsroom's time zone."""
    return datetime.fromisoformat(followed["published_at"]).astimezone().date().isoformat()


def is_past_due(plan: Document, today: date) -> bool:
    return _ends_before(plan["due_on"], today.isoformat())


def _ends_before(period: str, day: str) -> bool:
    """Whether the whole of a day, month or year is before an ISO date."""
    return period < day[: len(period)]


def _in_conditions(plan: Document, test: Document) -> Iterator[Change]:
    planned = {each["key"]: each for each in plan["planned_conditions"]}
    for index, condition in enumerate(test["conditions"]):
        at, run = f"/conditions/{index}", _as_run(condition)
        if (intended := planned.get(condition["key"])) is None:
            yield diff.change(at, None, run)
            continue
        for name in DESCRIPTION:
            if intended.get(name) != run.get(name):
                yield diff.change(f"{at}/{name}", intended.get(name), run.get(name))
        for name in COHORTS:
            if intended.get(name) != run[name]:
                yield diff.change(f"{at}/counts", {name: intended.get(name)}, {name: run[name]})
    kept = {each["key"] for each in test["conditions"]}
    for index, intended in enumerate(plan["planned_conditions"]):
        if intended["key"] not in kept:
            yield diff.change(f"/conditions/{index}", intended, None)


def _as_run(condition: Condition) -> dict[str, Any]:
    """A counted condition in the shape of a planned one."""
    sizes = {
        name: sum(condition["counts"][count] for count in COHORT_COUNTS[cohort])
        + unresolved_total(condition, cohort)
        for name, cohort in COHORTS.items()
    }
    return {**only(condition, ("key", "name", *DESCRIPTION)), **sizes}
