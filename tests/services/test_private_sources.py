"""A private source could give away a held story, so no public answer may depend on it."""

import pytest

from records.selectors import sources as registered
from records.services import notices, redaction, sources
from tests.api.clients import Api
from tests.newsroom import document

SOURCE = {"slug": "leak", "title": "Acme's leaked memo", "url": "https://example.org/memo"}
PUBLIC = [
    *("/", "/?source=leak", "/?q=memo", "/method", "/corrections"),
    *("/api/v1/sources", "/api/v1/sources?limit=3", "/api/v1/sources?cursor=le"),
    *("/api/v1/sources/leak", "/api/v1/records?source=leak", "/api/v1/dataset.jsonl"),
    "/api/v1/changes",
]


@pytest.fixture
def source(newsroom):
    return sources.add(data=SOURCE, actor=newsroom.reporter)


def test_no_public_answer_changes_while_the_story_is_held(newsroom, client):
    record = newsroom.publish(document("kgw"))
    scenario = document(sources=["leak"])

    def answers():
        read = [client.get(path) for path in (*PUBLIC, f"/records/{record.pk}")]
        read += [client.post(f"/api/v1/sources/leak/{step}") for step in ("reviews", "redact")]
        read += [client.post("/api/v1/sources", SOURCE, "application/json")]
        calculated = client.post("/api/v1/calculate", scenario, "application/json").json()
        return [*(each.getvalue().decode() for each in read), calculated.get("sources")]

    before = answers()
    sources.add(data=SOURCE, actor=newsroom.reporter)
    newsroom.approve(newsroom.submit(newsroom.draft(scenario)), hold=True)
    for now, then in zip(answers(), before, strict=True):
        assert now == then
    assert "leak" not in [each.slug for each in registered.due()]


def test_staff_read_it_uncached_and_a_bad_token_is_a_readers(newsroom):
    reporter = Api(newsroom.token(newsroom.reporter))
    read = reporter.get(reporter.post("sources", SOURCE | {"private": False})["Location"])
    assert (read.json()["public"], read["Cache-Control"]) == (False, "no-store")
    assert "leak" in [each["slug"] for each in reporter.every("sources")]
    assert Api("expired").get("sources/leak").status_code == 404


def test_publishing_a_record_that_cites_it_makes_it_public_for_good(newsroom, source):
    record = newsroom.publish(document(sources=["leak"]))
    newsroom.correct(record, document())
    newsroom.act(notices.withdraw, record, reason="A duplicate.")
    assert Api().get("sources/leak").json()["public"] is True


def test_a_review_makes_it_public_without_its_private_past(newsroom, source):
    change = {"title": "Acme's memo, from Zelda", "reason": "Zelda asked."}
    sources.correct(slug="leak", data=change, actor=newsroom.editor)
    request = {"text": "Zelda", "reason": "It named our informant."}
    redaction.redact_source(slug="leak", data=request, actor=newsroom.editor)
    newsroom.review_source("leak")
    read = Api().get("sources/leak").json()
    assert read["title"] == "Acme's memo, from [redacted]"
    assert read["corrections"] == read["redactions"] == []


@pytest.mark.parametrize(
    ("role", "ticked", "status"),
    [("reporter", {}, 404), ("editor", {"private": "on"}, 404), ("editor", {}, 200)],
)
def test_the_form_adds_it_privately_for_a_reporter_or_on_request(
    newsroom, client, role, ticked, status
):
    client.force_login(getattr(newsroom, role).user)
    page = client.post("/desk/new-source", SOURCE | ticked, follow=True)
    assert ("Only staff can see this source" in page.text) == (status == 404)
    assert Api().get("sources/leak").status_code == status
