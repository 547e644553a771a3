from datetime import date

import pytest

from records.domain.documents.examples import example
from records.domain.documents.validation import Need
from records.domain.method import plans
from tests.domain.documents import as_planned, edited, problems


def departures(changes):
    found = plans.departures(example("plan"), edited(changes, as_planned()))
    return [(each["pointer"], each["before"], each["after"]) for each in found]


def test_names_order_and_unresolved_examples_are_not_departures():
    test = edited(
        {
            "/title": "Another title",
            "/conditions/0/name": "As written",
            "/conditions/1/counts/tp": 97,
            "/conditions/1/unresolved": [{"cohort": "positive", "count": 3, "reason": "Short"}],
        },
        as_planned(),
    )
    test["conditions"].reverse()
    assert plans.departures(example("plan"), test) == []


def test_context_descriptions_and_sizes_are_departures():
    changes = {
        "/threshold/value": 2.5,
        "/conditions/1/operation": "Only trimmed",
        "/conditions/2/counts/tn": 79,
    }
    assert departures(changes) == [
        ("/threshold/value", 3, 2.5),
        (
            "/conditions/1/operation",
            "Trim whitespace, curl quotes, wrap at 72 columns",
            "Only trimmed",
        ),
        ("/conditions/2/counts", {"controls": 120}, {"controls": 80}),
    ]


def test_added_and_dropped_conditions_are_departures():
    planned = example("plan")["planned_conditions"][2]
    assert departures({"/conditions/2/key": "other"}) == [
        ("/conditions/2", None, planned | {"key": "other"}),
        ("/conditions/2", planned, None),
    ]


@pytest.mark.parametrize(
    ("tested_on", "is_before"),
    [
        *((day, True) for day in ("2025", "2026-02", "2026-03-14")),
        *((day, False) for day in ("2026", "2026-03", "2026-03-15", "undisclosed")),
    ],
)
def test_only_a_date_wholly_before_the_plan_is_cautioned(tested_on, is_before):
    plan = {"published_at": "2026-03-15T09:00:00Z", "departures": []}
    codes = [each["code"] for each in plans.cautions({"tested_on": tested_on}, plan)]
    assert codes == ["tested_before_plan"] * is_before


@pytest.mark.parametrize(
    ("zone", "published_at", "is_before"),
    [
        ("America/Los_Angeles", "2026-03-15T02:00:00Z", False),
        ("Asia/Tokyo", "2026-03-14T20:00:00Z", True),
    ],
)
def test_a_plans_day_is_the_newsrooms(settings, zone, published_at, is_before):
    settings.TIME_ZONE = zone
    plan = {"published_at": published_at, "departures": []}
    assert bool(list(plans.cautions({"tested_on": "2026-03-14"}, plan))) == is_before


def test_a_plan_is_not_late_until_its_whole_month_has_passed():
    assert not plans.is_past_due({"due_on": "2027-06"}, date(2027, 6, 30))
    assert plans.is_past_due({"due_on": "2027-06"}, date(2027, 7, 1))


@pytest.mark.parametrize(
    ("pointer", "value", "code"),
    [
        ("/tested_on", "2026", "invalid"),
        ("/threshold/value", "undisclosed", "invalid"),
        ("/threshold/chosen_on", "test_set", "invalid"),
        ("/due_on", None, "required"),
        ("/due_on", "undisclosed", "invalid"),
        ("/tested_by", None, "required"),
        ("/planned_conditions", [], "required"),
        ("/planned_conditions/0/controls", 0, "out_of_range"),
        ("/planned_conditions/1/software", None, "required"),
        ("/planned_conditions/1/key", "baseline", "invalid"),
    ],
)
def test_bad_input_is_refused_at_its_pointer(pointer, value, code):
    assert problems(edited({pointer: value}, "plan"), Need.PUBLISH) == {(pointer, code)}
