import pytest

from tests.tally.files import SYNTHID, cases, check_case


@pytest.mark.parametrize("case", cases(SYNTHID))
def test_published_synthid_scores_give_their_authors_own_rates(case):
    check_case(SYNTHID, case)
