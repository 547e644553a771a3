import hashlib

import pytest

from tests.tally.files import RESULTS, cases, check_case, refusal, run

CASES = cases(RESULTS)
REFUSED = [case for case in CASES if "refused_because" in case.values[0]]
WORDING = {
    "The condition 'edited' has no controls.": "The condition 'edited' has no controls.",
    "Ids repeat within a condition and cohort.": "The same id is in row 2 of composite_id.csv",
    "The label 0 is neither positive nor control.": "column 'wm': '0' is listed as neither",
}


@pytest.mark.parametrize("case", [case for case in CASES if case not in REFUSED])
def test_each_case_gives_its_expected_conditions(case):
    check_case(RESULTS, case)


@pytest.mark.parametrize("case", REFUSED)
def test_each_faulty_case_is_refused_for_its_own_reason(case):
    detail = refusal(*(RESULTS / name for name in case["files"]), **case["mapping"])
    assert WORDING[case["refused_because"]] in detail


def test_the_evidence_is_the_files_name_digest_and_rows():
    path = RESULTS / "kgw_long.csv"
    result = run(path, **CASES[0].values[0]["mapping"])
    assert result["conditions"][0]["evidence"] == [
        {
            "name": "kgw_long.csv",
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "rows": len(path.read_text().splitlines()) - 1,
        }
    ]
