import re
import time
from datetime import timedelta

import pytest
from django.core import serializers
from django.utils import timezone

from records.models import ApiToken, User
from records.services import people
from tests.web.drafting.tab import Page, Tab
from tests.web.people.steps import (
    NEW_PASSWORD,
    PASSWORD,
    app_code,
    is_signed_in,
    logged,
    path_of,
    shown_secret,
    sign_in,
    twice,
)

TOKEN = {"name": "Laptop", "days": "30"}


@pytest.fixture
def an_hour_later(monkeypatch):
    clock = time.time
    return lambda: monkeypatch.setattr(time, "time", lambda: clock() + 3600)


def test_a_new_byline_is_logged_and_leaves_published_records_alone(newsroom, reporter):
    record = newsroom.publish()
    reporter.post("/account/details", {"byline": " The  data desk ", "email": "R@Example.org"})
    user = User.objects.get(username="reporter")
    assert (user.byline, user.email) == ("The data desk", "r@example.org")
    [(*_, comment)] = logged()
    assert (
        comment == "Byline changed from “The reporter” to “The data desk”. Email address changed."
    )
    assert newsroom.export(record)["review"]["logged_by"] == ["The reporter"]


def test_changing_a_password_needs_the_current_one(reporter):
    answer = reporter.post("/account/password", {"current_password": "a guess", **twice()})
    assert list(answer.context["form"].errors) == ["current_password"]
    assert is_signed_in(sign_in("reporter"))


def test_guesses_at_the_current_password_are_limited(reporter):
    for guess in [*"abcde", PASSWORD]:
        answer = reporter.post("/account/password", {"current_password": guess, **twice()})
    assert "too many failed attempts" in answer.text


def test_a_new_password_ends_other_sessions_and_links(newsroom, reporter, client):
    elsewhere = sign_in("reporter")
    link = people.issue_link(user_id=newsroom.reporter.user.pk, actor=newsroom.admin)
    reporter.post("/account/password", {"current_password": PASSWORD, **twice()})
    assert logged() == [("reporter", "password_changed", "reporter", "")]
    assert is_signed_in(reporter)
    assert not is_signed_in(elsewhere)
    assert client.get(path_of(link)).status_code == 410
    assert is_signed_in(sign_in("reporter", NEW_PASSWORD))


def test_a_token_is_shown_once_and_only_its_digest_is_kept(reporter):
    token = shown_secret(reporter.post("/account/tokens/new", TOKEN))
    assert people.user_for_token(token).username == "reporter"
    assert logged() == [("reporter", "token_created", "reporter", "Laptop")]
    page = reporter.get("/account").text
    assert "Laptop" in page
    assert token not in page + serializers.serialize("json", ApiToken.objects.all())


def test_a_token_expires_when_its_owner_chose(reporter, monkeypatch):
    token, now = shown_secret(reporter.post("/account/tokens/new", TOKEN)), timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=29, hours=23))
    assert people.user_for_token(token)
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=30))
    assert people.user_for_token(token) is None


def test_a_token_needs_a_name_and_a_listed_life(reporter):
    answer = reporter.post("/account/tokens/new", {"name": "", "days": "9" * 30})
    assert (answer.status_code, set(answer.context["form"].errors)) == (422, {"name", "days"})


def test_a_token_is_revoked_by_its_owner_or_an_admin_and_nobody_else(newsroom, reporter, admin):
    own, editors = newsroom.token(newsroom.reporter), newsroom.token(newsroom.editor)
    own_id, editors_id = ApiToken.objects.order_by("pk").values_list("pk", flat=True)
    assert reporter.post(f"/account/tokens/{editors_id}/revoke").status_code == 404
    reporter.post(f"/account/tokens/{own_id}/revoke")
    assert people.user_for_token(own) is None
    assert people.user_for_token(editors)
    admin.post(f"/desk/people/{newsroom.editor.user.pk}/tokens/{editors_id}/revoke")
    assert people.user_for_token(editors) is None
    assert [entry[:3] for entry in logged(2)] == [
        ("reporter", "token_revoked", "reporter"),
        ("admin", "token_revoked", "editor"),
    ]


@pytest.mark.parametrize(
    "path",
    [
        "/account/details",
        "/account/tokens/new",
        "/account/second-factor/on",
        "/desk/people/invite",
        "/desk/people/{editor}",
        "/desk/people/{editor}/link",
        "/desk/people/{editor}/deactivate",
        "/desk/people/{editor}/reset-second-factor",
    ],
)
def test_an_unattended_browser_cannot_change_an_account(newsroom, admin, an_hour_later, path):
    an_hour_later()
    answer = admin.post(path.format(editor=newsroom.editor.user.pk))
    assert answer.url.startswith("/account/confirm?")


def test_confirming_the_password_finishes_what_was_typed(reporter, an_hour_later):
    an_hour_later()
    confirm = reporter.post("/account/tokens/new", TOKEN).url
    assert "not your password" in reporter.post(confirm, {"password": "a guess"}).text
    assert people.user_for_token(shown_secret(reporter.post(confirm, {"password": PASSWORD})))


@pytest.mark.parametrize(
    "byline", ["The editor", "THE\u00a0 EDITOR", "The edi\u00adtor", "Ｔhe editor"]
)
def test_another_persons_byline_is_refused(reporter, byline):
    assert "already has this byline" in reporter.post("/account/details", {"byline": byline}).text


def test_people_who_already_share_a_byline_can_still_change_their_details(reporter):
    User.objects.update(byline="The data desk")
    reporter.post("/account/details", {"byline": "The data desk", "email": "r@example.org"})
    assert User.objects.get(username="reporter").email == "r@example.org"


def test_a_username_does_not_become_a_byline_that_is_taken(newsroom):
    user = people.add(username="the editor", role="editor", actor=newsroom.admin)
    assert user.byline == f"Staff member {user.pk}"


def test_a_form_with_an_error_after_confirming_posts_to_its_own_address(reporter, an_hour_later):
    an_hour_later()
    confirm = reporter.post("/account/tokens/new", {"name": "Laptop"}).url
    page = Page().read(reporter.post(confirm, {"password": PASSWORD}).text)
    assert (page.form["action"], dict(page.sent())["name"]) == ("/account/tokens/new", "Laptop")


def test_reloading_a_token_that_was_made_after_confirming_makes_no_other(reporter, an_hour_later):
    an_hour_later()
    confirm = reporter.post("/account/tokens/new", TOKEN | {"csrfmiddlewaretoken": "one"}).url
    for _ in range(2):
        answer = reporter.post(confirm, {"password": PASSWORD, "csrfmiddlewaretoken": "two"})
    assert (answer.url, ApiToken.objects.count()) == ("/account", 1)


def test_reloading_the_second_factors_page_keeps_its_key(reporter):
    address = "/account/second-factor/on"
    key = re.search(r'id="key">([^<]+)', reporter.get(address).text)[1]
    assert key in reporter.get(address).text
    assert reporter.post(address, {"code": app_code(key)}).status_code == 302


def test_signing_out_in_an_old_tab_says_that_you_are_still_signed_in(newsroom, settings):
    tab = Tab("/sign-out", newsroom.reporter)
    tab.client.cookies[settings.CSRF_COOKIE_NAME] = "n" * 32
    assert "You are still signed in" in tab.press("Sign out").words
    assert not is_signed_in(tab.press("Sign out").client)
