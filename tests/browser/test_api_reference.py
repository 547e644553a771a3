from playwright.sync_api import expect

from tests.browser.checks import assert_sound


def test_a_reader_follows_a_request_to_the_fields_of_its_answer(newsroom, live_server, page):
    page.goto(f"{live_server.url}/api")
    request = page.locator("details", has_text="List and search records")

    request.locator("summary").click()
    expect(request).to_contain_text("integer from 1 to 500")
    request.get_by_role("link", name="ExportPage").click()
    page.locator("#ExportPage").get_by_role("link", name="Export").click()

    expect(page.locator("#Export").get_by_text("superseded_by")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 740})
    assert_sound(page)
    lost = page.evaluate(
        """[...document.querySelectorAll('a[href^="#"]')]
            .map(link => link.hash).filter(hash => document.querySelectorAll(hash).length != 1)"""
    )
    assert lost == []
