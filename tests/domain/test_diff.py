import pytest

from records.domain.documents.diff import changes, moved_rates, must_be_correction
from records.domain.documents.examples import example
from records.domain.documents.validation import Need, validate
from records.domain.method.metrics import results
from records.domain.wording.labels import describe_change
from tests.domain.documents import edited

FIRST = "/conditions/0"
SHORT = {"cohort": "positive", "reason": "Too short", "count": 3}
BROKEN = {"cohort": "control", "reason": "Corrupt", "count": 1}


def version(edits):
    return validate(edited(edits), need=Need.PUBLISH)


def test_a_changed_count_is_found_by_key_wherever_its_condition_moved():
    before, after = example("kgw"), edited({f"{FIRST}/counts/fn": 17}, "kgw")
    after["conditions"].reverse()
    count, order = changes(before, after)
    assert count == {"pointer": "/conditions/6/counts/fn", "before": 16, "after": 17}
    assert (order["pointer"], order["after"][-1]) == ("/conditions", "baseline")
    assert describe_change(count, after) == "Unedited: watermarked, but missed"
    assert describe_change(order, after) == "Conditions (order)"


def test_reordering_conditions_needs_no_correction():
    after = example("kgw")
    after["conditions"].reverse()
    assert not must_be_correction(example("kgw"), after)


def test_removing_a_condition_is_one_change_and_a_correction():
    whole, shorter = example("kgw"), example("kgw")
    removed = shorter["conditions"].pop(1)
    [change] = changes(whole, shorter)
    assert change == {"pointer": "/conditions/1", "before": removed, "after": None}
    assert describe_change(change, shorter) == "Condition removed: House formatting"
    assert must_be_correction(whole, shorter)
    assert not must_be_correction(shorter, whole)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"/title": "Another", "/summary": None, "/sources": ["a"]}),
        ({"/limits": ["One", "Two"]}, {"/limits": ["Three"]}),
        ({"/detector": "undisclosed"}, {}),
        ({f"{FIRST}/paired": None}, {}),
        ({f"{FIRST}/unresolved": [SHORT]}, {f"{FIRST}/unresolved": [BROKEN, SHORT]}),
        ({f"{FIRST}/unresolved": [SHORT, BROKEN]}, {f"{FIRST}/unresolved": [BROKEN, SHORT]}),
        ({}, {f"{FIRST}/paired/size": 100, f"{FIRST}/paired/detected_after": 60}),
    ],
)
def test_wording_additions_and_order_need_no_correction(before, after):
    assert changes(version(before), version(after))
    assert not must_be_correction(version(before), version(after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({f"{FIRST}/counts/fp": 0}, {}),
        ({}, {"/independent_trials": True}),
        ({}, {"/detector/version": "undisclosed"}),
        ({}, {f"{FIRST}/key": "renamed"}),
        ({}, {f"{FIRST}/name": "Renamed"}),
        ({}, {f"{FIRST}/paired": None}),
        ({f"{FIRST}/unresolved": [SHORT, SHORT]}, {f"{FIRST}/unresolved": [SHORT]}),
        ({f"{FIRST}/unresolved": [SHORT]}, {f"{FIRST}/unresolved": [SHORT | {"count": 4}]}),
        ({}, {f"{FIRST}/paired/size": 99, f"{FIRST}/paired/detected_after": 60}),
    ],
)
def test_changing_or_removing_what_was_stated_is_a_correction(before, after):
    assert must_be_correction(version(before), version(after))


def test_only_the_rates_that_moved_are_listed():
    moved = moved_rates(results(version({})), results(version({f"{FIRST}/counts/tn": 198})))
    assert [rate["rate"] for rate in moved] == ["false_positive_rate", "projected_precision"]
    assert (moved[0]["condition"], moved[0]["before"], moved[0]["after"]) == ("edited", 0.02, 0.01)
