"""The system's Chromium. Every page that a test opens is watched, and judged when it ends."""

import shutil
from pathlib import Path

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.browser.checks import Watch

NAMES = ("chromium", "chromium-browser", "google-chrome")
ON_MACOS = Path("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
PATIENCE_MS = 20_000


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, (*NAMES, ON_MACOS))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    # Playwright runs an event loop in this thread. Django then takes the tests for async code,
    # and gives them other connections, which must be closed before the database can be dropped.
    connections.close_all()
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield chromium
        chromium.close()
        connections.close_all()


@pytest.fixture
def new_page(browser):
    """Open a page with cookies of its own. It takes Playwright's options for a context."""
    contexts, watch = [], Watch()

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
        context.set_default_timeout(PATIENCE_MS)
        watch.follow(context)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert watch.faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in(client, live_server, settings):
    """Give a page this person's session on `live_server`."""

    def sign_in(page, user):
        client.cookies.clear()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
        page.context.add_cookies([cookie])

    return sign_in
