"""What holds for every endpoint: roles, bodies, caching, CORS and odd addresses."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from rest_framework.response import Response
from rest_framework.test import APIRequestFactory

from records.api import openapi
from records.api.views.base import ViewSet
from records.models import ApiToken, Revision, User
from records.services import notices, reports
from tests.api.clients import Api, errors
from tests.newsroom import document

PUBLIC_READS = [
    "records",
    "records/{id}",
    "records/{id}.csv",
    "records/{id}/editions/{n}",
    "dataset.jsonl",
    "dataset.csv",
    "changes",
    "records/{id}/findings",
    "changes/{index}/export",
    "ledger/checkpoint",
    "ledger/key",
    "ledger/inclusion",
    "ledger/consistency",
    "sources",
    "sources/{slug}",
    "corrections",
    "corrections.csv",
    "records/{id}/reports/{reference}",
    "schema",
    "document.schema.json",
    "export.schema.json",
]
QUERIES = {"ledger/inclusion": "?index=0&size=1", "ledger/consistency": "?from=1&to=1"}


def operations():
    paths = openapi.document()["paths"]
    return [(method.upper(), path[1:]) for path in paths for method in paths[path]]


@pytest.fixture
def record(newsroom):
    return newsroom.publish(document("kgw"))


@pytest.fixture
def address(newsroom, record):
    values = {"id": record.pk, "n": 1, "index": 0, "slug": "synthid-toolkit"}
    data = {"formula": "A rate", "evidence": "A paper"}
    report = reports.receive(record_id=record.pk, data=data, client="", actor=newsroom.editor)
    values["reference"] = report.reference
    return lambda path: re.sub(
        r"\{(\w+)\}", lambda name: str(values.get(name[1], 1)), path + QUERIES.get(path, "")
    )


def test_each_request_needs_exactly_the_role_that_the_openapi_gives(
    newsroom, public, reporter, editor, address
):
    """Which role that should be is in tests/test_routes.py."""
    callers = [public, reporter, editor, Api(newsroom.token(newsroom.admin))]
    refusals = {"public": [], "reporter": [401], "editor": [401, 403], "admin": [401, 403, 403]}

    for method, path in operations():
        described = openapi.document()["paths"][f"/{path}"][method.lower()]
        [role] = described.get("security", [{"token": ["public"]}])[0]["token"]
        expected = refusals[role]
        statuses = [caller.request(method, address(path)).status_code for caller in callers]
        assert statuses[: len(expected)] == expected, (method, path)
        assert not {401, 403} & set(statuses[len(expected) :]), (method, path)


def test_a_handler_that_declares_no_role_is_closed_even_to_an_admin(newsroom):
    class Forgotten(ViewSet):
        def list(self, request):
            return Response("private")

    headers = {"Authorization": f"Bearer {newsroom.token(newsroom.admin)}"}
    view = Forgotten.as_view({"get": "list"})

    assert view(APIRequestFactory().get("/", headers=headers)).status_code == 403


def test_only_a_live_token_in_a_bearer_header_opens_the_staff_api(newsroom, public):
    token = newsroom.token(newsroom.reporter)
    public.client.force_login(newsroom.admin.user)

    for header in ["", "Bearer", "Bearer wrong", "Bearer \xff\xfe", f"Basic {token}", token]:
        refused = public.get(f"evaluations?token={token}", authorization=header)
        assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer"), header
    assert public.get("evaluations", authorization=f"bearer  {token}").status_code == 200


def test_an_expired_token_or_a_deactivated_person_is_only_the_public(newsroom, reporter, editor):
    ApiToken.objects.filter(user=newsroom.reporter.user).update(
        expires_at=timezone.now() - timedelta(seconds=1)
    )
    User.objects.filter(pk=newsroom.editor.user.pk).update(is_active=False)

    for caller in (reporter, editor):
        assert caller.get("evaluations").status_code == 401
        assert caller.post("calculate", document()).status_code == 200


def test_an_empty_or_unlabelled_body_is_never_an_empty_document(newsroom, reporter):
    address = f"evaluations/{newsroom.draft().pk}"
    tag = reporter.get(address)["ETag"]

    assert reporter.post("evaluations").status_code == 400
    assert reporter.put(address, if_match=tag).status_code == 400
    assert reporter.put(address, if_match=tag, transfer_encoding="chunked").status_code == 411
    assert reporter.put(address, b"{}", content_type="text/plain", if_match=tag).status_code == 415
    assert reporter.put(address, b" " * (2**20 + 1), if_match=tag).status_code == 413
    for body in [b" ", b"null", b"[]", b'""']:
        assert errors(reporter.put(address, body, if_match=tag))[0][0] == ""
    assert Revision.objects.count() == 1


@pytest.mark.parametrize(
    "body",
    [b"{", b"\xff\xff", b"[" * 100_000, b'{"prevalence": 1e999}', b'{"title": "a", "title": "b"}'],
    ids=["cut short", "not text", "deep", "infinite", "repeated key"],
)
def test_json_that_cannot_be_trusted_is_refused(reporter, body):
    assert [code for _, code in errors(reporter.post("evaluations", body))] == ["invalid"]


def test_the_accept_header_and_a_charset_change_nothing(public):
    response = public.post(
        "calculate?format=xml",
        document(),
        content_type="Application/JSON; charset=utf-8",
        accept="text/html",
    )

    assert (response.status_code, response["Content-Type"]) == (200, "application/json")


@pytest.mark.parametrize("odd", ["%00", "a%00b", "9" * 19, "9" * 5000, "-1", "%FF", "%0A", "²"])
def test_an_odd_path_is_not_found(editor, address, odd):
    for method, path in operations():
        for parameter in re.findall(r"\{\w+\}", path):
            target = address(path.replace(parameter, odd))
            status = editor.request(method, target, {}, if_match='"1"').status_code
            # A body is checked before the thing that it is about is looked up.
            assert status == 404 or (method, status) == ("POST", 422), target


def test_a_public_read_revalidates_by_its_etag(public, address):
    for path in PUBLIC_READS:
        first = public.get(address(path))
        weakened = f'"other", W/{first["ETag"].removeprefix("W/")}'
        again = public.get(address(path), if_none_match=weakened)

        assert (first.status_code, again.status_code, again.content) == (200, 304, b""), path
        assert first["Cache-Control"] == again["Cache-Control"] == "no-cache"
        assert (again["ETag"], again.get("Link")) == (first["ETag"], first.get("Link"))
        assert public.get(address(path), if_none_match='"other"').status_code == 200


def test_a_change_to_a_record_changes_every_etag_that_covers_it(newsroom, public, record, address):
    covering = [*PUBLIC_READS[:7], "ledger/checkpoint"]
    tags = {path: public.get(address(path))["ETag"] for path in covering}

    newsroom.act(notices.withdraw, record, reason="The wrong key was used.")

    for path, tag in tags.items():
        assert public.get(address(path), if_none_match=tag).status_code == 200, path


def test_a_missing_record_is_revalidated_and_nothing_else_is_stored(public, editor, address):
    assert public.get("records/soon")["Cache-Control"] == "no-cache"
    for method, path in operations():
        if method != "GET" or path not in PUBLIC_READS:
            for caller in (public, editor):
                assert caller.request(method, address(path))["Cache-Control"] == "no-store", path


def test_other_sites_can_read_and_calculate_but_not_act_as_staff(public, editor, address):
    origin = "https://elsewhere.example"
    for method, path in operations():
        response = editor.request(method, address(path), origin=origin)
        if path in [*PUBLIC_READS, "calculate"]:
            assert response["Access-Control-Allow-Origin"] == "*"
            assert response["Access-Control-Expose-Headers"] == "ETag, Link"
        else:
            assert "Access-Control-Allow-Origin" not in response, path

    asked = public.request("OPTIONS", "sources", origin=origin, access_control_request_method="GET")
    allowed = asked["Access-Control-Allow-Headers"].split(", ")
    assert {"Content-Type", "If-None-Match"} <= set(allowed)
    assert "Authorization" not in allowed
    assert "Access-Control-Allow-Credentials" not in asked


def test_head_gives_the_headers_of_get(public, reporter, address):
    for path in [*PUBLIC_READS, "evaluations/{id}"]:
        head, get = (reporter.request(method, address(path)) for method in ("HEAD", "GET"))
        assert (head.status_code, head.getvalue()) == (200, b"")
        assert dict(head.headers) == dict(get.headers), path
    assert public.request("HEAD", address("evaluations/{id}")).status_code == 401


def test_options_and_a_wrong_method_list_what_is_allowed(public, address):
    for path, allowed in [
        ("records/{id}", "GET, HEAD, OPTIONS"),
        ("calculate", "POST, OPTIONS"),
        ("evaluations/{id}", "GET, PUT, HEAD, OPTIONS"),
    ]:
        for method, status in [("OPTIONS", 200), ("DELETE", 405), ("DISPATCH", 405)]:
            response = public.request(method, address(path))
            assert (response.status_code, response["Allow"]) == (status, allowed)
        assert response["Content-Type"] == "application/problem+json"
        assert response.json()["title"] == "Method Not Allowed"


def test_stored_bytes_take_one_query(public, address, django_assert_num_queries):
    for path in [*PUBLIC_READS[:4], "changes", "changes/{index}/export", "ledger/checkpoint"]:
        with django_assert_num_queries(1):
            public.get(address(path))


def test_no_read_makes_more_queries_as_the_register_grows(newsroom, editor, record, address):
    def grow():
        newsroom.correct(record, document("kgw", title=f"Title {Revision.objects.count()}"))
        other = newsroom.publish(document("kgw"))
        report = {"formula": "A rate", "evidence": "A paper"}
        reports.receive(record_id=other.pk, data=report, client="", actor=newsroom.editor)
        newsroom.review_source("nist-proportion-intervals", "changed")
        newsroom.work()

    def counts():
        for path in (path for method, path in operations() if method == "GET"):
            with CaptureQueriesContext(connection) as queries:
                editor.get(address(path).replace("jobs/1", "jobs/0")).getvalue()
            yield path, len(queries)

    grow()
    few = dict(counts())
    for _ in range(3):
        grow()

    assert dict(counts()) == few
    assert max(few.values()) <= 5
