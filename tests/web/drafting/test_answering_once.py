"""Answers for all conditions, what is offered from other evaluations, and what is folded."""

import pytest

from tests.newsroom import document
from tests.web.drafting.documents import EVIDENCE, saved, tallied
from tests.web.drafting.tab import Tab

SOFTWARE, BASELINE = "/every/conditions/software", "/every/conditions/paired/baseline"
COUNTS = {"tp": 50, "fn": 50, "fp": 0, "tn": 100}


@pytest.fixture
def draft(newsroom):
    conditions = [
        {"key": "a", "kind": "none", "counts": COUNTS | {"tp": 90, "fn": 10}},
        {"key": "b", "counts": COUNTS},
        {"key": "c", "counts": COUNTS, "software": "Its own"},
        {"key": "d", "counts": COUNTS | {"fn": 47}},
    ]
    conditions[3]["unresolved"] = [{"cohort": "positive", "count": 3}]
    return newsroom.draft({"conditions": conditions})


def each(tab, name):
    return [condition.get(name) for condition in saved(tab)["conditions"]]


def options(tab, list_id):
    [found] = [element for element in tab.elements if element["id"] == list_id]
    return [option["value"] for option in found.children]


def test_the_first_question_leads_to_a_form_that_does_not_ask_it_again(newsroom):
    tab = Tab("/desk/evaluations/new", newsroom.reporter)
    links = {element.all_text(): element["href"] for element in tab.elements if element.tag == "a"}
    assert links["Result files"] == "/desk/tallies"
    for words, basis in [
        ("Counts from a test", "user_reported"),
        ("Only a claim", "claimed"),
        ("A test still to run", "planned"),
    ]:
        tab.open(f"/desk/evaluations/new{links[words]}")
        assert tab["/input_basis"] == basis


def test_one_answer_fills_the_blanks_that_need_it_and_replaces_nothing(draft, edit):
    tab = edit(draft)
    assert tab.words.count("All conditions: software used") == 1
    tab.fill({SOFTWARE: "A script"}).press("add:/conditions").press("save")
    assert each(tab, "software") == [None, "A script", "Its own", "A script", "A script"]
    assert tab[SOFTWARE] is None


def test_a_wrong_answer_for_all_is_reported_once_where_it_was_typed(draft, edit):
    tab = edit(draft).fill({SOFTWARE: "hashing_key=15485863"}).press("save")
    [(target, label, _)] = tab.response.context["form"].error_summary
    assert (target, label) == (tab.element(SOFTWARE)["id"], "All conditions: software used")
    assert tab.is_in_sight(SOFTWARE)
    assert tab.response.text.count("15485863") == 1


def test_one_baseline_pairs_the_others_with_only_the_counts_that_are_certain(draft, edit):
    tab = edit(draft).fill({BASELINE: "a", "/every/conditions/paired/same_examples": "yes"})
    paired = {"baseline": "a", "same_examples": True}
    certain = paired | {"detected_before": 90}
    assert each(tab.press("save"), "paired") == [None, certain, certain, paired]


def test_marking_the_rest_undisclosed_keeps_the_answers_for_all(draft, edit):
    tab = edit(draft).fill({SOFTWARE: "A script"}).press("undisclosed:rest").press("save")
    assert each(tab, "software") == [None, "A script", "Its own", "A script"]
    assert each(tab, "unresolved")[3][0]["reason"] == "undisclosed"
    assert set(saved(tab)["detector"].values()) == {"undisclosed"}


def test_one_address_is_asked_for_only_where_there_is_one_file(newsroom, edit):
    address, data = "/every/conditions/evidence/url", tallied()
    tab = edit(newsroom.draft(data)).fill({address: "https://example.org/a.csv"}).press("save")
    assert each(tab, "evidence") == [[EVIDENCE[0] | {"url": "https://example.org/a.csv"}]] * 7
    data["conditions"][0]["evidence"] = [EVIDENCE[0] | {"sha256": "cd" * 32}]
    assert edit(newsroom.draft(data))[address] is None


def test_names_in_use_are_offered_once_in_their_published_spelling(newsroom):
    newsroom.publish(document("kgw"))
    for scheme in ("kgw GREEN list", "SynthID", "undisclosed"):
        newsroom.draft({"generator": {"scheme": scheme}})
    tab = Tab("/desk/evaluations/new?form=1", newsroom.reporter)
    offered = {
        name: options(tab, tab.element(name)["list"])
        for name in ("/generator/scheme", "/detector/implementation", "/population/language")
    }
    assert list(offered.values()) == [
        ["KGW green list", "SynthID"],
        ["transformers WatermarkDetector"],
        ["English"],
    ]
    assert "SynthID" not in Tab("/calculator").response.text


def test_earlier_context_fills_blanks_but_not_under_another_threshold(newsroom, edit):
    data = document("kgw", {"/detector/version": "undisclosed"})
    earlier = newsroom.publish(data)
    tab = edit(newsroom.draft({"threshold": {"operator": ">", "value": 4}}))
    tab.fill({"context_from": earlier.pk}).press("borrow")
    assert "your answers differ: threshold" in tab.words
    del data["detector"]["version"]
    copied = ("tested_by", "relationship", "generator", "detector", "population", "ground_truth")
    assert saved(tab.press("save")) == {name: data[name] for name in copied} | {
        "threshold": {"operator": ">", "value": 4},
        "independent_trials": False,
    }


def test_a_scenarios_invented_context_is_not_offered(newsroom, edit):
    real = newsroom.publish(document("kgw"))
    newsroom.publish(document("illustrative"))
    assert options(edit(newsroom.draft({"title": "New"})), "context-from") == ["", real.pk]


def test_what_is_complete_is_folded_and_what_remains_is_in_sight(newsroom, edit):
    gaps = ("/detector/version", "/conditions/4/operation", "/conditions/5/not_run/reason")
    tab = edit(newsroom.draft(document("kgw", dict.fromkeys(gaps))))
    assert all(map(tab.is_in_sight, gaps))
    assert not any(map(tab.is_in_sight, ("/title", "/generator/model", "/conditions/3/kind")))
    assert tab.words.count("1 to answer") == 3
