"""Whatever happens while a form is open, what was typed is not lost. Nor is anyone else's work."""

import pytest

from records.models import Evaluation
from records.services import notices, redaction
from tests.newsroom import document
from tests.web.drafting.documents import revisions, saved, tallied, with_conditions


@pytest.fixture
def draft(newsroom):
    return newsroom.draft(document("kgw"))


@pytest.fixture
def mine(edit, draft):
    return edit(draft)


@pytest.fixture
def theirs(edit, draft, newsroom):
    return edit(draft, newsroom.editor)


def names(draft):
    return [condition["name"] for condition in saved(draft)["conditions"]]


def test_the_second_person_sees_the_first_change_and_both_are_kept(draft, mine, theirs):
    theirs.fill({"/detector/version": "6.0", "/independent_trials": "yes", "/summary": ""})
    theirs.press("save")
    mine.fill({"/detector/tokenizer": "Mine"}).press("save")
    assert (mine.status, revisions(draft)) == (409, 2)
    assert "The editor saved the changes below" in mine.words
    assert "Detector version 5.27.1 6.0" in mine.words
    mine.press("save")
    expected = {"/detector/version": "6.0", "/detector/tokenizer": "Mine"}
    expected = document("kgw", expected, independent_trials=True)
    del expected["summary"]
    assert saved(draft) == expected


def test_where_both_changed_a_field_the_other_value_is_shown_beside_it(draft, mine, theirs):
    pointer = "/conditions/4/counts/tn"
    theirs.fill({pointer: "121"}).press("save")
    mine.fill({pointer: "122"}).press("save")
    assert mine[pointer] == "122"
    assert "changed this to “121”" in mine.said_beside(pointer)
    assert mine.is_in_sight(pointer)


def test_conditions_are_matched_by_key_when_one_was_removed(draft, mine, theirs):
    theirs.press("remove:/conditions/1").press("save")
    mine.fill({"/conditions/3/name": "Mine"}).press("save").press("save")
    assert names(draft)[:3] == ["Unedited", "Shortened to an alert", "Mine"]


@pytest.mark.parametrize("remover", [0, 1])
def test_a_condition_that_one_removed_and_the_other_changed_is_kept(draft, mine, theirs, remover):
    (mine, theirs)[remover].press("remove:/conditions/6")
    (theirs, mine)[remover].fill({"/conditions/6/name": "Changed"})
    theirs.press("save")
    assert "It has been kept" in mine.press("save").said_beside("/conditions/6")
    assert names(mine.press("save"))[6] == "Changed"


@pytest.mark.parametrize("mover", [0, 1])
def test_one_persons_new_order_holds_with_the_others_change(draft, mine, theirs, mover):
    (mine, theirs)[mover].press("up:/conditions/2")
    (theirs, mine)[mover].fill({"/conditions/1/name": "Changed"})
    theirs.press("save")
    mine.press("save").press("save")
    assert names(draft)[:3] == ["Unedited", "Shortened to an alert", "Changed"]


def test_conditions_and_limits_that_each_added_are_all_kept(draft, mine, theirs):
    for tab, name in ((theirs, "Theirs"), (mine, "Mine")):
        tab.press("add:/conditions").press("add:/conditions").press("add:/limits")
        tab.fill({"/conditions/7/name": name, "/conditions/8/name": f"{name}, after"})
        tab.fill({"/conditions/8/paired/baseline": "c1", "/limits/3": name})
    theirs.press("save")
    added = saved(mine.press("save").press("save"))["conditions"][7:]
    assert names(draft)[7:] == ["Theirs", "Theirs, after", "Mine", "Mine, after"]
    assert [each["paired"]["baseline"] for each in added[1::2]] == [c["key"] for c in added[::2]]
    assert saved(draft)["limits"][3:] == ["Theirs", "Mine"]


def test_a_third_save_during_the_conflict_is_not_overwritten_either(draft, mine, theirs):
    theirs.fill({"/tested_by": "Second"}).press("save")
    mine.fill({"/title": "Mine"}).press("save")
    theirs.fill({"/summary": "Third"}).press("save")
    assert mine.press("save").status == 409
    expected = document("kgw", title="Mine", tested_by="Second", summary="Third")
    assert saved(mine.press("save")) == expected


def test_conditions_that_are_off_the_page_are_merged_too(newsroom, edit):
    draft = newsroom.draft(with_conditions(30))
    tabs = {index: edit(draft).press(f"open:/conditions/{index}") for index in (10, 25)}
    for index, tab in tabs.items():
        tab.fill({f"/conditions/{index}/name": "Changed"}).press("save")
    tabs[25].press("save")
    assert [n for n, name in enumerate(names(draft)) if name == "Changed"] == [10, 25]


def test_input_that_is_not_yet_valid_survives_a_conflict(mine, theirs):
    theirs.fill({"/title": "Theirs"}).press("save")
    mine.fill({"/tested_on": "last week"}).press("save")
    assert (mine["/title"], mine["/tested_on"]) == ("Theirs", "last week")


def test_a_submission_meanwhile_is_pointed_out_before_it_is_undone(newsroom, draft, mine):
    newsroom.submit(draft)
    mine.fill({"/title": "Mine"}).press("save")
    assert "It is now in review" in mine.words
    assert (mine["/title"], revisions(draft)) == ("Mine", 1)


