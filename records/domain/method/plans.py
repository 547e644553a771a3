"""A test against the plan that it follows."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import product
from typing import Any

from records.domain.documents import diff
from records.domain.documents.counts import COHORT_COUNTS
from records.domain.documents.document import CONTEXT_GROUPS, DESCRIPTION, Condition, Document, only
from records.domain.exports.formats import Caution, Change, FollowedPlan
from records.domain.input.scalars import REDACTED
from records.domain.method.metrics import unresolved_total
from records.domain.text.redaction import REDACTED_KEY

# A condition in its planned shape.
Item = Mapping[str, Any]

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


def departures_since(
    plan: Document, test: Document, earlier: Document, listed: list[Change]
) -> list[Change]:
    """For a later edition, given the one before it and the departures that it `listed`.

    Text that was the same in the plan and the test differs once it is redacted in only one of
    them. That is no departure, and to list it would show the redacted text beside its mark.
    """
    known = {each["pointer"] for each in listed}
    made_by_redaction = [
        _substance(each)
        for each in departures(plan, earlier)
        if each["pointer"] not in known and REDACTED in f"{each['before']}{each['after']}"
    ]
    return [each for each in departures(plan, test) if _substance(each) not in made_by_redaction]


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


def _substance(change: Change) -> tuple[object, ...]:
    """The field and its values, wherever its condition now stands in the list."""
    return change["pointer"].rpartition("/")[2], change["before"], change["after"]


def _in_conditions(plan: Document, test: Document) -> Iterator[Change]:
    runs = [_as_run(condition) for condition in test["conditions"]]
    planned = _match(plan["planned_conditions"], runs)
    for index, run in enumerate(runs):
        at = f"/conditions/{index}"
        if (intended := planned.get(run["key"])) is None:
            yield diff.change(at, None, run)
            continue
        for name in DESCRIPTION:
            if intended.get(name) != run.get(name):
                yield diff.change(f"{at}/{name}", intended.get(name), run.get(name))
        for name in COHORTS:
            if intended.get(name) != run[name]:
                yield diff.change(f"{at}/counts", {name: intended.get(name)}, {name: run[name]})
    kept = {each["key"] for each in planned.values()}
    for index, intended in enumerate(plan["planned_conditions"]):
        if intended["key"] not in kept:
            yield diff.change(f"/conditions/{index}", intended, None)


def _match(planned: Sequence[Item], runs: Sequence[Item]) -> dict[str, Item]:
    """The planned condition behind each key of the test that has one.

    Each record is redacted by itself, so a redacted key says little about the other record.
    Such a condition goes with the most similar one that is left, if they share a name or a kind.
    """
    by_key = {each["key"]: each for each in planned if not _has_redacted_key(each)}
    matched = {run["key"]: by_key[run["key"]] for run in runs if run["key"] in by_key}
    taken = set(matched)
    possible = [
        (intended, run)
        for intended, run in product(planned, runs)
        if (_has_redacted_key(intended) or _has_redacted_key(run))
        and _shared(intended, run, ("name", "kind"))
    ]
    fields = ("key", "name", *DESCRIPTION, *COHORTS)
    for intended, run in sorted(possible, key=lambda pair: -_shared(pair[0], pair[1], fields)):
        if run["key"] not in matched and intended["key"] not in taken:
            matched[run["key"]] = intended
            taken.add(intended["key"])
    return matched


def _has_redacted_key(condition: Item) -> bool:
    return bool(REDACTED_KEY.fullmatch(condition["key"]))


def _shared(one: Item, other: Item, fields: Sequence[str]) -> int:
    return sum(one.get(name) == other.get(name) for name in fields)


def _as_run(condition: Condition) -> Item:
    """A counted condition in the shape of a planned one."""
    sizes = {
        name: sum(condition["counts"][count] for count in COHORT_COUNTS[cohort])
        + unresolved_total(condition, cohort)
        for name, cohort in COHORTS.items()
    }
    return {**only(condition, ("key", "name", *DESCRIPTION)), **sizes}
