"""The checks that the other browser tests rely on can themselves fail."""

import pytest

from tests.browser.checks import Watch, assert_accessible, assert_no_sideways_scroll


def test_an_unlabelled_field_is_a_violation(page):
    page.set_content("<html lang=en><title>Form</title><main><input></main>")
    with pytest.raises(AssertionError, match="label"):
        assert_accessible(page)


def test_text_that_is_faint_only_in_the_dark_is_a_violation(page):
    style = "@media (prefers-color-scheme: dark) { p { color: #444; background: #222 } }"
    page.set_content(f"<html lang=en><title>Faint</title><style>{style}</style><p>Some words")
    with pytest.raises(AssertionError, match="in dark:\ncolor-contrast"):
        assert_accessible(page)


def test_a_long_word_scrolls_sideways(page):
    page.set_content("w" * 200)
    with pytest.raises(AssertionError, match="px wide"):
        assert_no_sideways_scroll(page)


def test_the_policy_blocks_inline_script_and_the_watch_notices(browser, live_server):
    with browser.new_context() as context:
        watch = Watch()
        watch.follow(context)
        page = context.new_page()
        page.goto(f"{live_server.url}/robots.txt")
        with context.expect_console_message():
            page.evaluate("document.body.setAttribute('onclick', 'document.title = 1')")
            page.click("body")
        assert page.title() == ""
    assert any("Content Security Policy" in fault for fault in watch.faults)
