"""Files as common tools write them give the right counts, or are refused for their true cause."""

import pytest

from records.domain.problems import Invalid
from tests.tally.files import SHAPES, cases, run

CAUSES = {
    "a row of averages": "looks like a summary",
    "a line that is not an example": "a line of settings",
    "a control character in a string": "control character",
    "the header comes again": "header comes again",
    "objects spread over several lines": "several lines",
    "a line break outside quotes": "line break",
    "two rows of column names": "two rows of column names",
    "a score that is a percentage": "is a percentage",
}


@pytest.mark.parametrize("case", cases(SHAPES))
def test_each_shape_is_counted_or_refused_for_its_cause(case):
    paths = (SHAPES / name for name in case["files"])
    try:
        [condition] = run(*paths, **{"value": None} | case["mapping"])["conditions"]
    except Invalid as error:
        refusal = str(error)
    else:
        [expected] = case["expect"]
        assert condition["counts"] == expected["counts"]
        unresolved = sum(each["count"] for each in condition["unresolved"])
        assert unresolved == sum(expected["unresolved_totals"].values())
        return
    assert case.get("or_refused_for") in CAUSES, refusal
    assert CAUSES[case["or_refused_for"]] in refusal
