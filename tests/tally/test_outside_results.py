import pytest

from tests.outside import needs
from tests.tally.files import SYNTHID, cases, check_case


@needs(SYNTHID)
@pytest.mark.parametrize("case", cases(SYNTHID) if SYNTHID.is_dir() else [None])
def test_published_synthid_scores_give_their_authors_own_rates(case):
    check_case(SYNTHID, case)
