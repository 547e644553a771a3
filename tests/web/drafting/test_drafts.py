import pytest

from records.models import Evaluation
from tests.newsroom import document
from tests.web.drafting.documents import FN, TP, revisions, saved, tallied, with_conditions
from tests.web.drafting.tab import Tab


def keys(evaluation):
    return [condition["key"] for condition in saved(evaluation)["conditions"]]


def test_a_new_form_has_nothing_chosen_or_filled_in(blank):
    answers = {name: value for name, value in blank.sent() if name.startswith("/") and value}
    assert answers == {"/conditions/0/key": "c1"}


def test_a_draft_saves_while_incomplete_and_lists_what_is_missing(blank):
    blank.fill({"/title": "Half done", TP: " 1,000 "}).press("save")
    assert saved(blank) == {
        "title": "Half done",
        "independent_trials": False,
        "conditions": [{"key": "c1", "counts": {"tp": 1000}}],
    }
    links = {each["href"]: each.all_text() for each in blank.elements if each.tag == "a"}
    assert links["#f-conditions-0-counts-fn"] == "Condition 1: watermarked, but missed"
    assert "#f-conditions-0-counts-tp" not in links


def test_save_and_check_ends_on_the_computed_rates(newsroom, edit):
    draft = newsroom.draft()
    tab = edit(draft).fill({TP: "61", FN: "39"}).press("check")
    assert tab.address.endswith(f"{draft.pk}/check")
    assert "61%" in tab.words


def test_every_problem_is_beside_its_field_in_an_open_fold_and_nothing_is_lost(newsroom, edit):
    draft = newsroom.draft(document("kgw"))
    wrong = {
        "/tested_on": "02/11/2026",
        "/conditions/3/counts/fp": "2%",
        "/conditions/5/length_bands/0/min": "some",
    }
    tab = edit(draft).fill(wrong | {"/summary": "Two\nlines"})
    before = [pair for pair in tab.sent() if pair[0].startswith("/")]
    tab.press("save")
    assert tab.status == 422
    assert [pair for pair in tab.sent() if pair[0].startswith("/")] == before
    assert "ask for the counts" in tab.said_beside("/conditions/3/counts/fp")
    assert all(map(tab.is_in_sight, wrong))
    assert not tab.is_in_sight("/conditions/4/kind")
    summary = tab.response.context["form"].error_summary
    assert [target for target, _, _ in summary] == [tab.element(name)["id"] for name in wrong]
    assert revisions(draft) == 1


def test_a_problem_in_a_row_after_a_blank_one_is_beside_that_row(blank):
    blank.press("add:/conditions/0/unresolved")
    blank.fill({"/conditions/0/unresolved/1/count": "few"}).press("save")
    assert "whole number" in blank.said_beside("/conditions/0/unresolved/1/count")


@pytest.mark.parametrize("address", ["/desk/evaluations/new?form=1", "/calculator"])
def test_enter_presses_a_button_that_removes_nothing(newsroom, address):
    tab = Tab(address, newsroom.reporter)
    first = next(e for e in tab.elements if e.tag == "button" and tab.form in e.ancestors())
    assert first["value"] in ("save", "calculate")


def test_sending_a_form_twice_saves_once(newsroom, blank):
    kind = "application/x-www-form-urlencoded"
    for title in ("First", "Second"):
        address = blank.address
        blank.fill({"/title": title}).press("save")
        assert blank.client.post(address, blank.body, kind).url == blank.address
    assert Evaluation.objects.get().head.number == 2


def test_conditions_are_added_copied_and_removed_without_saving(newsroom, edit):
    draft = newsroom.draft(tallied())
    tab = edit(draft).press("add:/conditions")
    assert tab.focus == "f-conditions-7-name"
    assert tab.is_in_sight("/conditions/7/name")
    tab.fill({"/conditions/7/name": "New"}).press("copy:/conditions/2").press(
        "remove:/conditions/1"
    )
    assert revisions(draft) == 1
    tab.press("save")
    assert keys(draft)[:2] + keys(draft)[-2:] == ["baseline", "shorten", "c1", "c2"]
    assert saved(draft)["conditions"][-1] == {
        "key": "c2",
        "name": "Shortened to an alert (copy)",
        "kind": "shortening",
        "operation": "The first sentence or first 25 words, whichever is shorter",
        "software": "A short Python 3.11 script",
        "texts": "excerpts",
        "controls_transformed": True,
        "paired": {"baseline": "baseline"},
    }


@pytest.mark.parametrize("count", [7, 30])
def test_a_condition_moves_with_its_counts_pairing_and_evidence(newsroom, edit, count):
    draft = newsroom.draft(with_conditions(count))
    first, second, third, *rest = saved(draft)["conditions"]
    tab = edit(draft, query="?at=/conditions/2").press("up:/conditions/2")
    assert tab.focus == "f-conditions-1"
    tab.press("up:/conditions/1").press("down:/conditions/0").press("save")
    assert saved(draft)["conditions"] == [first, third, second, *rest]


def test_a_removed_condition_can_be_put_back(newsroom, edit):
    draft = newsroom.draft(tallied())
    edit(draft).press("remove:/conditions/2").press("restore").press("save")
    assert revisions(draft) == 1


def test_a_new_condition_never_takes_a_key_of_the_live_edition(newsroom, edit):
    data = document("kgw", {"/conditions/6/key": "c1"})
    record = newsroom.publish(data)
    tab = edit(record).press("remove:/conditions/6").press("save")
    tab.press("add:/conditions").press("save")
    assert keys(record)[-1] == "c2"