def test_an_open_form_does_not_bring_back_redacted_text(newsroom, edit):
    record = newsroom.publish(document(summary="Told to us by Marker", limits=["Marker says so"]))
    tab = edit(record)
    newsroom.act(redaction.redact_evaluation, record, text="Marker", reason="A private name")
    tab.fill({"/title": "Mine"}).press("save")
    assert "has redacted some text" in tab.words
    assert "Marker" not in tab.response.text
    stored = saved(tab.press("save"))
    assert (stored["title"], stored["summary"]) == ("Mine", "Told to us by [redacted]")
    assert stored["limits"] == ["[redacted] says so"]


def test_work_on_a_record_that_was_withdrawn_is_saved_as_a_new_draft(newsroom, edit):
    record = newsroom.publish(tallied())
    tab = edit(record).fill({"/title": "Mine", "/conditions/1/counts/tn": "119"})
    newsroom.act(notices.withdraw, record, reason="The wrong key was used.")
    assert "This evaluation was withdrawn" in tab.press("save").words
    tab.press("save")
    assert record.pk not in tab.address
    assert saved(tab)["title"] == "Mine"
    assert ["evidence" in each for each in saved(tab)["conditions"][:3]] == [True, False, True]


def test_input_outlives_an_expired_sign_in_and_the_new_token(newsroom, draft, mine, settings):
    mine.fill({"/summary": "Typed\nwith care"})
    del mine.client.cookies[settings.SESSION_COOKIE_NAME]
    assert "Your sign-in has expired" in mine.press("save").words
    mine.client.force_login(newsroom.reporter.user)
    mine.client.cookies[settings.CSRF_COOKIE_NAME] = "n" * 32
    mine.press("Continue").press("Send what I typed")
    assert saved(draft) == document("kgw", summary="Typed\nwith care")


def test_an_added_condition_gives_up_a_key_that_was_published_meanwhile(newsroom, draft, mine):
    mine.press("add:/conditions").fill({"/conditions/7/name": "Mine"})
    published = newsroom.save(draft, document("kgw", {"/conditions/6/key": "c1"}))
    newsroom.save(newsroom.approve(newsroom.submit(published)), document("kgw"))
    assert saved(mine.press("save").press("save"))["conditions"][7] == {"key": "c2", "name": "Mine"}


def two_rows():
    rows = [
        {"cohort": "positive", "reason": "too_short", "count": 1},
        {"cohort": "positive", "reason": "error", "count": 2},
    ]
    return {"conditions": [{"key": "c1", "unresolved": rows}], "limits": ["One", "Two"]}


@pytest.mark.parametrize("first", [0, 1])
def test_changes_to_different_rows_of_a_list_are_both_kept_in_order(newsroom, edit, first):
    draft = newsroom.draft(two_rows())
    tabs = [
        edit(draft).fill({f"/conditions/0/unresolved/{n}/count": f"1{n}", f"/limits/{n}": f"L{n}"})
        for n in (0, 1)
    ]
    tabs[first].press("save")
    tabs[1 - first].press("save").press("save")
    assert [row["count"] for row in saved(draft)["conditions"][0]["unresolved"]] == [10, 11]
    assert saved(draft)["limits"] == ["L0", "L1"]


def test_a_row_that_one_cleared_and_the_other_changed_is_kept(draft, mine, theirs):
    theirs.fill({"/limits/1": "Changed"}).press("save")
    mine.fill({"/limits/1": ""}).press("save")
    assert mine["/limits/1"] == "Changed"
    assert "It has been kept" in mine.said_beside("/limits/1")


def test_a_conflicts_notices_stay_until_the_form_is_saved(draft, mine, theirs):
    theirs.fill({"/conditions/4/counts/tn": "121"}).press("save")
    mine.fill({"/conditions/4/counts/tn": "122"}).press("save")
    mine.press("add:/limits").press("up:/conditions/4")
    assert "The editor saved the changes below" in mine.words
    assert "changed this to “121”" in mine.said_beside("/conditions/3/counts/tn")
    assert "saved the changes below" not in mine.press("save").words


def test_a_new_evaluations_form_saved_again_edits_the_same_draft(blank):
    before_saving = blank.response.text
    blank.fill({"/title": "First"}).press("save")
    blank.read(before_saving).fill({"/title": "Second"}).press("save")
    assert saved(Evaluation.objects.get())["title"] == "Second"


@pytest.mark.parametrize(("button", "detected"), [("add:/limits", "5"), ("save", "five?")])
def test_an_early_state_of_a_saved_form_clears_no_later_answer(blank, button, detected):
    early = {"/conditions/0/name": "Unedited", "/conditions/0/counts/tp": detected}
    first_page = blank.response.text
    blank.fill(early).press(button)
    later = {"/title": "Later", "/conditions/0/counts/tp": "5", "/conditions/0/counts/fn": "7"}
    expected = saved(blank.fill(later).press("save"))

    blank.read(first_page).fill(early).press(button)
    assert {pointer: blank[pointer] for pointer in later | early} == later | early
    blank.fill({"/conditions/0/counts/tp": "5"}).press("save")
    assert saved(Evaluation.objects.get()) == expected


def test_a_new_evaluations_form_saved_again_loses_nobody_elses_change(newsroom, blank, edit):
    before_saving = blank.response.text
    blank.fill({"/title": "First"}).press("save")
    draft = Evaluation.objects.get()
    edit(draft, newsroom.editor).fill({"/summary": "Theirs"}).press("save")
    assert blank.read(before_saving).fill({"/title": "Second"}).press("save").status == 409
    stored = saved(blank.press("save"))
    assert (stored["title"], stored["summary"], Evaluation.objects.count()) == (
        "Second",
        "Theirs",
        1,
    )
