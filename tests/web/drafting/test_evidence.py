"""Editing a tallied count or the threshold by hand drops the evidence, by form and by API."""

import pytest

from tests.api.clients import Api
from tests.domain.documents import edited
from tests.web.drafting.documents import EVIDENCE, saved, with_conditions

UNRESOLVED = "/conditions/7/unresolved"


@pytest.fixture
def draft(newsroom):
    return newsroom.draft(with_conditions(8))


def uncited(document):
    return [n for n, each in enumerate(document["conditions"]) if "evidence" not in each]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"/conditions/1/counts/tn": 121}, [1]),
        ({"/conditions/1/counts/tn": None}, [1]),
        ({"/conditions/1/paired/detected_both": 88}, [1]),
        ({"/conditions/1/token_lengths/max": 145}, [1]),
        ({"/conditions/5/not_run/controls": 64}, [5]),
        ({"/conditions/5/not_run": None, "/conditions/5/paired": None}, [5]),
        ({f"{UNRESOLVED}/1/count": 4}, [7]),
        ({"/conditions/7/length_bands/0/tp": 8}, [7]),
        ({"/threshold/value": 4}, list(range(8))),
        ({"/threshold/operator": ">="}, list(range(8))),
        ({"/threshold": None}, list(range(8))),
        ({"/title": "Other", "/threshold/statistic": "z", "/conditions/1/name": "Other"}, []),
        ({"/conditions/1/paired/same_examples": None, "/conditions/2/paired": None}, []),
        ({f"{UNRESOLVED}/0/reason": "Other", "/conditions/7/control_kinds/0/name": "Other"}, []),
        ({"/conditions/1/counts/tn": 121, "/conditions/1/evidence": EVIDENCE * 2}, []),
    ],
)
def test_evidence_goes_only_from_conditions_whose_numbers_were_edited(
    newsroom, draft, changes, expected
):
    newsroom.save(draft, edited(changes, saved(draft)))
    assert uncited(saved(draft)) == expected


def test_stating_a_threshold_that_was_absent_keeps_the_evidence(newsroom):
    data = with_conditions(8)
    draft = newsroom.draft({"conditions": data["conditions"]})
    assert uncited(newsroom.save(draft, data).head.document) == []


def test_the_form_says_when_it_has_dropped_evidence(draft, edit):
    tab = edit(draft)
    assert "Tallied from scores.csv" in tab.words
    tab.fill({"/conditions/1/counts/tn": "121"}).press("save")
    assert "One condition no longer cites result files" in tab.words
    assert uncited(saved(draft)) == [1]


def test_the_api_answers_without_the_evidence_that_it_dropped(newsroom, draft):
    api, address = Api(newsroom.token(newsroom.reporter)), f"evaluations/{draft.pk}"
    current = api.get(address)
    data = edited({"/conditions/1/counts/tn": 121}, current.json()["document"])
    assert uncited(api.put(address, data, if_match=current["ETag"]).json()["document"]) == [1]
