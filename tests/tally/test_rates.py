"""A threshold that is set by a false-positive rate."""

import math
import random
from fractions import Fraction

import pytest
from sklearn.metrics import roc_curve

from records.domain.documents.validation import Need, document_from, validate
from records.domain.problems import Invalid
from records.tally.mapping import parse_mapping
from tests.tally.files import SERIES, delimited, refusal, run

LONG = SERIES | {"condition": {"column": "condition"}}


@pytest.fixture
def scores(save):
    def write(name="r.csv", **conditions):
        rows = [
            [condition, number, label, score]
            for condition, cohorts in conditions.items()
            for label, cohort in zip(("marked", "plain"), cohorts, strict=True)
            for number, score in enumerate(cohort)
        ]
        return save(name, delimited([["condition", "id", "label", "score"], *rows]))

    return write


def at(rate, **more):
    return {"value": None, "false_positive_rate": rate, "series": [LONG]} | more


@pytest.mark.parametrize("seed", range(60))
def test_the_count_is_the_best_on_scikit_learns_roc_curve(seed, scores):
    chance = random.Random(seed)
    # Few decimals make many ties, within and between the cohorts.
    decimals, sign = chance.choice([0, 0, 1, 6]), chance.choice([1, -1])
    marked = [round(chance.gauss(1.5, 1), decimals) for _ in range(chance.randrange(1, 150))]
    plain = [round(chance.gauss(0, 1), decimals) for _ in range(chance.randrange(100, 300))]
    rate = chance.choice(["0.01", "0.05", "0.1", "0.29", "0.5", "0.99"])
    allowed = math.floor(Fraction(rate) * len(plain))

    truth = [1] * len(marked) + [0] * len(plain)
    false_rates, true_rates, _ = roc_curve(truth, marked + plain, drop_intermediate=False)
    best = max(
        (round(tpr * len(marked)), round(fpr * len(plain)))
        for fpr, tpr in zip(false_rates, true_rates, strict=True)
        if round(fpr * len(plain)) <= allowed
    )

    path = scores(a=([sign * s for s in marked], [*(sign * s for s in plain), None]))
    [condition] = run(path, **at(float(rate), operator=">" if sign > 0 else "<"))["conditions"]
    assert (condition["counts"]["tp"], condition["counts"]["fp"]) == best


def test_the_allowed_number_is_exact_and_the_output_makes_a_draft(scores):
    result = run(scores(a=([99], range(100))), **at(0.29))
    assert result["conditions"][0]["counts"]["fp"] == 29
    threshold = {
        "operator": ">",
        "value": 70,
        "target_false_positive_rate": 0.29,
        "chosen_on": "test_set",
    }
    assert (
        result["threshold"]
        == validate(document_from(result), need=Need.DRAFT)["threshold"]
        == threshold
    )


def test_the_baselines_value_applies_to_every_condition(scores):
    path = scores(edited=([8.5, 1], [20, 30]), base=([9, 9], range(10)))
    assert "name a baseline or a calibration" in refusal(path, **at(0.1))
    edited, _ = run(path, **at(0.1, baseline="base"))["conditions"]
    assert edited["counts"] == {"tp": 1, "fn": 1, "fp": 2, "tn": 0}


def test_a_calibration_set_is_left_out_but_is_evidence(scores):
    paths = scores(test=([9, 7], [8.5, 0])), scores("c.csv", held=([], range(10)))
    series = [LONG | {"file": path.name} for path in paths]
    result = run(*paths, **at(0.1, calibration="held", series=series))
    [condition] = result["conditions"]
    assert condition["counts"] == {"tp": 1, "fn": 1, "fp": 1, "tn": 1}
    assert [each["name"] for each in condition["evidence"]] == ["r.csv", "c.csv"]
    assert (result["threshold"]["value"], result["threshold"]["chosen_on"]) == (8, "separate_data")


def test_controls_that_are_counted_are_no_calibration(scores):
    path = scores(a=([9], range(10)), copy=([], range(10)))
    some = SERIES | {"condition": "some", "where": {"id": [1, 2], "condition": ["a"]}}
    for changes in (
        {"calibration": "a", "baseline": "a"},
        {"calibration": "copy"},
        {"calibration": "some", "series": [LONG | {"where": {"condition": ["a"]}}, some]},
    ):
        assert "are also counted" in refusal(path, **at(0.5, **changes))


def test_a_rate_that_cannot_be_set_is_refused(scores):
    assert "at least 334 controls" in refusal(scores(a=([9], range(333))), **at(0.003))
    assert "infinite" in refusal(scores(a=([9], ["inf", "inf"])), **at(0.5))


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        ({"false_positive_rate": 0}, "/false_positive_rate"),
        ({"false_positive_rate": 1}, "/false_positive_rate"),
        ({"value": 4}, "/false_positive_rate"),
        ({"operator": ">="}, "/operator"),
        ({"operator": "verdict"}, "/false_positive_rate"),
        ({"false_positive_rate": None, "value": 4, "calibration": "a"}, "/false_positive_rate"),
        ({"verdicts": {"yes": ["y"]}}, "/verdicts"),
        ({"encoding": "klingon"}, "/encoding"),
        ({"encoding": "base64"}, "/encoding"),
    ],
)
def test_a_faulty_rule_is_refused_at_its_field(change, pointer):
    with pytest.raises(Invalid) as raised:
        parse_mapping({"operator": ">"} | at(0.01) | change)
    assert [problem.pointer for problem in raised.value.problems] == [pointer]
