"""Back, reload, a dead server and an expired sign-in, in a real browser."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from records.models import ApiToken, Evaluation, Note
from tests.browser.checks import assert_accessible
from tests.browser.filling import enter, field, press
from tests.newsroom import Newsroom
from tests.web.drafting.documents import saved
from tests.web.reading import at

STORED = "JSON.stringify([localStorage, sessionStorage])"


@pytest.fixture
def newsroom(live_server):
    return Newsroom()


@pytest.fixture
def visit(newsroom, new_page, sign_in, live_server):
    def visit(path, page=None, **options):
        page = page or new_page(**options)
        sign_in(page, newsroom.editor.user)
        page.goto(live_server.url + path)
        return page

    return visit


@pytest.mark.parametrize("scripts", [True, False])
def test_saving_going_back_and_saving_again_makes_one_draft(visit, scripts):
    page = visit(at("new_evaluation") + "?basis=user_reported", java_script_enabled=scripts)
    field(page, "/title").fill("First")
    press(page, "Save draft")
    page.go_back()
    field(page, "/title").fill("Second")
    press(page, "Save draft")
    assert saved(Evaluation.objects.get())["title"] == "Second"


@pytest.mark.parametrize("is_new", [True, False])
def test_back_after_mending_a_mistake_opens_what_was_saved(newsroom, visit, is_new):
    new = at("new_evaluation") + "?basis=user_reported"
    page = visit(new if is_new else at("edit_evaluation", newsroom.draft()))
    enter(page, {"/conditions/0/counts/tp": "sixty?"})
    press(page, "Save draft")
    enter(page, {"/conditions/0/counts/tp": "60", "/title": "Typed after the mistake"})
    press(page, "Save and check")
    page.go_back()
    expect(field(page, "/title")).to_have_value("Typed after the mistake")
    expect(page.locator("[data-save-state]")).to_contain_text("Saved")


def test_typing_that_back_restores_is_not_called_saved(newsroom, visit):
    page = visit(at("edit_evaluation", newsroom.draft()))
    page.on("dialog", lambda dialog: dialog.accept())
    enter(page, {"/title": "Never saved"})
    with page.expect_navigation():
        page.get_by_role("link", name="Its state and history").click()
    page.go_back()
    expect(field(page, "/title")).to_have_value("Never saved")
    expect(page.locator("[data-save-state]")).to_have_text("Not saved yet")


def test_going_back_and_publishing_again_without_scripts_makes_one_note(newsroom, visit):
    page = visit(at("add_note", newsroom.publish()), java_script_enabled=False)
    page.locator("textarea").fill("Once")
    press(page, "Publish the note")
    page.go_back()
    expect(page.locator("textarea")).to_have_value("Once")
    press(page, "Publish the note")
    expect(page.get_by_text("had already been sent")).to_be_visible()
    assert Note.objects.count() == 1


def test_reloading_a_new_token_makes_no_other(visit):
    page = visit(at("new_token"))
    page.get_by_label("Name").fill("Laptop")
    page.get_by_label("30 days").check()
    press(page, "token")
    page.reload()
    expect(page.get_by_text("had already been sent")).to_be_visible()
    assert ApiToken.objects.count() == 1


def test_typing_stays_in_the_page_while_the_server_is_down(visit, browser):
    # Not a watched page, because the browser rightly logs the failed request.
    with browser.new_context() as context:
        page = visit(at("new_evaluation") + "?basis=user_reported", context.new_page())
        enter(page, {"/title": "Typed with care"})
        context.set_offline(True)
        page.get_by_role("button", name="Save draft").click()
        expect(page.get_by_role("alert")).to_contain_text("the site did not answer")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        assert "Typed" not in page.evaluate(STORED)
        context.set_offline(False)
        press(page, "Save draft")
    assert saved(Evaluation.objects.get())["title"] == "Typed with care"


def test_typing_stays_in_the_page_when_the_sign_in_has_expired(newsroom, visit, sign_in):
    page = visit(at("add_note", newsroom.publish()))
    page.locator("textarea").fill("Typed with care")
    Session.objects.all().delete()
    page.get_by_role("button", name="Publish the note").click()
    expect(page.get_by_role("alert")).to_contain_text("your sign-in has expired")
    assert_accessible(page)
    assert "Typed" not in page.evaluate(STORED)
    sign_in(page, newsroom.editor.user)
    press(page, "Publish the note")
    assert Note.objects.get().text == "Typed with care"


def test_the_calculators_error_goes_when_it_is_fixed(page, live_server):
    overlap = "/conditions/0/paired/detected_both"
    page.goto(f"{live_server.url}/calculator?scenario")
    enter(page, {overlap: "99"})
    press(page, "Calculate")
    expect(page.locator(".error-summary")).to_be_visible()
    enter(page, {overlap: "55"})
    expect(page.locator("#results")).to_contain_text("96.77%")
    expect(page.locator(".error-summary, .error, .tag--error, [aria-invalid]")).to_have_count(0)
    assert not page.title().startswith("Error")
