import pytest

from records.selectors import records
from records.services import notices
from tests.newsroom import document, refusal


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


@pytest.mark.parametrize("query", [{"q": "a\0b"}, {"status": "draft"}, {"q": "a " * 200}])
def test_a_bad_query_names_its_parameter(newsroom, query):
    assert [pointer for pointer, _ in refusal(found, **query)] == [f"/{name}" for name in query]
