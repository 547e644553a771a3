import re
import runpy
import threading
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import mailers
from django.test import Client
from django.utils import timezone

from dnwm.settings import accounts
from records.services import people
from tests.mail_server import send_to
from tests.newsroom import Newsroom
from tests.servers import free_port
from tests.web.people.steps import NEW_PASSWORD, give_password, is_signed_in, logged, sign_in, twice


@pytest.fixture
def newsroom(transactional_db, settings):
    settings.SENDS_EMAIL = True
    newsroom = Newsroom()
    give_password(newsroom.editor)
    people.change_details(byline="The editor", email="editor@example.org", actor=newsroom.editor)
    return newsroom


def ask(email, **request):
    before = set(threading.enumerate())
    answer = Client().post("/sign-in/forgotten", {"email": email}, **request)
    for thread in set(threading.enumerate()) - before:
        thread.join()
    return answer


def link_in(message):
    return re.search(r"http://127.0.0.1:8000(/welcome/\S+)", message.body)[1]


def test_with_no_mail_server_the_page_says_to_ask_an_admin(db, client):
    page = client.get("/sign-in/forgotten").text
    assert "no mail server" in page
    assert 'name="email"' not in page


def test_an_emailed_link_names_the_sites_own_address_and_works_once(newsroom, mailoutbox, client):
    ask(" Editor@example.org", headers={"Host": "localhost:1234"})
    [message] = mailoutbox
    assert message.to == ["editor@example.org"]
    assert logged() == [(None, "link_issued", "editor", "Password reset asked for")]
    client.post(link_in(message), twice())
    assert is_signed_in(client)
    assert client.get(link_in(message)).status_code == 410


def test_an_emailed_link_lasts_an_hour(newsroom, mailoutbox, client, monkeypatch):
    ask("editor@example.org")
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert client.get(link_in(mailoutbox[0])).status_code == 410


def test_a_link_sent_to_an_old_address_dies_with_it(newsroom, mailoutbox, client):
    ask("editor@example.org")
    people.change_details(byline="The editor", email="new@example.org", actor=newsroom.editor)
    assert client.get(link_in(mailoutbox[0])).status_code == 410


def test_the_answer_is_the_same_for_a_known_unknown_or_deactivated_address(newsroom, mailoutbox):
    known, unknown = ask("editor@example.org"), ask("nobody@example.org")
    people.deactivate(user_id=newsroom.editor.user.pk, actor=newsroom.admin)
    assert known.text == unknown.text == ask("editor@example.org").text
    assert len(mailoutbox) == 1


def test_a_blank_address_reaches_nobody(newsroom, mailoutbox):
    assert ask("").status_code == 422
    assert mailoutbox == []


def test_one_inbox_gets_at_most_three_emails_an_hour(newsroom, mailoutbox):
    for n in range(4):
        answer = ask("editor@example.org" + " " * n, REMOTE_ADDR=f"192.0.2.{n}")
    assert "too many requests" in answer.text
    assert len(mailoutbox) == 3


def test_a_mail_server_that_is_down_is_logged_without_the_link(newsroom, settings, caplog):
    send_to(settings, free_port())
    assert ask("editor@example.org").status_code == 200
    assert "could not be emailed" in caplog.text
    assert "/welcome/" not in caplog.text
    assert logged() == [(None, "reset_email_failed", "editor", "")]


def test_a_reset_ends_a_lockout(newsroom, mailoutbox, client):
    for _ in range(6):
        refused = sign_in("Editor", "a guess")
    assert "too many failed attempts" in refused.answer.text
    ask("editor@example.org")
    client.post(link_in(mailoutbox[0]), twice())
    assert is_signed_in(sign_in("editor", NEW_PASSWORD))


def mail_settings(monkeypatch, settings, url):
    monkeypatch.setenv("DNWM_EMAIL_URL", url)
    settings.MAILERS = runpy.run_path(accounts.__file__)["MAILERS"]
    mailer = mailers.default
    return [mailer.password or "", mailer.port, mailer.use_tls, mailer.use_ssl]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp+tls://desk:p%40ss+1@mail.example.org", ["p@ss+1", 587, True, False]),
        ("smtp+ssl://mail.example.org", ["", 465, False, True]),
        ("smtp://mail.example.org:2525", ["", 2525, False, False]),
    ],
)
def test_the_mail_server_is_given_as_one_address(monkeypatch, settings, url, expected):
    assert mail_settings(monkeypatch, settings, url) == expected


@pytest.mark.parametrize("url", ["consolemail://", "smtp://", "smtp://host:port", "example.org"])
def test_a_mail_address_that_is_no_smtp_server_is_refused(monkeypatch, settings, url):
    with pytest.raises(ImproperlyConfigured, match="DNWM_EMAIL_URL must look like"):
        mail_settings(monkeypatch, settings, url)
