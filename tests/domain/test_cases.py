import pytest

from records.domain.documents.validation import Need, validate
from records.domain.exports.export import calculate
from records.domain.ledger.digests import canonical
from tests.domain.documents import PUBLISHER, as_typed, at, cases, edited, problems


def close_to(expected):
    if isinstance(expected, dict):
        return {name: close_to(item) for name, item in expected.items()}
    if isinstance(expected, list):
        return [close_to(item) for item in expected]
    return pytest.approx(expected, abs=1e-9) if isinstance(expected, float) else expected


@pytest.mark.parametrize("case", cases("calculations"))
def test_results_agree_with_the_worked_cases(case):
    export = calculate(case["document"], publisher=PUBLISHER)
    assert export["results"] == close_to(case["results"])
    assert {caution["code"] for caution in export["cautions"]} >= set(case["cautions_include"])


@pytest.mark.parametrize("case", cases("refusals"))
def test_bad_input_is_refused_alike_as_json_and_as_typed(case):
    document = edited(case["set"])
    assert (case["pointer"], case["code"]) in problems(document)
    assert problems(as_typed(document)) == problems(document)


@pytest.mark.parametrize("case", cases("accepted"))
def test_untidy_input_is_stored_in_normal_form(case):
    document = validate(edited(case["set"]), need=Need.PUBLISH)
    assert {pointer: at(document, pointer) for pointer in case["stored_as"]} == case["stored_as"]
    assert canonical(validate(as_typed(document), need=Need.PUBLISH)) == canonical(document)
