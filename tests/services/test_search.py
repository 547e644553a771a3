from datetime import UTC, datetime

import pytest

from records.models import Edition
from records.selectors import records
from records.services import notices
from tests.newsroom import document, refusal
from tests.web.reading import words

KGW = document("kgw")


def found(**query):
    return [stored.export["document"]["title"] for stored in records.every(query)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, ["Résumé 水印测试", "Kgw"]),
        ({"q": "RESUME"}, ["Résumé 水印测试"]),
        ({"q": "水印"}, ["Résumé 水印测试"]),
        ({"q": "distilgpt2, german"}, ["Kgw"]),
        ({"q": "distilgpt2 resume"}, []),
        ({"q": "translation"}, ["Kgw"]),
        ({"q": "DistilGPT-2"}, ["Kgw"]),
        ({"q": "distilgpt"}, ["Kgw"]),
        ({"q": "%"}, []),
        ({"q": "gpt2"}, ["Kgw"]),
        ({"q": "distil"}, ["Kgw"]),
        ({"q": "translate"}, ["Kgw"]),
        ({"q": "5.27.1"}, ["Kgw"]),
        ({"q": "resumes"}, ["Résumé 水印测试"]),
        ({"model": KGW["generator"]["model"].upper()}, ["Kgw"]),
        ({"model": "distil"}, []),
        ({"detector": KGW["detector"]["implementation"]}, ["Kgw"]),
        ({"detector_version": KGW["detector"]["version"]}, ["Kgw"]),
        ({"scheme": " kgw GREEN list", "kind": "summary", "language": "english"}, ["Kgw"]),
        ({"input_basis": "illustrative", "utm_source": "x"}, ["Résumé 水印测试"]),
        ({"source": "synthid-toolkit"}, ["Kgw"]),
        ({"source": "kirchenbauer-watermark"}, ["Résumé 水印测试", "Kgw"]),
        ({"status": "withdrawn"}, ["Gone"]),
    ],
)
def test_records_are_found_by_words_and_filters_newest_first(newsroom, query, expected):
    newsroom.publish(document("kgw", title="Kgw", sources=["synthid-toolkit"]))
    newsroom.act(notices.withdraw, newsroom.publish(document(title="Gone")), reason="Wrong")
    newsroom.publish(document(title="Résumé 水印测试"))
    assert found(**query) == expected


def test_only_the_live_edition_can_be_found(newsroom):
    record = newsroom.publish(document(title="Alpha"))
    changed = document(title="Beta", changes={"/generator/scheme": "Gamma " * 300})
    newsroom.save(record, changed)
    assert (found(q="alpha"), found(q="beta")) == (["Alpha"], [])
    assert records.filter_values("scheme") == ["Hypothetical watermark"]
    newsroom.correct(record, changed)
    assert (found(q="alpha"), found(q="beta")) == ([], ["Beta"])
    [scheme] = records.filter_values("scheme")
    assert found(scheme=scheme) == ["Beta"]


@pytest.mark.parametrize(
    "query", [{"q": "a\0b"}, {"status": "draft"}, {"since": "2026-11"}, {"q": "a " * 200}]
)
def test_a_bad_query_names_its_parameter(newsroom, query):
    assert [pointer for pointer, _ in refusal(found, **query)] == [f"/{name}" for name in query]


@pytest.mark.parametrize("words", ["synth", "watermark", "paraphrasing", "SynthID watermarks"])
def test_word_forms_parts_of_names_and_invisible_characters_do_not_hide_a_record(newsroom, words):
    title = "SynthID’s water\u00admarks, paraphrased"
    newsroom.publish(document(title=title, changes={"/generator/scheme": "Other"}))
    assert found(q=words) == [title]


def test_a_record_is_found_by_its_id_or_address(newsroom):
    record, _ = newsroom.publish(document(title="This")), newsroom.publish()
    assert found(q=record.pk) == found(q=records.url(record.pk) + "#c1") == ["This"]


def test_dates_are_of_first_publication_in_the_newsrooms_zone(newsroom, settings, monkeypatch):
    settings.TIME_ZONE = "Asia/Tokyo"
    with monkeypatch.context() as patch:
        evening = datetime(2026, 11, 2, 20, tzinfo=UTC)
        patch.setattr(Edition._meta.get_field("published_at"), "get_default", lambda: evening)
        record = newsroom.publish()
    newsroom.correct(record, document(title="Old"))
    newsroom.publish(document(title="New"))
    assert found(since="2026-11-03", until="2026-11-03") == ["Old"]
    assert (found(until="2026-11-02"), found(since="2026-11-04")) == ([], ["New"])


def test_the_page_counts_matches_and_mentions_withdrawn_ones(newsroom, client):
    newsroom.act(notices.withdraw, newsroom.publish(document(title="Zebra")), reason="Wrong")
    assert "1 withdrawn record matches" in words(client.get("/", {"q": "zebra"}))
    newsroom.publish(document(title="Zebras")), newsroom.publish(document(title="A zebra"))
    page = words(client.get("/", {"q": "zebra"}))
    assert "2 records match" in page
    assert "1 withdrawn record also matches" in page
