from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.domain.documents.examples import example
from records.domain.documents.validation import Need, examine, validate
from records.domain.method.intervals import wilson
from records.domain.method.metrics import projection, results
from tests.domain.documents import edited

SEEDED = settings(derandomize=True, max_examples=200, deadline=None)
COUNTS = st.integers(0, 50) | st.integers(0, 10**9)


def paired_document(tp, fn, **paired):
    counts = {"tp": tp, "fn": fn, "fp": 1, "tn": 1}
    condition = {"key": "a", "counts": counts, "paired": {"same_examples": True, **paired}}
    return {"input_basis": "illustrative", "independent_trials": True, "conditions": [condition]}


def possible_pairings(tp, fn):
    """Every way to leave each example unpaired, or to have it missed or detected before."""
    after = [True] * tp + [False] * fn
    for before in product([None, False, True], repeat=tp + fn):
        if pairs := [pair for pair in zip(before, after, strict=True) if pair[0] is not None]:
            yield (len(pairs), *map(sum, zip(*pairs, strict=True)), pairs.count((True, True)))


@SEEDED
@given(COUNTS, COUNTS.filter(bool))
def test_wilson_agrees_with_statsmodels(one, other):
    from statsmodels.stats.proportion import proportion_confint

    for k in (one, other):
        expected = proportion_confint(k, one + other, method="wilson")
        assert wilson(k, one + other) == pytest.approx(expected, abs=1e-12)


def test_wilson_ends_exactly_at_zero_and_one():
    assert {(wilson(0, n)[0], wilson(n, n)[1]) for n in range(1, 500)} == {(0, 1)}


@pytest.mark.parametrize(("tp", "fn"), [(0, 1), (1, 0), (3, 0), (0, 3), (1, 2), (3, 1), (2, 2)])
def test_exactly_the_pairings_that_examples_can_produce_are_accepted(tp, fn):
    names = ("size", "detected_before", "detected_after", "detected_both")

    def accepted(**paired):
        return not examine(paired_document(tp, fn, **paired), need=Need.CALCULATE)[1]

    numbers, possible = range(tp + fn + 2), set(possible_pairings(tp, fn))
    tried = product(numbers, repeat=4)
    assert {each for each in tried if accepted(**dict(zip(names, each, strict=True)))} == possible
    assert {
        (tp + fn, before, tp, both)
        for before, both in product(numbers, repeat=2)
        if accepted(detected_before=before, detected_both=both)
    } == {each for each in possible if each[0] == tp + fn}


@SEEDED
@given(st.tuples(*[st.integers(0, 20) | st.integers(0, 10**8)] * 4).filter(any))
def test_the_paired_interval_holds_the_change_and_mirrors_when_reversed(table):
    def paired(both, lost, gained, neither):
        document = paired_document(
            both + gained, lost + neither, detected_before=both + lost, detected_both=both
        )
        return results(validate(document, need=Need.CALCULATE))[0]["paired"]

    both, lost, gained, neither = table
    forward, backward = paired(*table), paired(both, gained, lost, neither)
    low, high = forward["change_interval_points"]
    assert tuple(forward["table"].values()) == table
    assert -100 <= low <= forward["change_points"] <= high <= 100
    assert backward["change_interval_points"] == pytest.approx([-high, -low])


def test_another_prevalence_can_be_tried_on_a_frozen_result():
    [result] = results(example("illustrative"))
    assert projection(result, 0.5) == pytest.approx(
        {
            "true_positives": 30_000,
            "false_positives": 1000,
            "precision": 30 / 31,
            "precision_range": None,
        }
    )


def test_the_smallest_prevalence_does_not_divide_by_zero():
    changes = {"/prevalence": 5e-324, "/independent_trials": True, "/conditions/0/counts/fp": 0}
    assert results(edited(changes))[0]["projection"]["precision_range"] == pytest.approx([0, 1])
