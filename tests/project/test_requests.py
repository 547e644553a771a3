"""What happens to a request before and after its view, with views that fail on purpose."""

import errno
import logging

import pytest
from django.db import IntegrityError, OperationalError
from django.http import HttpResponse
from django.urls import path

from dnwm import urls
from dnwm.backends.logs import DiscreetFormatter

MB, GB = 2**20, 2**30
PRIVATE = "-".join(["private", "marker"])
FAULTS = {
    "full": OSError(errno.ENOSPC, "No space left on device"),
    "absent": OperationalError("connection refused"),
    "bug": IntegrityError(f"Failing row contains ({PRIVATE})"),
}


def fail(request, fault, secret=""):
    raise FAULTS[fault]


def accept(request):
    return HttpResponse()


urlpatterns = [
    *(path(route, accept) for route in ("api/v1/tallies", "api/v1/echo", "echo")),
    path("api/v1/fail/<fault>", fail),
    path("fail/<fault>/<secret>", fail),
    *urls.urlpatterns,
]
handler400, handler404, handler500 = urls.handler400, urls.handler404, urls.handler500


@pytest.fixture(autouse=True)
def failing_views(settings, client):
    settings.ROOT_URLCONF = __name__
    client.raise_request_exception = False


@pytest.mark.parametrize(
    ("route", "length", "status"),
    [
        ("/api/v1/echo", MB, 200),
        ("/api/v1/echo", MB + 1, 413),
        ("/echo", MB + 1, 413),
        ("/api/v1/calculate", 32 * MB + 1, 413),
        ("/api/v1/tallies", GB, 200),
        ("/api/v1/tallies", GB + 1, 413),
        ("/desk/tallies", GB + 1, 413),
        ("/echo", "lots", 400),
    ],
)
def test_a_body_is_judged_by_its_declared_length(client, route, length, status):
    assert client.generic("POST", route, CONTENT_LENGTH=str(length)).status_code == status


def test_a_strangers_upload_is_turned_away_unread(client):
    answer = client.generic("POST", "/desk/tallies", CONTENT_LENGTH=str(GB))
    assert answer.status_code == 302
    assert not answer.wsgi_request._read_started


def test_the_api_refuses_with_a_problem_and_the_site_with_a_page(client):
    problem = client.generic("POST", "/api/v1/echo", HTTP_TRANSFER_ENCODING="chunked")
    assert problem["Content-Type"] == "application/problem+json"
    assert problem.json()["status"] == problem.status_code == 411
    page = client.generic("POST", "/echo", CONTENT_LENGTH=str(2 * MB))
    assert "1 MB" in page.text
    assert "site.css" in page.text


def test_an_unknown_host_is_told_which_setting_to_change(client):
    answer = client.get("/echo", HTTP_HOST="elsewhere.example.org")
    assert answer.status_code == 400
    assert "DNWM_SITE_URL" in answer.text


@pytest.mark.parametrize(("fault", "status"), [("full", 503), ("absent", 503), ("bug", 500)])
def test_an_outage_is_told_apart_from_a_bug(client, fault, status):
    assert client.get(f"/api/v1/fail/{fault}").json()["status"] == status
    assert client.get(f"/fail/{fault}/page").status_code == status


def test_the_log_says_what_failed_but_not_what_it_was_given(client, caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    with caplog.at_level(logging.ERROR):
        client.get(f"/fail/bug/{PRIVATE}?key={PRIVATE}")
    assert "GET /fail/<fault>/<secret> answered 500" in caplog.text
    assert "IntegrityError" in caplog.text
    assert "in fail\n" in caplog.text
    assert PRIVATE not in caplog.text


def test_pages_allow_nothing_inline_or_from_elsewhere(client):
    policy = client.get("/echo")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
