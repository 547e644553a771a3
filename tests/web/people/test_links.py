from datetime import timedelta
from functools import partial

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from records import tasks
from records.models import SignInLink, User
from records.services import people
from tests.newsroom import Newsroom
from tests.web.people.steps import (
    NEW_PASSWORD,
    app_code,
    at_once,
    is_signed_in,
    logged,
    path_of,
    shown_secret,
    sign_in,
    turn_on_second_factor,
    twice,
)

FIRST = {"username": "chief", "byline": "The chief", **twice()}


def link_for(newsroom, actor):
    return path_of(people.issue_link(user_id=actor.user.pk, actor=newsroom.admin))


def test_the_first_admin_chooses_a_username_byline_and_password(db, client):
    link = path_of(people.first_admin_link())
    assert client.post(link, FIRST).url == "/desk"
    assert is_signed_in(client)
    assert list(User.objects.values_list("username", "byline", "role")) == [
        ("chief", "The chief", "admin")
    ]
    assert is_signed_in(sign_in("chief", NEW_PASSWORD))
    assert logged() == [("chief", "user_added", "chief", "Admin")]
    assert Client().post(link, FIRST | {"username": "another"}).status_code == 410
    assert people.first_admin_link() is None


def test_the_first_admin_link_dies_when_an_admin_is_added_another_way(db, client):
    link = path_of(people.first_admin_link())
    Newsroom.hire("reporter", "reporter")
    assert client.get(link).status_code == 200
    Newsroom.hire("admin", "admin")
    assert client.post(link, FIRST).status_code == 410


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"username": " "}, "username", "Enter a username"),
        ({"username": "a\0b"}, "username", "control characters"),
        ({"username": "chi\u200bef"}, "username", "invisible"),
        ({"username": "x" * 151}, "username", "150 characters or fewer"),
        ({"byline": "\u200b"}, "byline", "Enter the name"),
        ({"byline": "Chief <chief@example.org>"}, "byline", "not an email address"),
        ({"email": "chief at example.org"}, "email", "name@example.org"),
        (twice(""), "password", "Enter a password"),
        (twice("short one"), "password", "at least 12"),
        (twice("password1234"), "password", "too common"),
        (twice("x" * 1001), "password", "up to 1000"),
        ({"password_again": "something else"}, "password_again", "same password"),
    ],
)
def test_a_mistake_is_explained_and_does_not_spend_the_link(db, client, change, field, message):
    link = path_of(people.first_admin_link())
    response = client.post(link, FIRST | change)
    assert response.status_code == 422
    assert list(response.context["form"].errors) == [field]
    assert message in response.text
    assert NEW_PASSWORD not in response.text
    assert client.post(link, FIRST).status_code == 302


def test_an_invited_person_chooses_their_own_byline(admin, client):
    invitation = {"username": "new@example.org", "role": "editor"}
    link = path_of(shown_secret(admin.post("/desk/people/invite", invitation)))
    assert "@" not in User.objects.get(username="new@example.org").byline
    client.post(link, {"byline": "A new editor", "role": "admin", "username": "boss", **twice()})
    user = User.objects.get(username="new@example.org")
    assert (user.byline, user.role) == ("A new editor", "editor")
    assert is_signed_in(client)
    assert [entry[:2] for entry in logged(4)] == [
        ("admin", "user_added"),
        ("admin", "link_issued"),
        ("new@example.org", "profile_changed"),
        ("new@example.org", "password_changed"),
    ]


def test_a_mail_scanner_that_opens_a_link_neither_spends_it_nor_signs_in(newsroom, client):
    link = link_for(newsroom, newsroom.editor)
    assert client.head(link).status_code == 200
    assert "no-store" in client.get(link)["Cache-Control"]
    assert not is_signed_in(client)
    assert Client().post(link, {"byline": "The editor", **twice()}).status_code == 302


@pytest.mark.parametrize("first_admin", [True, False])
def test_a_link_works_once_when_many_use_it_together(transactional_db, first_admin):
    if first_admin:
        link = path_of(people.first_admin_link())
    else:
        newsroom = Newsroom()
        link = link_for(newsroom, newsroom.editor)
    posts = [partial(Client().post, link, FIRST | {"username": f"chief{n}"}) for n in range(6)]
    assert sorted(answer.status_code for answer in at_once(*posts)) == [302] + [410] * 5


def test_a_link_lasts_three_days(newsroom, client, monkeypatch):
    link, now = link_for(newsroom, newsroom.editor), timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=71))
    assert client.get(link).status_code == 200
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=72))
    assert client.post(link, FIRST).status_code == 410


def test_a_new_link_replaces_the_last(newsroom, client):
    links = [link_for(newsroom, newsroom.editor) for _ in range(2)]
    assert [client.get(link).status_code for link in links] == [410, 200]


def test_a_reset_changes_only_the_password_and_ends_other_sessions(newsroom, reporter, client):
    client.post(link_for(newsroom, newsroom.reporter), {"byline": "Someone else", **twice()})
    assert is_signed_in(client)
    assert not is_signed_in(reporter)
    assert not is_signed_in(sign_in("reporter"))
    assert User.objects.get(username="reporter").byline == "The reporter"


def test_a_link_never_bypasses_a_second_factor(newsroom, reporter, admin):
    key, _ = turn_on_second_factor(reporter)
    assert admin.post(link_for(newsroom, newsroom.reporter), twice()).url == "/sign-in/code"
    assert not is_signed_in(admin)
    admin.post("/sign-in/code", {"code": app_code(key)})
    assert admin.get("/account").context["person"].username == "reporter"


def test_the_sweep_clears_expired_links_and_sessions_and_no_others(newsroom, reporter, admin):
    link_for(newsroom, newsroom.editor)
    link_for(newsroom, newsroom.other_editor)
    SignInLink.objects.filter(user=newsroom.editor.user).update(expires_at=timezone.now())
    Session.objects.filter(pk=reporter.session.session_key).update(expire_date=timezone.now())
    tasks.sweep()
    assert SignInLink.objects.get().user == newsroom.other_editor.user
    assert Session.objects.get().pk == admin.session.session_key
