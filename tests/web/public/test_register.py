import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records.services import notices
from records.web.public import register
from tests.newsroom import document
from tests.web.public.documents import with_conditions
from tests.web.reading import words


def titles(response):
    return re.findall(r'<h3><a href="/records/\w+"><bdi>(.*?)</bdi>', response.text)


@pytest.fixture
def three(newsroom):
    newsroom.publish(document("kgw", title="Measured"))
    newsroom.publish(document(title="Invented"))
    gone = newsroom.publish(document("kgw", title="Retracted"))
    newsroom.act(notices.withdraw, gone, reason="Two keys were mixed.")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["Invented", "Measured"]),
        ({"q": "", "scheme": "", "status": ""}, ["Invented", "Measured"]),
        ({"q": "DISTILGPT2"}, ["Measured"]),
        ({"scheme": "KGW green list"}, ["Measured"]),
        ({"kind": "translation", "language": "english"}, ["Measured"]),
        ({"input_basis": "illustrative"}, ["Invented"]),
        ({"status": "withdrawn"}, ["Retracted"]),
        ({"source": "synthid-toolkit"}, []),
        ({"sort": "detection_rate", "cursor": "junk"}, ["Invented", "Measured"]),
    ],
)
def test_the_address_holds_the_search_and_filters(client, three, query, found):
    assert titles(client.get("/", query)) == found


def test_a_filter_from_a_link_is_shown_even_if_no_record_has_it(client, three):
    response = client.get("/", {"language": "Welsh"})
    assert '<option value="Welsh" selected>' in response.text
    assert "No record matches" in words(response)


@pytest.mark.parametrize("query", [{"q": "a\0b"}, {"q": "word " * 999}, {"status": "best"}])
def test_a_bad_search_is_explained_beside_its_field(client, three, query):
    response = client.get("/", query)
    assert response.status_code == 422
    assert f'id="id_{next(iter(query))}_error"' in response.text


def test_a_row_gives_basis_scheme_conditions_and_correction_but_no_rate(client, newsroom):
    newsroom.correct(newsroom.publish(document("kgw")), document("kgw", tested_by="A lab"))
    page = words(client.get("/"))
    for part in ("Reported test", "KGW green list", "7 conditions: Unedited;", "was mistyped."):
        assert part in page
    assert "%" not in page


def test_paging_keeps_the_filters_and_misses_nothing_while_records_arrive(
    client, newsroom, monkeypatch
):
    monkeypatch.setattr(register, "PAGE_SIZE", 2)
    newsroom.publish(document("kgw"))
    for title in "ABC":
        newsroom.publish(document(title=title))
    first = client.get("/", {"input_basis": "illustrative"})
    newsroom.publish(document(title="D"))
    older = html.unescape(re.search('rel="next" href="(.*?)"', first.text)[1])
    assert (titles(first), titles(client.get(f"/{older}"))) == (["C", "B"], ["A"])


def test_an_empty_register_offers_staff_the_examples(client, newsroom):
    assert '<form method="post"' not in client.get("/").text
    client.force_login(newsroom.reporter.user)
    for action in re.findall('action="([^"]*example[^"]*)"', client.get("/").text):
        client.post(action)
    drafts = newsroom.reporter.user.evaluations.all()
    assert {each.head.document["input_basis"] for each in drafts} == {
        "illustrative",
        "user_reported",
    }


def test_no_page_makes_more_queries_as_the_register_or_a_record_grows(client, newsroom):
    def queries(conditions):
        data = with_conditions(conditions)
        record = newsroom.correct(newsroom.publish(data), data | {"tested_by": "A lab"})
        at = f"/records/{record.pk}"
        pages = ["/", at, f"{at}/history", f"{at}/editions/1", "/corrections", "/corrections.atom"]
        counts = []
        for path in [*pages, "/method", "/sitemap.xml", "/sitemap-0.xml"]:
            with CaptureQueriesContext(connection) as made:
                assert client.get(path).status_code == 200
            counts.append(len(made))
        return counts

    few = queries(1)
    assert queries(20) == few
    assert max(few) <= 11


def test_a_later_update_does_not_hide_a_correction(client, newsroom):
    record = newsroom.correct(newsroom.publish(), document(prevalence=0.5))
    update = {"kind": "update", "reason": "A limit was added."}
    newsroom.correct(record, document(prevalence=0.5, limits=["One key."]), update)
    page = words(client.get("/"))
    assert page.index("A count was mistyped.") < page.index("A limit was added.")
