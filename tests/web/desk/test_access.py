import pytest
from django.test import Client

from records.models import Note
from records.services import reports
from records.web.desk.urls import urlpatterns
from tests.newsroom import READER
from tests.web.desk.reading import REPORT, at, hidden, words

ORIGIN = {"Origin": "http://testserver"}
FOR_EDITORS = {
    *("add_note", "withdraw_record", "confirm_record", "confirm_records", "redact_evaluation"),
    *("retry_job", "add_source", "redact_source", "reports", "report", "erase_contact"),
}


def staff_routes():
    for pattern in urlpatterns:
        for route in getattr(pattern, "url_patterns", [pattern]):
            if str(pattern.pattern).startswith("desk"):
                yield route.name, list(pattern.pattern.converters)


def test_every_desk_page_asks_for_its_role_and_is_never_cached(newsroom, client, reporter, editor):
    record = newsroom.publish()
    report = reports.receive(record_id=record.pk, data=REPORT, client="", actor=READER)
    values = {
        "evaluation_id": record.pk,
        "reference": report.reference,
        "slug": "synthid-toolkit",
        "job_id": 1,
    }
    for name, arguments in staff_routes():
        url = at(name, *map(values.get, arguments))
        assert client.get(url).url == f"{at('account_login')}?next={url}"
        assert client.post(url).status_code == 403
        assert (reporter.get(url).status_code == 403) == (name in FOR_EDITORS), name
        page = editor.get(url)
        assert page.status_code in (200, 302, 405), name
        assert "no-store" in page["Cache-Control"]
        assert editor.post(url).status_code in (302, 405, 409, 422), name
        if arguments and name != "retry_job":
            assert editor.get(at(name, "unknown")).status_code == 404, name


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
