from functools import partial

import pytest
from django.test import Client

from records.domain.refusals import Forbidden
from records.models import User
from records.services import people
from tests.newsroom import Newsroom
from tests.web.people.steps import (
    at_once,
    give_password,
    is_signed_in,
    logged,
    path_of,
    shown_secret,
    sign_in,
)

REMOVALS = [("", {"role": "editor"}), ("/deactivate", {})]


def page_of(actor):
    return f"/desk/people/{actor.user.pk}"


@pytest.mark.parametrize("username", ["EDITOR", " editor", "ｅｄｉｔｏｒ", "ÉDITEUR"])
def test_a_username_that_differs_only_in_case_or_form_is_taken(newsroom, admin, username):
    newsroom.hire("éditeur", "editor")
    answer = admin.post("/desk/people/invite", {"username": username, "role": "editor"})
    assert "already has this username" in answer.text


@pytest.mark.parametrize("role", ["", "owner"])
def test_an_invitation_needs_one_of_the_three_roles(admin, role):
    answer = admin.post("/desk/people/invite", {"username": "newcomer", "role": role})
    assert list(answer.context["form"].errors) == ["role"]
    assert 'value="newcomer"' in answer.text


def test_a_new_role_applies_at_once_to_sessions_and_tokens(newsroom, reporter, admin):
    token = newsroom.token(newsroom.reporter)
    assert reporter.get("/desk/people").status_code == 403
    admin.post(page_of(newsroom.reporter), {"role": "admin"})
    assert logged() == [("admin", "role_changed", "reporter", "Reporter to admin")]
    assert reporter.get("/desk/people").status_code == 200
    assert people.user_for_token(token).is_admin


def test_deactivation_ends_sessions_tokens_and_links_even_after_reactivation(
    newsroom, reporter, admin, client
):
    token = newsroom.token(newsroom.reporter)
    link = path_of(shown_secret(admin.post(f"{page_of(newsroom.reporter)}/link")))
    untouched_meanwhile = sign_in("reporter")

    admin.post(f"{page_of(newsroom.reporter)}/deactivate")
    assert not is_signed_in(reporter)
    assert "deactivated" in sign_in("reporter").answer.text
    assert "is deactivated" in admin.post(f"{page_of(newsroom.reporter)}/link").text

    admin.post(f"{page_of(newsroom.reporter)}/reactivate")
    assert not is_signed_in(untouched_meanwhile)
    assert people.user_for_token(token) is None
    assert client.get(link).status_code == 410
    assert is_signed_in(sign_in("reporter"))
    assert [entry[:3] for entry in logged(2)] == [
        ("admin", "user_deactivated", "reporter"),
        ("admin", "user_reactivated", "reporter"),
    ]


@pytest.mark.parametrize(("action", "form"), REMOVALS)
def test_the_links_that_an_admin_made_go_with_them(newsroom, admin, client, action, form):
    leaver = newsroom.hire("leaver", "admin")
    link = people.issue_link(user_id=newsroom.editor.user.pk, actor=leaver)
    admin.post(page_of(leaver) + action, form)
    assert client.get(path_of(link)).status_code == 410
    with pytest.raises(Forbidden):  # As in a request of theirs that was already under way.
        people.issue_link(user_id=newsroom.editor.user.pk, actor=leaver)


@pytest.mark.parametrize(("action", "form"), REMOVALS)
def test_the_last_admin_stays_until_another_can_sign_in(newsroom, admin, action, form):
    successor = newsroom.hire("successor", "admin", joined=False)
    assert "last admin" in admin.post(page_of(newsroom.admin) + action, form, follow=True).text
    assert User.objects.get(username="admin").is_admin
    give_password(successor)
    assert admin.post(page_of(newsroom.admin) + action, form, follow=True).status_code == 200
    assert not User.objects.get(username="admin").is_admin


@pytest.mark.parametrize(("action", "form"), REMOVALS)
@pytest.mark.parametrize("each_other", [True, False])
def test_two_admins_acting_together_leave_one(transactional_db, action, form, each_other):
    admins = [Newsroom.hire(name, "admin") for name in ("first", "second")]
    browsers = [Client(), Client()]
    for browser, actor in zip(browsers, admins, strict=True):
        browser.force_login(actor.user)
    targets = admins[::-1] if each_other else admins
    at_once(
        *(
            partial(browser.post, page_of(target) + action, form)
            for browser, target in zip(browsers, targets, strict=True)
        )
    )
    assert User.objects.filter(role="admin", is_active=True).count() == 1


@pytest.mark.parametrize("user_id", [0, 10**30])
def test_an_unknown_person_is_not_found(admin, user_id):
    assert admin.get(f"/desk/people/{user_id}").status_code == 404
    assert admin.post(f"/desk/people/{user_id}/deactivate").status_code == 404
    assert admin.post(f"/desk/people/{user_id}/tokens/{user_id}/revoke").status_code == 404
