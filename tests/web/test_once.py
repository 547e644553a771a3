"""A form that is sent twice acts once."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from records.models import ApiToken, ChangeLogEntry, Evaluation, FormSubmission, Note
from records.selectors import evaluations
from records.services import form_submissions, review
from records.web import once
from tests.newsroom import Newsroom
from tests.test_routes import EXPECTED, address, arguments, routes  # noqa: F401
from tests.web.drafting.tab import Tab
from tests.web.people.steps import at_once, path_of, shown_secret
from tests.web.reading import at, words

REPEATABLE = {"calculator", "account_login", "mfa_authenticate", "account_logout"}


def note_form(newsroom):
    return Tab(at("add_note", newsroom.publish()), newsroom.editor).fill({"text": "Marker"})


def send(tab, address=None, **changes):
    """Send the form and stay on its page, as a click does whose answer is never shown."""
    client = Client(enforce_csrf_checks=True)
    client.cookies.update(tab.client.cookies)
    return client.post(address or tab.address, dict(tab.sent()) | changes, follow=True)


def test_every_route_that_takes_a_form_acts_once(newsroom, arguments, as_):  # noqa: F811
    browser, form = as_(newsroom.admin), {"csrfmiddlewaretoken": "drawn once"}
    for name, parameters in routes():
        if name.startswith("api:") or "POST" not in EXPECTED[name]:
            continue
        url = address(name, parameters, arguments)
        assert once.is_guarded(resolve(url).func) == (name not in REPEATABLE), name
        if name in REPEATABLE:
            continue
        with transaction.atomic():
            before = ChangeLogEntry.objects.count()
            first = browser.post(url, form)
            after = ChangeLogEntry.objects.count()
            second = browser.post(url, form)
            assert ChangeLogEntry.objects.count() == after, name
            if after > before or first.status_code == 302:
                assert (second.status_code, FormSubmission.objects.count()) == (302, 1), name
            transaction.set_rollback(True)


def test_every_form_that_posts_carries_the_token_that_identifies_it():
    for template in Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html"):
        for form in re.findall(r'<form[^>]*method="post".*?</form>', template.read_text(), re.S):
            assert "{% csrf_token %}" in form, template


def test_a_note_sent_twice_is_published_once(newsroom):
    tab = note_form(newsroom)
    first, second = send(tab), send(tab)
    assert Note.objects.count() == 1
    assert second.redirect_chain == first.redirect_chain
    assert once.REPEATED in words(second)


def test_a_note_that_back_puts_into_a_new_page_is_published_once(newsroom):
    tab = note_form(newsroom)
    page = tab.address
    for _ in range(3):
        tab.open(page)
        tab.fill({"text": "Marker"}).press("Publish the note")
    assert Note.objects.count() == 1
    assert once.REPEATED in tab.words


def test_a_returned_draft_is_submitted_again_with_the_same_answers(newsroom):
    draft = newsroom.draft()
    tab = Tab(at("check_evaluation", draft), newsroom.reporter).press("Submit for review")
    newsroom.on_newest(review.send_back, draft, comment="Not yet")
    tab.open(at("check_evaluation", draft))
    tab.press("Submit for review")
    assert evaluations.get(draft.pk).state == "in_review"


def test_another_file_of_the_same_name_and_size_is_not_a_repeat(newsroom):
    tab = Tab(at("import_evaluation"), newsroom.reporter)
    for title in (b"One", b"One", b"Two"):
        send(tab, file=SimpleUploadedFile("a.json", b'{"title": "%s"}' % title))
    assert Evaluation.objects.count() == 2


def test_clicks_that_arrive_together_publish_one_note(transactional_db):
    tab = note_form(Newsroom())
    answers = at_once(*[lambda: send(tab)] * 4)
    assert Note.objects.count() == 1
    assert len({answer.redirect_chain[0] for answer in answers}) == 1


def test_other_words_in_the_same_form_are_not_a_repeat(newsroom):
    tab = note_form(newsroom)
    send(tab)
    send(tab, text="Another note")
    assert Note.objects.count() == 2


def test_a_form_that_was_refused_can_be_sent_again(newsroom):
    tab = note_form(newsroom)
    session = tab.client.cookies.pop(settings.SESSION_COOKIE_NAME)
    assert send(tab).status_code == 403
    tab.client.cookies[settings.SESSION_COOKIE_NAME] = session
    send(tab)
    assert Note.objects.count() == 1


def test_reloading_a_new_token_makes_no_second_one(newsroom):
    tab = Tab(at("new_token"), newsroom.reporter).fill({"name": "Marker", "days": "30"})
    token = shown_secret(send(tab))
    assert token not in send(tab).text
    assert ApiToken.objects.count() == 1
    assert list(FormSubmission.objects.values_list("result_path", flat=True)) == ["/account"]


def test_reloading_a_one_time_link_does_not_void_it(newsroom, client):
    tab = Tab(at("person", newsroom.editor.user), newsroom.admin)
    link = shown_secret(send(tab, at("new_link", newsroom.editor.user)))
    send(tab, at("new_link", newsroom.editor.user))
    assert client.get(path_of(link)).status_code == 200


@pytest.mark.parametrize(("days", "kept"), [(13, 1), (15, 0)])
def test_submissions_are_forgotten_after_two_weeks(db, days, kept):
    FormSubmission.objects.create(digest="a", received_at=timezone.now() - timedelta(days=days))
    form_submissions.forget_expired()
    assert FormSubmission.objects.count() == kept


def test_a_form_that_was_cut_off_is_handed_back_and_not_done_unasked(newsroom):
    tab = note_form(newsroom)
    with transaction.atomic():
        send(tab)
        digest = FormSubmission.objects.get().digest
        transaction.set_rollback(True)
    FormSubmission.objects.create(digest=digest, received_at=timezone.now() - timedelta(minutes=1))
    assert "may already have been done" in tab.press("Publish the note").words
    assert not Note.objects.exists()
    tab.press("Send it again")
    assert Note.objects.get().text == "Marker"
