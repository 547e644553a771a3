"""A story on another origin, with the code that a CMS would get through oEmbed."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx
import micawber
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from records.selectors import records
from records.services import notices
from tests.browser.checks import assert_sound
from tests.newsroom import document

CORRECTED = {"/conditions/0/counts/tp": 58, "/conditions/0/counts/fn": 42}


@pytest.fixture(autouse=True)
def site(live_server, settings):
    settings.SITE_URL = live_server.url


@pytest.fixture
def story():
    """Serve some markup from another origin, and give its address."""

    class Story(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(Story.markup.encode())

        def log_message(self, *arguments):
            pass

    def publish(markup):
        Story.markup = f"<!doctype html><title>A story</title>{markup}"
        return f"http://127.0.0.1:{server.server_port}/"

    with ThreadingHTTPServer(("127.0.0.1", 0), Story) as server:
        Thread(target=server.serve_forever).start()
        yield publish
        server.shutdown()


def through_oembed(url, **limits):
    """micawber is told its endpoints, so the page's own link supplies this one."""
    page = BeautifulSoup(httpx.get(url, trust_env=False).text, "html.parser")
    endpoint = page.find("link", type="application/json+oembed")["href"].partition("?")[0]
    return micawber.Provider(endpoint).request(url, **limits)


def test_a_story_shows_a_correction_and_then_a_withdrawal(page, newsroom, story):
    record = newsroom.publish()
    answer = through_oembed(records.url(record.pk))
    assert (answer["version"], answer["type"]) == ("1.0", "rich")
    # The sandbox that WordPress gives to a provider that it does not know.
    frame = BeautifulSoup(answer["html"], "html.parser").iframe
    frame["sandbox"] = "allow-scripts"
    page.goto(story(str(frame)))
    card = page.frame_locator("iframe")
    expect(card.get_by_role("table")).to_contain_text("60 of 100")
    expect(card.locator("body")).to_have_css("border-top-width", "3px")

    newsroom.correct(record, document(changes=CORRECTED))
    page.reload()
    expect(card.get_by_role("table")).to_contain_text("58 of 100")
    expect(card.get_by_text("A count was mistyped.")).to_be_visible()

    newsroom.act(notices.withdraw, record, reason="Two keys were mixed.")
    page.reload()
    expect(card.get_by_text("Two keys were mixed.")).to_be_visible()
    expect(card.get_by_role("table")).to_have_count(0)


def test_a_short_frame_keeps_the_basis_and_the_link_in_view(page, newsroom, story):
    url = records.url(newsroom.publish(document("kgw")).pk)
    page.goto(story(through_oembed(url, maxwidth=320, maxheight=300)["html"]))
    card = page.frame_locator("iframe")
    card.get_by_role("listitem").last.scroll_into_view_if_needed()
    expect(card.get_by_text("Reported test, not verified")).to_be_in_viewport(ratio=1)
    expect(card.get_by_role("link", name=url)).to_be_in_viewport(ratio=1)
    page.goto(f"{url}/embed")
    assert_sound(page)


def test_the_records_own_page_cannot_be_framed(browser, newsroom, story):
    url = records.url(newsroom.publish().pk)
    # Not the watched `page`, to which the browser's refusal would be a fault.
    with browser.new_context() as context:
        page = context.new_page()
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(story(f'<iframe src="{url}"></iframe>'))
        expect(page.frame_locator("iframe").locator("#findings")).to_have_count(0)
