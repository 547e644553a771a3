"""The forms for a claim and a plan, and the ways into and out of them."""

import re

import pytest

from tests.newsroom import document
from tests.web.drafting.documents import revisions, saved
from tests.web.drafting.tab import Tab
from tests.web.reading import at, words

ASSURANCE = {
    "/title": "Acme on its watermark",
    "/claimed_by": "Acme",
    "/claims/0/quote": "99.9% effective",
    "/claims/0/figure": "99.9%",
}


@pytest.fixture
def new(newsroom):
    return lambda basis: Tab(f"/desk/evaluations/new?basis={basis}", newsroom.reporter)


def test_four_answers_and_a_tick_make_a_claim_that_can_be_submitted(new):
    tab = new("claimed").fill(ASSURANCE | {"rest_is_undisclosed": "yes"}).press("add:/claims")
    tab.press("check")
    assert "Submit for review" in tab.words
    assert "Compare the rates" not in tab.words
    stored = saved(tab)
    assert stored["detector"]["version"] == stored["claimed_on"] == "undisclosed"
    assert stored["claims"] == [
        {"key": "c1", "quote": "99.9% effective", "figure": "99.9%"}
        | {"kind": "undisclosed", "metric": "undisclosed"}
    ]


def test_without_the_tick_a_blank_is_not_called_undisclosed(new):
    assert "undisclosed" not in str(saved(new("claimed").fill(ASSURANCE).press("save")))


def test_the_next_cell_of_a_table_keeps_what_cells_share_but_not_the_figure(new):
    shared = {"/claims/0/metric": "detection_rate", "/claims/0/of": "500"}
    tab = new("claimed").fill(ASSURANCE | shared).press("copy:/claims/0")
    assert tab.focus == "f-claims-1-quote"
    copied = [tab[f"/claims/1/{name}"] for name in ("metric", "of", "figure", "quote")]
    assert copied == ["detection_rate", "500", "", ""]
    tab.press("remove:/claims/0").press("restore")
    assert tab["/claims/0/figure"] == "99.9%"


def test_a_bad_figure_is_explained_beside_its_field_and_nothing_is_lost(new):
    tab = new("claimed").fill(ASSURANCE | {"/claims/0/figure": "1e-999999"}).press("save")
    assert tab.status == 422
    assert "as it is printed" in tab.said_beside("/claims/0/figure")
    assert (tab["/claims/0/figure"], tab["/claimed_by"]) == ("1e-999999", "Acme")


@pytest.mark.parametrize(("name", "items"), [("claim", "claims"), ("plan", "planned_conditions")])
def test_saving_the_largest_untouched_changes_nothing(newsroom, edit, name, items):
    data = document(name, counted_by="Our desk", sources=["synthid-toolkit"])
    data["supersedes"] = newsroom.publish(document(name)).pk
    data |= {"prevalence": 0.01, "independent_trials": True} if name == "plan" else {}
    fullest = data[items][2] | ({"of": 50, "bound": "about"} if name == "claim" else {})
    data[items] += [fullest | {"key": f"c{n}"} for n in range(len(data[items]), 200)]
    draft = newsroom.draft(data)
    assert "Nothing had changed" in edit(draft).press("save").words
    assert revisions(draft) == 1


def test_two_people_editing_statements_lose_nothing(newsroom, edit):
    draft = newsroom.draft(document("claim"))
    mine, theirs = edit(draft), edit(draft, newsroom.editor)
    theirs.fill({"/claims/1/of": "500", "/claims/2/figure": "0.07"}).press("save")
    mine.fill({"/claims/2/figure": "0.08"}).press("save")
    assert mine.status == 409
    assert "changed this to “0.07”" in mine.said_beside("/claims/2/figure")
    claims = saved(mine.press("save"))["claims"]
    assert (claims[1]["of"], claims[2]["figure"]) == (500, "0.08")


