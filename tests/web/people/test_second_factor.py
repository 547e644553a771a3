from functools import partial

import pytest
from django.test import Client

from tests.newsroom import Newsroom
from tests.web.people.steps import (
    app_code,
    at_once,
    give_password,
    is_signed_in,
    logged,
    shown_secret,
    sign_in,
    turn_on_second_factor,
)


def gets_in_with(code):
    client = sign_in("reporter")
    assert client.answer.url == "/sign-in/code"
    assert not is_signed_in(client)
    client.post("/sign-in/code", {"code": code})
    return is_signed_in(client)


def test_with_a_second_factor_each_code_from_the_app_works_once(reporter):
    reporter.post("/account/details", {"byline": "The reporter", "email": "r@example.org"})
    key, _ = turn_on_second_factor(reporter)
    assert logged() == [("reporter", "second_factor_changed", "reporter", "Turned on")]
    assert not gets_in_with(app_code(key, seconds_from_now=-120))
    code = app_code(key)
    assert gets_in_with(code)
    assert not gets_in_with(code)


def test_a_wrong_first_code_changes_nothing_and_keeps_the_same_key(reporter):
    before = logged()
    key = reporter.get("/account/second-factor/on").context["key"]
    assert reporter.post("/account/second-factor/on", {"code": "x"}).context["key"] == key
    assert logged() == before
    assert is_signed_in(sign_in("reporter"))


def test_recovery_codes_are_shown_once_work_once_and_can_be_replaced(reporter):
    _, codes = turn_on_second_factor(reporter)
    assert len(set(codes)) == 10
    assert codes[0] not in reporter.get("/account/recovery-codes").text
    assert gets_in_with(codes[0])
    assert not gets_in_with(codes[0])
    assert "9 left" in reporter.get("/account").text
    new_codes = shown_secret(reporter.post("/account/recovery-codes/new", follow=True)).split()
    assert logged()[0][3] == "New recovery codes"
    assert not gets_in_with(codes[1])
    assert gets_in_with(new_codes[1])


def test_guessing_is_limited_however_often_the_password_is_given(reporter):
    key, _ = turn_on_second_factor(reporter)
    assert not any(gets_in_with(guess) for guess in ["1", "2", "٣", "<b>", "5" * 5000])
    assert not gets_in_with(app_code(key))


@pytest.mark.parametrize("form", [{}, {"code": ""}, {"credential": "{}"}])
def test_sending_no_code_asks_for_one(reporter, form):
    turn_on_second_factor(reporter)
    assert "Enter a code" in sign_in("reporter").post("/sign-in/code", form).text


def test_cancelling_the_second_step_lets_someone_else_sign_in(reporter):
    turn_on_second_factor(reporter)
    client = sign_in("reporter")
    client.post("/sign-out")
    assert client.get("/sign-in").status_code == 200


def test_turning_it_off_is_logged(reporter):
    turn_on_second_factor(reporter)
    assert reporter.post("/account/second-factor/off").url == "/account"
    assert logged() == [("reporter", "second_factor_changed", "reporter", "Turned off")]
    assert is_signed_in(sign_in("reporter"))


def test_an_admin_resets_a_lost_second_factor_and_the_lost_phone_is_signed_out(
    newsroom, reporter, admin
):
    turn_on_second_factor(reporter)
    admin.post(f"/desk/people/{newsroom.reporter.user.pk}/reset-second-factor")
    assert logged() == [("admin", "second_factor_changed", "reporter", "Reset")]
    assert not is_signed_in(reporter)
    assert is_signed_in(sign_in("reporter"))


def test_a_sign_in_that_is_half_done_dies_with_a_deactivation(newsroom, reporter, admin):
    key, _ = turn_on_second_factor(reporter)
    client = sign_in("reporter")
    for action in ("deactivate", "reactivate"):
        admin.post(f"/desk/people/{newsroom.reporter.user.pk}/{action}")
    client.post("/sign-in/code", {"code": app_code(key)})
    assert not is_signed_in(client)


def test_a_double_click_turns_it_on_once(transactional_db):
    first, second = sign_in(give_password(Newsroom().reporter).username), Client()
    second.cookies = first.cookies
    form = {"code": app_code(first.get("/account/second-factor/on").context["key"])}
    clicks = [partial(each.post, "/account/second-factor/on", form) for each in (first, second)]
    assert {answer.url for answer in at_once(*clicks)} == {"/account/recovery-codes"}
    assert [entry[1] for entry in logged(2)] == ["user_added", "second_factor_changed"]
