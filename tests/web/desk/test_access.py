import pytest
from django.test import Client

from records.models import Note
from tests.test_routes import EXPECTED, routes
from tests.web.reading import at, hidden, words

ORIGIN = {"Origin": "http://testserver"}


def test_a_stranger_is_asked_to_sign_in_and_then_sent_on(client):
    assert client.get(at("sources")).url == "/sign-in?next=/desk/sources"


def test_a_desk_page_about_something_unknown_is_not_found(editor):
    for name, parameters in routes():
        if parameters in [("evaluation_id",), ("reference",), ("slug",)] and ":" not in name:
            method = "GET" if "GET" in EXPECTED[name] else "POST"
            assert editor.generic(method, at(name, "unknown")).status_code == 404, name


@pytest.fixture
def open_form(newsroom, as_):
    """An editor's browser, with a note typed but not sent."""
    browser = as_(newsroom.editor, enforce_csrf_checks=True)
    url = at("add_note", newsroom.publish())
    return browser, url, hidden(browser.get(url)) | {"text": 'Two "lines"\r\n<b>of text</b>'}


def test_what_was_typed_survives_an_expired_sign_in(newsroom, open_form, settings):
    browser, url, fields = open_form
    del browser.cookies[settings.SESSION_COOKIE_NAME]
    expired = browser.post(url, fields, headers=ORIGIN)
    assert "Your sign-in has expired" in words(expired)

    browser.force_login(newsroom.editor.user)
    browser.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32  # Signing in replaces the token.
    renewed = browser.post(url, hidden(expired), headers=ORIGIN)
    assert not Note.objects.exists()
    browser.post(url, hidden(renewed), headers=ORIGIN)
    assert Note.objects.get().text == 'Two "lines"\n<b>of text</b>'


@pytest.mark.parametrize("headers", [{}, {"Origin": "https://example.org"}, {"Origin": "null"}])
def test_another_sites_form_is_not_offered_for_sending(open_form, headers):
    browser, url, _ = open_form
    refused = browser.post(url, {"text": "Planted"}, headers=headers)
    assert refused.status_code == 403
    assert "Planted" not in refused.text


def test_polling_after_an_expired_sign_in_reloads_the_page(newsroom):
    answer = Client().get(at("source_progress", "synthid-toolkit"), headers={"HX-Request": "true"})
    assert answer["HX-Refresh"] == "true"
