import time
from functools import partial

import pytest
from django.core.cache import cache

from records.clients import client_address
from tests.web.people.steps import PASSWORD, at_once, give_password, is_signed_in, sign_in

LIMITED = "too many failed attempts"


@pytest.fixture
def editor(newsroom):
    return give_password(newsroom.editor)


def test_signing_in_ignores_the_case_of_the_username_and_signing_out_needs_a_post(editor):
    client = sign_in("Editor")
    assert client.answer.url == "/desk"
    client.get("/sign-out")
    assert is_signed_in(client)
    client.post("/sign-out")
    assert not is_signed_in(client)


@pytest.mark.parametrize("username", ["editor", "nobody", "reporter"])
def test_a_failure_does_not_say_who_has_an_account(editor, username):
    assert "The username or password is wrong" in sign_in(username, "a guess").answer.text


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/account", "/account"), ("https://example.org/", "/desk"), ("//example.org", "/desk")],
)
def test_signing_in_goes_on_to_pages_of_this_site_only(editor, client, wanted, reached):
    form = {"login": "editor", "password": PASSWORD, "next": wanted}
    assert client.post("/sign-in", form).url == reached


@pytest.mark.parametrize("text", ["", "a\0b", "x" * 5000, "<script>"])
def test_nonsense_gets_the_form_back(editor, text):
    answer = sign_in(text, text).answer
    assert "There is a problem" in answer.text
    assert "<script>" not in answer.text


def test_five_wrong_passwords_pause_an_account_from_every_address(editor, monkeypatch):
    for n in range(5):
        assert LIMITED not in sign_in("editor", "a guess", REMOTE_ADDR=f"192.0.2.{n}").answer.text
    assert LIMITED in sign_in("EDITOR ", REMOTE_ADDR="192.0.2.99").answer.text
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert is_signed_in(sign_in("editor"))


@pytest.mark.parametrize(("proxies", "suffix"), [(0, ""), (1, ", 198.51.100.7")])
def test_a_forged_forwarding_header_does_not_lift_the_limit(editor, settings, proxies, suffix):
    settings.PROXY_COUNT = proxies
    answers = [
        sign_in(f"guess{n}", headers={"X-Forwarded-For": f"192.0.2.{n}{suffix}"}).answer
        for n in range(11)
    ]
    assert [LIMITED in answer.text for answer in answers] == [False] * 10 + [True]


def test_one_client_behind_the_proxy_cannot_use_up_the_limit_of_another(editor, settings):
    settings.PROXY_COUNT = 1
    for n in range(31):
        answer = sign_in(f"guess{n}", headers={"X-Forwarded-For": "192.0.2.1"}).answer
    assert answer.status_code == 429
    assert "site.css" in answer.text
    assert is_signed_in(sign_in("editor", headers={"X-Forwarded-For": "192.0.2.2"}))


@pytest.mark.parametrize(
    ("proxies", "forwarded", "expected"),
    [
        (0, "192.0.2.1", "10.0.0.1"),
        (1, "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        (2, "192.0.2.1, 192.0.2.2, 10.0.0.2", "192.0.2.2"),
        (2, "192.0.2.1", "10.0.0.1"),
        (1, "", "10.0.0.1"),
        (1, "unknown", "10.0.0.1"),
        (1, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_the_client_is_whom_our_outermost_proxy_heard(rf, settings, proxies, forwarded, expected):
    settings.PROXY_COUNT = proxies
    request = rf.get("/", REMOTE_ADDR="10.0.0.1", HTTP_X_FORWARDED_FOR=forwarded)
    assert client_address(request) == expected


def test_only_one_of_many_can_add_a_key_to_the_file_cache():
    for key in range(30):
        assert sum(at_once(*[partial(cache.add, f"lock-{key}", True)] * 8)) == 1


def test_a_flood_of_keys_pushes_no_limit_out_of_the_file_cache(settings, tmp_path):
    settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": str(tmp_path)}}
    cache.set("spent", True, -1)
    (tmp_path / "tidied").unlink()
    for key in range(400):  # Django's own starts dropping entries at 300.
        cache.set(key, True)
    assert len(list(tmp_path.glob("*.djcache"))) == 400
