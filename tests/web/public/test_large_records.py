"""What is too large for one page is paged, and nothing is lost."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.newsroom import document
from tests.web.public.documents import condition, reported
from tests.web.reading import TP, at, words


def banded(tp):
    bands = [{"min": n, "max": n, "tp": tp, "fn": 0, "fp": 0, "tn": 1} for n in range(100)]
    return reported(*(condition(f"c{n}", 200, 50, 1, 100, length_bands=bands) for n in range(11)))


def test_bands_are_drawn_a_page_of_conditions_at_a_time(newsroom, client):
    record = newsroom.publish(banded(1))
    first = client.get(at("record", record))
    assert "These are 1 to 6 of the 11 conditions that have bands." in words(first)
    assert "Covers only 100 of the 250 scored watermarked texts" in words(first)
    assert 'href="?bands=2#chart-bands"' in first.text

    second = client.get(at("record", record), {"bands": 2})
    drawn = re.findall(r"Paraphrase c(\d+): detection by length", first.text + second.text)
    assert drawn == [str(number) for number in range(11)]
    download = f"{at('record_chart', record, 1, 'bands')}?bands=2"
    assert download in second.text
    assert "These are 7 to 11 of the 11" in words(client.get(download))
    assert client.get(at("record", record), {"bands": "x"}).text.count("1 to 6 of the 11") == 1


def test_a_long_comparison_is_paged(newsroom, client):
    url = at("record_history", newsroom.correct(newsroom.publish(banded(1)), banded(2)))
    first, second = client.get(url), client.get(url, {"page": 2})
    assert "Changes 1,001 to 1,100 of 1,100" in words(second)
    assert [page.text.count("<ins>2</ins>") for page in (first, second)] == [1000, 100]


def test_the_list_of_corrections_reads_no_export(newsroom, client):
    newsroom.correct(newsroom.publish(), document(changes={TP: 61}, title="null"))
    for url in (at("corrections"), at("corrections_feed")):
        with CaptureQueriesContext(connection) as queries:
            assert re.search(r"(<bdi>|: )null<", client.get(url).text)
        assert not any('"body"' in query["sql"] for query in queries)