def test_a_percentage_in_a_count_offers_a_claim_and_keeps_the_typing(blank):
    assert "Log this as a claim" not in blank.words
    typing = {
        "/title": "A paper",
        "/generator/model": "OPT-1.3B",
        "/conditions/0/name": "Unedited",
        "/conditions/0/kind": "none",
        "/conditions/0/operation": "Beam search",
        "/conditions/0/counts/tp": "98.4%",
        "/conditions/0/counts/fp": "0.0%",
        "/conditions/0/counts/tn": "500",
    }
    stored = saved(blank.fill(typing).press("save").press("as_claim").press("save"))
    assert (stored["input_basis"], stored["title"]) == ("claimed", "A paper")
    assert stored["generator"] == {"model": "OPT-1.3B"}
    assert [(each["quote"], each["metric"], each["figure"]) for each in stored["claims"]] == [
        ("Unedited", "detection_rate", "98.4%"),
        ("Unedited", "false_positive_rate", "0.0%"),
    ]
    [rest] = stored["limits"]
    assert "Beam search" in rest
    assert "Not watermarked, and not flagged: 500" in rest


def test_a_plans_form_shows_the_limit_for_its_sizes_and_offers_no_hidden_threshold(new):
    tab = new("planned").fill({"/planned_conditions/0/controls": "120"})
    tab.press("limit:/planned_conditions/0")
    assert "none of 120 controls is flagged, the 95% limit" in tab.words
    assert "is 3.10%" in tab.words
    offered = [each["value"] for each in tab.inputs if each["name"] == "/threshold/chosen_on"]
    assert offered == ["fixed_in_advance", "separate_data"]


def test_a_plans_hints_do_not_speak_of_a_test_that_was_run(new):
    hints = re.findall(r'-hint">(.*?)</div>', new("planned").response.text)
    assert len(hints) > 20
    assert [hint for hint in hints if re.search(r"\b(was|did)\b", hint)] == []


def test_one_action_starts_a_claims_counted_record_without_any_figure(newsroom, reporter):
    claim = newsroom.publish(document("claim"))
    questions = words(reporter.get(at("evaluation", claim)), "questions")
    assert "Which detector scored the texts? Please give: detector version." in questions
    draft = reporter.post(at("start_counted", claim), follow=True).context["evaluation"]
    assert reporter.post(at("start_counted", claim), follow=True).context["evaluation"] == draft
    stored = saved(draft)
    assert (stored["input_basis"], stored["supersedes"]) == ("user_reported", claim.pk)
    assert stored["generator"] == document("claim")["generator"]
    assert [each["kind"] for each in stored["conditions"]] == ["translation", "none"]
    assert not any("counts" in each for each in stored["conditions"])


def test_the_desk_lists_overdue_plans(newsroom, reporter):
    newsroom.overdue_plan(title="Late")
    newsroom.publish(document("plan", title="In time", due_on="2999"))
    listed = words(reporter.get("/desk"), "overdue")
    assert "Late Due: June 2020" in listed
    assert "In time" not in listed


@pytest.mark.parametrize(
    ("query", "status", "answer"),
    [
        ("figure=98%25&total=500", 200, "Any count from 488 to 492 out of 500 would round to 98%."),
        ("figure=99.9%25&total=200", 200, "No whole count out of 200 rounds to 99.9%. Averaging"),
        ("rate=1%25", 200, "It takes 381 controls"),
        ("rate=0.001", 200, "3,838 controls, with none flagged, for the 95% Wilson limit to fall"),
        ("figure=98.4&total=500", 422, "A percentage needs its % sign."),
        ("figure=98%25&total=0", 422, "from 1 to"),
        *((f"rate={rate}", 422, "Give a rate from") for rate in ("0", "1", "1e-999")),
    ],
)
def test_the_calculator_answers_questions_about_a_figure(db, client, query, status, answer):
    page = client.get(f"/calculator/figures?{query}")
    assert page.status_code == status
    assert answer in words(page)
