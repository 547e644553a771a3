"""The main job in a real browser: log an evaluation, have it approved, read it from the API."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from records.models import Evaluation, User
from tests.browser.checks import assert_no_sideways_scroll, assert_sound
from tests.browser.filling import enter, enter_key, field, press
from tests.newsroom import Newsroom, document
from tests.web.drafting.documents import TP, saved, typed, with_conditions

COUNTS_FORM = "/desk/evaluations/new?basis=user_reported"
AWKWARD = "<script>alert(1)</script> \u202bשלום " + "W" * 160


@pytest.fixture
def newsroom(live_server):
    return Newsroom()


@pytest.fixture
def visit(new_page, sign_in, live_server):
    def visit(path, actor=None, **options):
        page = new_page(**options)
        if actor:
            sign_in(page, actor.user)
        page.goto(live_server.url + path)
        return page

    return visit


@pytest.fixture
def read_record(live_server):
    return lambda pk: httpx.get(f"{live_server.url}/api/v1/records/{pk}", trust_env=False).json()


def test_the_kgw_test_is_logged_approved_by_another_and_read_from_the_api(
    newsroom, visit, read_record
):
    data = document("kgw")
    page = visit(COUNTS_FORM, newsroom.reporter)
    page.get_by_text("Summary, intervals, limits and sources").click()
    for _ in data["limits"][1:]:
        press(page, "Add a limit")
    enter(page, typed("", {name: data[name] for name in data if name != "conditions"}))
    for index, condition in enumerate(data["conditions"]):
        if index:
            press(page, "Add a condition")
        del condition["key"]
        if "paired" in condition:
            condition["paired"]["baseline"] = "c1"
        if "unresolved" in condition:
            page.get_by_text("Examples that got no yes or no", exact=True).nth(index).click()
            press(page, "Add a row to examples that got no yes or no")
        enter(page, typed(f"/conditions/{index}", condition))
        condition["key"] = f"c{index + 1}"
    press(page, "Save and check")
    press(page, "Submit for review")

    pk = Evaluation.objects.get().pk
    press(visit(f"/desk/evaluations/{pk}/review", newsroom.editor), "Approve and publish")

    record = read_record(pk)
    assert record["document"] == data
    rates = [result["detection_rate"] for result in record["results"]]
    assert [(rate["numerator"], rate["denominator"]) for rate in rates] == [
        *((104, 120), (90, 120), (62, 117), (97, 120), (1, 120), (31, 60), (0, 60))
    ]
    assert record["results"][2]["paired"]["retention"]["value"] == 61 / 101
    assert record["review"] == {
        "logged_by": ["The reporter"],
        "approved_by": "The editor",
        "second_editor": True,
    }


def test_someone_alone_logs_a_vendors_claim_without_scripts_or_invention(
    newsroom, visit, read_record
):
    User.objects.exclude(pk=newsroom.admin.user.pk).update(is_active=False)
    page = visit("/desk/evaluations/new", newsroom.admin, java_script_enabled=False)
    page.get_by_role("link", name="Counts from a test").click()
    page.get_by_label("Title").fill("A vendor says its watermark survives paraphrase")
    page.get_by_label("Date of the test").fill("2025-08")
    page.get_by_label("The vendor itself").check()
    page.get_by_label("Name", exact=True).fill("Paraphrased")
    page.get_by_label("Watermarked, and detected").first.fill("940")
    page.get_by_label("Watermarked, but missed").first.fill("60")
    page.get_by_label("Not watermarked, but flagged").first.fill("1")
    page.get_by_label("Not watermarked, and not flagged").first.fill("9,999")
    press(page, "Copy, without the counts")
    press(page, "Remove condition 2")
    press(page, "mark it undisclosed")
    press(page, "Save and check")
    press(page, "Submit for review")
    pk = Evaluation.objects.get().pk
    page.goto(page.url.split("/desk")[0] + f"/desk/evaluations/{pk}/review")
    press(page, "Publish without a second editor")

    record = read_record(pk)
    stated = {
        k: v for k, v in typed("", record["document"]).items() if v not in ("undisclosed", "")
    }
    assert set(stated) == {
        *("/title", "/input_basis", "/tested_on", "/relationship"),
        *(f"/conditions/0/{name}" for name in ("key", "name")),
        *(f"/conditions/0/counts/{name}" for name in ("tp", "fn", "fp", "tn")),
    }
    assert record["results"][0]["false_positive_rate"]["value"] == 0.0001
    assert "context_undisclosed" in [caution["code"] for caution in record["cautions"]]
    assert record["review"]["second_editor"] is False


def tab_to(page, selector):
    for _ in range(150):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The Tab key does not reach {selector}")


def test_the_main_job_can_be_done_by_keyboard_alone(newsroom, visit, read_record):
    page = visit("/desk/evaluations/new", newsroom.reporter)
    tab_to(page, '[href="?basis=user_reported"]')
    enter_key(page)
    tab_to(page, '[name="/title"]')
    page.keyboard.type("By keyboard")
    tab_to(page, '[value="undisclosed:/generator"]')
    enter_key(page)
    expect(page.locator("[autofocus]")).to_be_focused()
    tab_to(page, '[value="undisclosed:rest"]')
    enter_key(page)
    tab_to(page, '[name="/conditions/0/name"]')
    for cell in ("Unedited", "60", "40", "2", "98"):
        page.keyboard.type(cell)
        page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    enter_key(page)
    expect(page.get_by_text("Draft saved.", exact=True)).to_be_attached()
    expect(field(page, "/conditions/0/counts/tn")).to_be_focused()
    tab_to(page, '[value="check"]')
    enter_key(page)
    tab_to(page, "#submit button")
    enter_key(page)

    pk = Evaluation.objects.get().pk
    page = visit(f"/desk/evaluations/{pk}/review", newsroom.editor)
    tab_to(page, '[value="approve"]')
    enter_key(page)
    assert read_record(pk)["results"][0]["detection_rate"]["value"] == 0.6


def test_pairing_follows_the_baseline_until_it_is_answered_by_hand(newsroom, visit):
    draft = newsroom.draft(document("kgw", {"/conditions/1/paired": None}))
    page, at = visit(f"/desk/evaluations/{draft.pk}/edit", newsroom.reporter), "/conditions/1"
    before, lost = (field(page, f"{at}/paired/{n}") for n in ("detected_before", "now_unresolved"))
    enter(page, {f"{at}/paired/baseline": "baseline"})
    expect(before).to_have_value("104")
    expect(lost).to_have_value("0")

    enter(page, {f"{at}/unresolved/0/cohort": "positive"})
    expect(lost).to_have_value("")
    expect(before).to_have_value("")
    lost.fill("9")
    lost.blur()
    expect(before).to_have_value("95")

    before.fill("90")
    with page.expect_response(lambda response: response.request.method == "POST"):
        enter(page, {f"{at}/paired/baseline": "copy_edit"})
    expect(before).to_have_value("90")


def test_leaving_unsaved_work_asks_first_and_saving_does_not(newsroom, visit):
    page, asked = visit(f"/desk/evaluations/{newsroom.draft().pk}/edit", newsroom.reporter), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    field(page, "/conditions/0/name").click()
    page.keyboard.type("Changed")
    press(page, "Add a condition")
    page.get_by_role("link", name="Its state and history").click(no_wait_after=True)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    press(page, "Save draft")
    page.get_by_role("link", name="Its state and history").click()
    expect(page).not_to_have_url(re.compile("/edit"))
    assert asked == ["beforeunload"]


def test_a_long_draft_is_sound_and_its_links_lead_into_closed_conditions(newsroom, visit):
    data = with_conditions(14, name=AWKWARD, operation=None) | {"title": AWKWARD}
    draft = newsroom.draft(data)
    page = visit(f"/desk/evaluations/{draft.pk}/edit", newsroom.reporter)
    page.locator("#needed summary").click()
    page.locator("#needed a").last.click()
    expect(field(page, "/conditions/13/operation")).to_be_focused()
    page.get_by_role("navigation", name="On this page").get_by_text("Summarised").click()
    expect(field(page, "/conditions/5/kind")).to_be_in_viewport()
    assert_no_sideways_scroll(page)
    press(page, "Remove condition 6")
    expect(page.get_by_role("button", name="Put it back")).to_be_in_viewport()
    press(page, "Put it back")
    press(page, "Save draft")
    assert saved(draft)["title"] == AWKWARD
    expect(page.get_by_text("Nothing had changed")).to_be_attached()


def test_the_form_is_sound_when_blank_in_error_and_in_conflict(newsroom, visit):
    page = visit("/desk/evaluations/new", newsroom.reporter)
    assert_sound(page)
    page.get_by_role("link", name="Counts from a test").click()
    enter(page, {"pasted": "1\t2"})
    press(page, "Put these in the grid")
    expect(field(page, "pasted")).to_be_focused()
    assert_sound(page)
    page = visit("/desk/evaluations/new", newsroom.reporter)
    press(page, "Start from the illustrative scenario")
    wrong = {"/tested_on": "2025", TP: "60%", "/conditions/0/length_bands/0/min": "x"}
    enter(page, wrong | {"/title": "Mine"})
    press(page, "Save draft")
    expect(page.locator(".error-summary")).to_be_focused()
    assert_sound(page)
    page.locator(".error-summary a").last.click()
    expect(field(page, "/conditions/0/length_bands/0/min")).to_be_focused()

    draft = Evaluation.objects.get()
    newsroom.save(draft, document(title=AWKWARD), by=newsroom.editor)
    press(page, "Save draft")
    expect(page.get_by_text("Where you both made a change")).to_be_in_viewport()
    assert_sound(page)


def test_a_draft_too_long_to_draw_whole_is_edited_a_condition_at_a_time(newsroom, visit):
    draft = newsroom.draft(with_conditions(21, name=AWKWARD))
    page = visit(f"/desk/evaluations/{draft.pk}/edit", newsroom.reporter)
    press(page, "Edit condition 21")
    expect(page.locator("#f-conditions-20")).to_be_focused()
    assert_sound(page)
    enter(page, {"/conditions/20/operation": "The last"})
    field(page, "/conditions/20/name").press("ArrowUp")
    page.keyboard.type("The one above")
    press(page, "Edit condition 12")
    press(page, "Save draft")
    assert saved(draft)["conditions"][20]["operation"] == "The last"
    assert saved(draft)["conditions"][19]["name"] == "The one above"
