"""Accounting for corrections: the page, its feed, the CSV, the API, and readers' reports."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from records.models import Note, ReaderReport
from records.selectors import corrections
from records.services import notices, redaction, reports
from tests.api.clients import Api, errors
from tests.newsroom import READER, document
from tests.web.public.reading import texts
from tests.web.reading import words

NEWEST_FIRST = ["withdrawal", "rerun", "redaction", "note", "correction"]


@pytest.fixture
def record(newsroom):
    record = newsroom.publish(document(summary="By Zelda"))
    newsroom.correct(record, document(summary="By Zelda", title="Two"))
    newsroom.act(notices.add_note, record, text="=The vendor disputes this.")
    newsroom.act(redaction.redact_evaluation, record, text="Zelda", reason="A name.")
    newsroom.save(record, document(title="Embargoed"))
    newsroom.act(redaction.redact_evaluation, record, text="Embargoed", reason="Never public.")
    newsroom.publish(document(supersedes=record.pk))
    newsroom.act(notices.withdraw, record, reason="A duplicate.")
    return record


def report(record):
    data = {"formula": "Their formula", "evidence": "Their evidence", "contact": "Their phone"}
    return reports.receive(record_id=record.pk, data=data, client="", actor=READER)


def test_every_kind_is_in_the_api_the_csv_the_feed_and_the_page(newsroom, record, client):
    listed = list(Api().every("corrections?limit=2"))
    assert [notice["kind"] for notice in listed] == NEWEST_FIRST
    assert {(notice["record"], notice["title"]) for notice in listed} == {(record.pk, "Two")}
    assert [notice["edition"] for notice in listed] == [None] * 4 + [2]
    assert listed[1]["rerun"] == newsroom.export(record)["superseded_by"]
    changes = newsroom.export(record)["corrections"][0]["changes"]
    assert listed[-1]["changes"] == changes

    table = Api().get("corrections.csv").getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["kind"] for row in rows] == NEWEST_FIRST
    assert rows[3]["reason"] == "'=The vendor disputes this."
    assert json.loads(rows[-1]["changes"]) == changes

    feed = client.get("/corrections.atom").content
    assert [title.split()[0].lower() for title in texts(feed, "title")[1:]] == NEWEST_FIRST
    assert len(set(texts(feed, "id"))) == 6
    page = words(client.get("/corrections"))
    assert "The vendor disputes this." in page
    assert "Never public." not in page + table


def test_a_reruns_notice_says_when_that_rerun_no_longer_stands(newsroom, client):
    record = newsroom.publish()
    rerun = newsroom.publish(document(supersedes=record.pk))
    [before] = corrections.newest_first(corrections.Filters(kind="rerun")).items
    assert before.reason == "A rerun replaced it."

    newsroom.act(notices.withdraw, rerun, reason="The wrong key was used.")
    [after] = corrections.newest_first(corrections.Filters(kind="rerun")).items
    assert after.at == before.at == before.updated_at < after.updated_at
    for path in ("corrections", "corrections.atom", "api/v1/corrections", "api/v1/corrections.csv"):
        assert b"That rerun no longer stands in its place." in client.get(f"/{path}").getvalue()


def test_totals_cover_every_page_and_follow_the_filters(record, client):
    totals = Api().get("corrections?limit=1").json()["totals"]
    assert totals == dict.fromkeys(NEWEST_FIRST, 1) | {"clarification": 0, "update": 0}
    notes = Api().get("corrections?kind=note").json()
    assert (len(notes["results"]), notes["totals"]) == (1, {"note": 1})
    assert len(texts(client.get("/corrections.atom?kind=note").content, "summary")) == 1
    assert "A duplicate." not in words(client.get("/corrections?kind=note"))


def test_dates_are_days_in_the_newsrooms_zone_with_both_ends_included(newsroom, settings):
    settings.TIME_ZONE, record = "America/New_York", newsroom.publish()
    for hour in (3, 4):  # 23:00 on 30 June, and midnight
        at = datetime(2026, 7, 1, hour, tzinfo=UTC)
        Note.objects.create(evaluation=record, text=str(hour), by="An editor", added_at=at)
    for query, found in [("until=2026-06-30", ["3"]), ("since=2026-07-01&until=2026-07-01", ["4"])]:
        assert [each["reason"] for each in Api().every(f"corrections?{query}")] == found


def test_a_bad_filter_is_an_error_and_not_everything(record, client):
    assert errors(Api().get("corrections?kind=typo")) == [("/kind", "invalid")]
    assert errors(Api().get("corrections?cursor=x")) == [("/cursor", "invalid")]
    assert Api().get(f"corrections?cursor={'9' * 17}-1").status_code == 200
    page = client.get("/corrections?since=soon")
    assert page.status_code == 422
    assert "A duplicate." not in words(page)
    assert client.get("/corrections.atom?kind=typo").status_code == 422


def test_editors_see_how_many_reports_came_and_how_long_they_took(newsroom, client):
    record, editor = newsroom.publish(), Api(newsroom.token(newsroom.editor))
    assert editor.get("reports/figures").json()["median_hours_to_close"] is None
    at = datetime(2026, 7, 1, 12, tzinfo=UTC)
    for hours in (1, 2, 48):
        ReaderReport.objects.filter(pk=report(record).pk).update(
            received_at=at, closed_at=at + timedelta(hours=hours), outcome="no_change"
        )
    report(record)
    figures = editor.get("reports/figures").json()
    assert (figures["received"], figures["open"], figures["outcomes"]["no_change"]) == (4, 1, 3)
    assert (figures["median_hours_to_close"], figures["longest_hours_to_close"]) == (2, 48)
    assert editor.get("reports/figures?since=2026-07-02").json()["received"] == 1
    for who, shown in [(newsroom.reporter, False), (newsroom.editor, True)]:
        client.force_login(who.user)
        assert ("2 hours" in words(client.get("/corrections"))) == shown
    assert "2 hours" in words(client.get("/desk/reports"))
    assert "The longest took 48 hours." in words(client.get("/desk/reports"))


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        (20, "under a minute"),
        (65, "1 minute"),
        (150.5, "3 minutes"),
        (3590, "1 hour"),
        (5400, "1.5 hours"),
    ],
)
def test_a_time_to_close_is_in_a_unit_that_suits_it(newsroom, editor, seconds, shown):
    made = report(newsroom.publish())
    closed_at = made.received_at + timedelta(seconds=seconds)
    ReaderReport.objects.update(closed_at=closed_at, outcome="no_change")
    assert f"The longest took {shown}." in words(editor.get("/desk/reports"))


def test_a_receipt_shows_the_outcome_and_the_reply_and_nothing_else(newsroom, client):
    record, other = newsroom.publish(), newsroom.publish()
    reference = report(record).reference
    page, api = (
        f"/records/{record.pk}/report/{reference}",
        f"records/{record.pk}/reports/{reference}",
    )
    assert Api().get(api).json()["outcome"] is None
    newsroom.correct(record, document(title="Two"))
    closing = {"outcome": "corrected", "edition": 2, "note": "Their mistake", "reply": "Thank you."}
    reports.close(reference=reference, data=closing, actor=newsroom.editor)

    shown, receipt = words(client.get(page)), Api().get(api)
    assert "The record was corrected" in shown
    assert "Thank you." in shown
    assert (receipt.json()["corrected_in"], receipt.json()["reply"]) == (2, "Thank you.")
    assert "Their" not in shown + receipt.text
    assert Api().get(api.replace(record.pk, other.pk)).status_code == 404
