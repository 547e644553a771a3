import csv
import io
import json
import re

import pandas as pd
import polars as pl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records.selectors import records
from records.services import notices
from tests.newsroom import document


def table(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def test_each_line_is_a_current_export_and_scenarios_must_be_asked_for(newsroom, public):
    first, second, gone = (newsroom.publish(document("kgw")) for _ in range(3))
    scenario = newsroom.publish()
    newsroom.correct(first, document("kgw", title="A line\u2028separator"))
    newsroom.act(notices.withdraw, gone, reason="A duplicate.")

    def lines(*evaluations):
        return b"".join(public.get(f"records/{each.pk}").content + b"\n" for each in evaluations)

    assert public.get("dataset.jsonl").getvalue() == lines(second, first)
    assert public.get("dataset.jsonl?input_basis=").getvalue() == lines(second, first)
    assert public.get("dataset.jsonl?input_basis=illustrative").getvalue() == lines(scenario)
    assert public.get("dataset.jsonl?status=withdrawn").getvalue() == lines(gone)


@pytest.mark.parametrize("already", [0, 2])
def test_the_link_leads_to_everything_that_lands_after_the_download_began(
    newsroom, public, already
):
    for _ in range(already):
        newsroom.publish(document("kgw"))

    download = public.get("dataset.jsonl")
    late = newsroom.publish(document("kgw"))
    download.getvalue()

    [address] = re.findall(r'<(.+)>; rel="changes"', download["Link"])
    assert [entry["record"] for entry in public.get(address).json()["results"]] == [late.pk]


def test_a_download_reads_one_batch_at_a_time(newsroom, public, monkeypatch):
    monkeypatch.setattr(records, "BATCH", 2)
    published = [newsroom.publish(document("kgw")).pk for _ in range(5)]
    lines = iter(public.get("dataset.jsonl").streaming_content)

    with CaptureQueriesContext(connection) as queries:
        progress = [(json.loads(line)["id"], len(queries)) for line in lines]

    assert progress == list(zip(published[::-1], [1, 1, 2, 2, 3], strict=True))


def test_pandas_reads_the_articles_scenario_as_numbers(newsroom, public):
    newsroom.publish()

    content = public.get("dataset.csv?input_basis=illustrative").getvalue()
    [row] = pd.read_csv(io.BytesIO(content)).to_dict("records")

    assert (row["input_basis"], row["status"]) == ("illustrative", "published")
    assert (row["cautions"], row["tp"], row["unresolved_positives"]) == ("illustrative", 60, 0)
    assert pd.isna(row["detection_rate_interval_low"])
    expected = {
        "detection_rate": 0.6,
        "false_positive_rate": 0.02,
        "sample_precision": 0.9677,
        "change_points": -30,
        "retention": 0.6111,
        "hypothetical_precision": 0.2326,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=5e-5)


def test_a_row_keeps_its_own_cautions_and_leaves_undefined_rates_empty(newsroom, public):
    [usual] = document()["conditions"]
    unscored = {name: value for name, value in usual.items() if name != "paired"} | {
        "key": "short",
        "counts": {"tp": 0, "fn": 0, "fp": 0, "tn": 10},
        "unresolved": [
            {"cohort": "positive", "reason": "Too short", "count": 7},
            {"cohort": "positive", "reason": "An error", "count": 2},
        ],
    }
    record = newsroom.publish(document(conditions=[usual, unscored]))

    first, second = table(public.get(f"records/{record.pk}.csv"))

    assert first["cautions"] == "illustrative"
    assert set(second["cautions"].split()) == {
        "illustrative",
        "no_false_positives",
        "unresolved_examples",
    }
    assert (second["unresolved_positives"], second["unresolved_controls"]) == ("9", "0")
    assert (second["detection_rate"], second["sample_precision"]) == ("", "")
    assert second["false_positive_rate"] == "0"


def test_typed_text_never_runs_as_a_formula(newsroom, public):
    typed = {"/conditions/0/name": "-2+3", "/conditions/0/operation": 'Café, "au"\nlait'}
    record = newsroom.publish(document(title="=1+1", changes=typed))

    response = public.get(f"records/{record.pk}.csv")

    [row] = table(response)
    assert (row["title"], row["condition_name"], row["change_points"]) == ("'=1+1", "'-2+3", "-30")
    assert row["operation"] == 'Café, "au"\nlait'
    assert response["Content-Disposition"] == f'attachment; filename="record-{record.pk}.csv"'


def test_every_column_is_filled_by_some_record(newsroom, public):
    full = document("kgw", prevalence=0.01, independent_trials=True, limits=["Small."])
    full["reported_in"] = "https://example.org/report"
    full["counted_by"] = "Our data desk"
    full["threshold"]["target_false_positive_rate"] = 0.01
    full["conditions"].append(
        document()["conditions"][0]
        | {
            "not_run": {"positives": 1, "controls": 1, "reason": "Lost."},
            "unresolved": [
                {"cohort": cohort, "reason": "Too short", "count": 1}
                for cohort in ("positive", "control")
            ],
        }
    )
    record = newsroom.publish(full)
    newsroom.publish(document("kgw", supersedes=record.pk))
    newsroom.act(notices.withdraw, record, reason="Replaced.")

    rows = table(public.get("dataset.csv?status=withdrawn"))

    assert len(rows) == len(full["conditions"])
    assert [name for name in rows[0] if not any(row[name] for row in rows)] == []


def test_a_column_with_a_missing_number_is_still_numeric(newsroom, public):
    [paired] = document()["conditions"]
    unpaired = {name: value for name, value in paired.items() if name != "paired"} | {"key": "b"}
    record = newsroom.publish(document(conditions=[unpaired, paired]))

    content = public.get(f"records/{record.pk}.csv").getvalue()

    assert pl.read_csv(content)["change_points"].to_list() == [None, -30]
    assert pd.read_csv(io.BytesIO(content))["change_points"].dtype == float


@pytest.fixture
def every_export_is_large(monkeypatch):
    monkeypatch.setattr(records, "PAGE_BYTES", 1)
    records._page_query.cache_clear()
    yield
    records._page_query.cache_clear()


def test_large_exports_are_read_one_at_a_time(newsroom, public, every_export_is_large):
    published = [newsroom.publish(document("kgw")).pk for _ in range(3)][::-1]
    lines = iter(public.get("dataset.jsonl").streaming_content)

    with CaptureQueriesContext(connection) as queries:
        progress = [(json.loads(line)["id"], len(queries)) for line in lines]
    page = public.client.get("/api/v1/records")

    assert progress == list(zip(published, [2, 3, 4], strict=True))
    assert page.streaming
    assert [export["id"] for export in json.loads(page.getvalue())["results"]] == published


def test_a_large_export_redacted_during_a_download_is_sent_without_the_text(
    newsroom, public, editor, every_export_is_large
):
    named = newsroom.publish(document("kgw", title="By Marmalade"))
    newsroom.publish(document("kgw"))
    lines = iter(public.get("dataset.jsonl").streaming_content)
    next(lines)

    editor.post(f"evaluations/{named.pk}/redact", {"text": "Marmalade", "reason": "A name."})

    assert json.loads(next(lines))["document"]["title"] == "By [redacted]"


def test_the_csv_says_who_counted(newsroom, client):
    newsroom.publish(document("kgw", counted_by="Our data desk"))
    body = client.get("/api/v1/dataset.csv").getvalue()
    assert set(pd.read_csv(io.BytesIO(body))["counted_by"]) == {"Our data desk"}
