"""The validator accepts exactly the pairings that real examples could give."""

from collections import Counter
from itertools import combinations_with_replacement, product
from random import Random

import pytest

from tests.domain.documents import problems

# What one watermarked example gave before and after. "absent" was never in the baseline.
SCORED = ("detected", "missed")
FATES = [
    *product((*SCORED, "unresolved"), (*SCORED, "unresolved", "not run")),
    *product(["absent"], (*SCORED, "unresolved")),
]
AFTER = "/conditions/1"


def numbers(examples):
    """What an honest evaluator would report about these examples."""
    before, after = (Counter(example[side] for example in examples) for side in (0, 1))
    paired = [(one, other) for one, other in examples if one in SCORED and other in SCORED]
    return (
        *(before[outcome] for outcome in (*SCORED, "unresolved")),
        *(after[outcome] for outcome in (*SCORED, "unresolved", "not run")),
        len(paired),
        sum(one == "detected" for one, _ in paired),
        sum(other == "detected" for _, other in paired),
        paired.count(("detected", "detected")),
        examples.count(("detected", "unresolved")),
    )


def document(reported):
    def condition(key, tp, fn, unresolved, controls):
        return {
            "key": key,
            "counts": {"tp": tp, "fn": fn, "fp": 1, "tn": controls},
            "unresolved": [{"cohort": "positive", "count": unresolved}],
        }

    names = ("size", "detected_before", "detected_after", "detected_both", "now_unresolved")
    after = condition("after", *reported[3:6], controls=7) | {
        "not_run": {"positives": reported[6], "controls": 0},
        "paired": {"same_examples": True, "baseline": "before"}
        | dict(zip(names, reported[7:], strict=True)),
    }
    before = condition("before", *reported[:3], controls=99)
    return {"input_basis": "illustrative", "conditions": [before, after]}


def test_exactly_the_possible_pairings_are_accepted():
    most = 5
    sets = (each for n in range(most + 1) for each in combinations_with_replacement(FATES, n))
    possible = {reported for each in sets if (reported := numbers(each))[7]}
    # Every example is in the baseline or is in the condition unpaired, so none of these needs more.
    small = sorted(each for each in possible if sum(each[:6]) - each[7] < most)
    random, verdicts = Random(1), Counter()
    for _ in range(4000):
        reported = list(random.choice(small))
        for place in random.sample(range(len(reported)), random.randrange(4)):
            reported[place] = max(reported[place] + random.choice((-1, 1)), 0)
        if sum(reported[:6]) - reported[7] <= most:
            accepted = not problems(document(reported))
            assert accepted == (tuple(reported) in possible), reported
            verdicts[accepted] += 1
    assert min(verdicts[True], verdicts[False]) > 1000


@pytest.mark.parametrize("seed", range(20))
def test_any_large_set_of_examples_is_accepted(seed):
    random = Random(seed)
    fates = random.sample(FATES, 5)
    examples = [("missed", "detected"), *random.choices(fates, k=1000)]
    assert not problems(document(numbers(examples)))


def test_those_missed_before_cannot_outnumber_the_baselines_misses():
    data = document((104, 16, 0, 50, 170, 0, 0, None, 104, None, None, None))
    assert problems(data) == {(f"{AFTER}/paired/detected_before", "impossible_pairing")}


def test_the_baselines_misses_cannot_vanish():
    data = document((104, 16, 0, 50, 54, 0, 0, None, 104, None, None, None))
    assert problems(data) == {(f"{AFTER}/not_run/positives", "impossible_pairing")}


def test_what_the_baseline_itself_left_out_may_be_counted_as_not_run_again():
    data = document((5, 5, 0, 4, 6, 0, 90, None, 5, None, None, None))
    assert problems(data) == {(f"{AFTER}/not_run/positives", "impossible_pairing")}
    data["conditions"][0]["not_run"] = {"positives": 90, "controls": 0}
    assert not problems(data)


def test_two_conditions_cannot_each_come_before_the_other():
    data = document((5, 5, 0, 5, 5, 0, 0, None, 5, None, None, None))
    data["conditions"][0]["paired"] = data["conditions"][1]["paired"] | {"baseline": "after"}
    assert problems(data) == {(f"/conditions/{n}/paired/baseline", "invalid") for n in (0, 1)}
