"""Accounts on a real `dnwm serve`, which has two web processes."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.newsroom import document
from tests.servers import new_installation
from tests.web.people.steps import NEW_PASSWORD, shown_secret, twice


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Behind one proxy, with a reporter who was added before its first start."""
    with new_installation(tmp_path_factory.mktemp("accounts"), DNWM_PROXY_COUNT="1") as site:
        site.token("reporter")
        site.serve()
        yield site


def post(site, path, form, **options):
    """From a new browser, on a new connection."""
    csrf = "a" * 32
    with httpx.Client(base_url=site.url, timeout=60, trust_env=False) as client:
        client.cookies["csrftoken"] = csrf
        return client.post(path, data=form | {"csrfmiddlewaretoken": csrf}, **options)


def test_someone_added_before_the_first_start_can_use_their_token(site):
    assert site.api("reporter").get("evaluations").status_code == 200


def test_bad_input_to_adduser_exits_with_one_and_a_plain_message(site):
    result = site.run("adduser", "new", "--role", "owner", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "CommandError: Choose reporter, editor or admin.\n"


def test_outside_the_demo_nobody_can_act_as_a_role(site):
    assert post(site, "/demo/act-as", {"role": "admin"}).status_code == 404
    assert "demo-bar" not in site.client.get("/sign-in").text


def test_simultaneous_guesses_at_one_account_are_counted_across_processes(site):
    def guess(n):
        form = {"login": "a-target", "password": f"guess {n}"}
        return post(site, "/sign-in", form, headers={"X-Forwarded-For": f"192.0.2.{n}"}).text

    with ThreadPoolExecutor(24) as pool:
        pages = list(pool.map(guess, range(24)))
    assert sum("password is wrong" in page for page in pages) == 5
    assert sum("too many failed attempts" in page for page in pages) == 19


def test_a_forged_header_line_before_the_proxys_own_does_not_lift_the_limit(site):
    def attempt(n):
        headers = [("X-Forwarded-For", f"203.0.113.{n}"), ("X-Forwarded-For", "198.51.100.1")]
        return post(site, "/sign-in", {}, headers=headers).status_code

    assert [attempt(n) for n in range(31)] == [200] * 30 + [429]


def test_the_log_holds_no_document_token_password_or_link(site):
    link = site.run("adduser", "logged", "--role", "editor").stdout.split()[-1]
    site.client.get(link)
    site.client.post(link, data=twice())  # Fails the CSRF check, which Django logs.
    site.client.put(link)
    site.client.get(link, headers={"Host": "elsewhere.example"})
    site.client.get(f"{link}/mistyped")
    with socket.create_connection(("127.0.0.1", site.port)) as cut_short:
        request = f"POST {link} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\npassword="
        cut_short.sendall(request.encode())
    joined = post(site, link, {"byline": "An editor", **twice()})
    assert joined.status_code == 302
    session = joined.cookies["sessionid"]
    page = post(
        site,
        "/account/tokens/new",
        {"name": "Script", "days": "1"},
        headers={"Cookie": f"sessionid={session}; csrftoken={'a' * 32}"},
    )
    token = shown_secret(page)
    api = {"url": "/api/v1/evaluations", "headers": {"Authorization": f"Bearer {token}"}}
    assert site.client.post(**api, json=document(title="Embargoed")).status_code == 201
    assert site.client.post(**api, json=document(input_basis="Embargoed")).status_code == 422

    log = site.server.output
    assert "/welcome/<secret> answered 403" in log
    for secret in (link.rpartition("/")[2], token, session, NEW_PASSWORD, "Embargoed"):
        assert secret not in log
    # The one exception, printed for whoever starts a site that has no admin yet.
    assert len(re.findall(r"/welcome/[\w-]{43}", log)) == 1