def test_removing_a_baseline_is_pointed_out_where_it_was_used(newsroom, edit):
    tab = edit(newsroom.draft(document("kgw"))).press("remove:/conditions/0").press("save")
    assert "Choose another condition" in tab.said_beside("/conditions/0/paired/baseline")


def test_blanks_can_be_marked_undisclosed_a_section_at_a_time(blank):
    blank.fill({"/generator/scheme": "SynthID", "/threshold/operator": "verdict"})
    for section in ("/generator", "/threshold", "/conditions/0"):
        blank.press(f"undisclosed:{section}")
    stored = saved(blank.press("save"))
    assert list(stored["generator"].values()).count("undisclosed") == 3
    assert stored["generator"]["scheme"] == "SynthID"
    assert "value" not in stored["threshold"]
    assert "detector" not in stored
    assert set(stored["conditions"][0]) == {
        *("key", "kind", "operation", "software", "texts", "controls_transformed")
    }


def test_pairing_is_filled_in_from_the_baseline(newsroom, edit):
    data = document("kgw", {f"/conditions/{n}/paired": {"baseline": "baseline"} for n in (1, 2, 5)})
    tab = edit(newsroom.draft(data)).press("pair:/conditions/1")
    assert tab["/conditions/1/paired/detected_before"] == "104"
    assert tab["/conditions/1/paired/now_unresolved"] == "0"
    assert tab["/conditions/1/paired/same_examples"] is None

    # Three positives here are unresolved, and only the evaluator knows how they scored before.
    tab.press("pair:/conditions/2")
    assert tab.focus == "f-conditions-2-paired-now_unresolved"
    assert tab["/conditions/2/paired/detected_before"] == ""
    tab.fill({"/conditions/2/paired/now_unresolved": "3"}).press("pair:/conditions/2")
    assert tab["/conditions/2/paired/detected_before"] == "101"

    # Only some of the baseline's examples were run here.
    assert tab.press("pair:/conditions/5")["/conditions/5/paired/detected_before"] == ""


def test_a_link_can_open_the_form_at_one_field(newsroom, edit):
    pointer = "/conditions/150/paired/size"
    tab = edit(newsroom.draft(with_conditions(200)), query=f"?at={pointer}")
    assert tab.focus == tab.element(pointer)["id"]
    assert tab.is_in_sight(pointer)


def test_the_largest_draft_is_edited_in_small_pages_and_requests(newsroom, edit):
    draft = newsroom.draft(with_conditions(200, operation="A long account. " * 125))
    tab = edit(draft).press("open:/conditions/150")
    tab.fill({"/conditions/150/name": "Renamed"}).press("open:/conditions/9")
    assert len(tab.response.content) < 600_000
    assert "200 conditions at most" in tab.press("add:/conditions").words
    tab.press("save")
    assert len(tab.body) < 100_000
    assert saved(draft)["conditions"][150]["name"] == "Renamed"
    assert saved(draft)["conditions"][150]["evidence"]


def test_problems_in_every_one_of_200_conditions_all_link_to_the_page(newsroom, edit):
    tab = edit(newsroom.draft(with_conditions(200))).press("open:/conditions/0")
    tab.fill({TP: "103"}).press("save")
    ids = {each["id"] for each in tab.elements}
    *links, rest = tab.response.context["form"].error_summary
    assert {target for target, _, _ in links} <= ids
    assert rest[2] == "And 139 more."


@pytest.mark.parametrize(
    "body",
    [
        {"/conditions/x/name": "a", "/conditions/0": "a", "//title": "a", "title": "a"},
        {"/conditions/0/counts/1/tp": "1", "/limits": "a", "/limits/0/1": "a", "/0/title": "a"},
        {"/conditions/7/counts/tp": "1", "/conditions/٣/name": "a", "/sources/0": "a"},
        {"/conditions/200/name": "a"},
        {f"/conditions/{'9' * 5000}/name": "a"},
        {"/title": "a\0b", "/sources": "a\0b", "/supersedes": "a\0b"},
        {"action": "remove:/conditions/9"},
        {"action": "up:/conditions/0", "/conditions/0/name": "a"},
        {"action": "down:/conditions/0", "/conditions/0/name": "a"},
        {"action": "add:/conditions/0/name", "/conditions/0/name": "a"},
        {"action": "pair:/conditions/0", "/conditions/0/key": "Not a key"},
        {"action": "undisclosed://generator", "/generator/model": "a"},
        {"action": "restore", "removed": "rubbish"},
        {"as_opened": "c1", "/conditions/0/key": "c1", "at": "\r\n/é"},
        {"opening": "rubbish"},
        {"action": "paste:/conditions/999/counts/tn", "pasted": "1\n2"},
        {"action": "paste", "pasted": "a\0b\t1\t2\t3\t4"},
        {"action": "paste", "/input_basis": "claimed"},
        {"action": "borrow", "context_from": "a\0b"},
        {"action": "undisclosed:rest", "/conditions/0/unresolved/3/count": "1"},
        {"/every/conditions/paired/baseline": "no such", "/conditions/0/name": "a"},
        {"/every/conditions/texts": "a", "/conditions/0/name": "a", "/input_basis": "planned"},
    ],
)
@pytest.mark.parametrize("address", ["/desk/evaluations/new", "/calculator"])
def test_a_request_that_no_form_would_send_is_not_a_server_error(newsroom, client, address, body):
    client.force_login(newsroom.reporter.user)
    assert client.post(address, body, follow=True).status_code in (200, 400, 422)


def test_a_suspected_secret_stays_in_its_input_and_is_repeated_nowhere(blank):
    blank.fill({"/conditions/0/name": "hashing_key=15485863", TP: "x"}).press("save")
    assert blank["/conditions/0/name"] == "hashing_key=15485863"
    assert blank.response.text.count("15485863") == 1
