from playwright.sync_api import expect

from records.models import Hold
from tests.browser.checks import assert_sound
from tests.browser.filling import enter, field
from tests.web.reading import at


def test_commenting_beside_the_form_keeps_what_is_unsaved(newsroom, page, sign_in, live_server):
    sign_in(page, newsroom.reporter.user)
    page.goto(live_server.url + at("edit_evaluation", newsroom.draft()))
    title = field(page, "/title")
    enter(page, {"/title": "Not saved yet"})
    page.get_by_role("button", name="Add the comment").click()
    expect(page.locator("#thread")).to_contain_text("Fill this in")
    for count, text in enumerate(["Is this the right key?", "It is."], 1):
        page.get_by_label("Add to the thread").fill(text)
        page.get_by_role("button", name="Add the comment").click()
        expect(page.locator("#thread li")).to_have_count(count)
    expect(title).to_have_value("Not saved yet")
    assert_sound(page)


def test_a_comment_that_is_not_sent_says_so_and_is_kept(newsroom, browser, sign_in, live_server):
    with browser.new_context() as context:  # Unwatched, because htmx logs the refusal.
        page = context.new_page()
        sign_in(page, newsroom.reporter.user)
        page.goto(live_server.url + at("evaluation", newsroom.draft()))
        context.clear_cookies(name="sessionid")
        page.get_by_label("Add to the thread").fill("Still here")
        page.get_by_role("button", name="Add the comment").click()
        expect(page.get_by_text("That did not go through")).to_be_visible()
        expect(page.get_by_label("Add to the thread")).to_have_value("Still here")


def test_enter_in_the_release_time_holds_and_does_not_publish(newsroom, page, sign_in, live_server):
    sign_in(page, newsroom.editor.user)
    page.goto(live_server.url + at("review_evaluation", newsroom.submit(newsroom.draft())))
    page.get_by_label("Release date").fill("2040-07-05")
    page.get_by_label("Release time").fill("06:00")
    page.get_by_label("Release time").press("Enter")
    expect(page.locator("#hold")).to_contain_text("Held until Thursday 5 July 2040, 06:00")
    assert Hold.objects.count() == 1
    assert_sound(page)
