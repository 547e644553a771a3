import html

import pytest
from django.template.loader import render_to_string

from records.services import notices, redaction
from records.web.public import crawlers
from tests.newsroom import document
from tests.web.public.documents import AWKWARD, publish_awkward
from tests.web.public.reading import PUBLISHER, texts
from tests.web.reading import words


def test_corrections_and_withdrawals_are_listed_newest_first_in_page_and_feed(client, newsroom):
    first, second = newsroom.publish(document("kgw", title="One")), newsroom.publish()
    newsroom.correct(
        second, document(title="Two"), {"kind": "clarification", "reason": "Retitled."}
    )
    newsroom.act(notices.withdraw, first, reason="Two keys were mixed.")
    page = words(client.get("/corrections"))
    assert page.index("Two keys were mixed.") < page.index("Retitled.")
    feed = client.get("/corrections.atom")
    assert feed["Content-Type"] == "application/atom+xml; charset=utf-8"
    assert texts(feed.content, "title")[1:] == [
        "Withdrawal: One",
        "Clarification (illustrative): Two",
    ]
    assert len(set(texts(feed.content, "id"))) == 3


def test_a_redaction_reaches_the_feed(client, newsroom):
    record = newsroom.publish()
    newsroom.correct(record, document(title="Two"), {"kind": "update", "reason": "Ask hushhush."})
    newsroom.act(redaction.redact_evaluation, record, text="hushhush", reason="A source's name.")
    assert texts(client.get("/corrections.atom").content, "summary") == [
        "<p>A source&#x27;s name.</p>",
        "<p>Ask [redacted].</p>",
    ]


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text_stays_text_in_the_feed(client, newsroom, text):
    publish_awkward(newsroom, text)
    feed = client.get("/corrections.atom").content
    assert texts(feed, "title")[1:] == [f"Note: {text}", f"Correction: {text}"]
    assert texts(feed, "summary") == [f"<p>{html.escape(text)}</p>"] * 2


def test_the_method_page_works_the_scenario_and_credits_the_article(client, newsroom):
    newsroom.review_source("synthid-toolkit", "changed", note="The page has moved.")
    page = words(client.get("/method"))
    for part in (
        "60 ÷ 100 = 60%",
        "2 ÷ 100 = 2%",
        "60 ÷ 62 = 96.77%",
        "60% − 90% = -30 points",
        "55 ÷ 90 = 61.11%",
        "600 ÷ (600 + 1,980) = 23.26%",
        "still reaches 3.70%",
        "from 50%, had none been detected, to 66.67%",
        "Heath Muchena",
        "Reviewed 1 December 2026: changed (The editor). The page has moved.",
    ):
        assert part in page


def test_the_sitemaps_list_each_public_record_once(client, newsroom, settings, monkeypatch):
    monkeypatch.setattr(crawlers, "BLOCK", 2)
    records = [newsroom.publish() for _ in range(3)]
    newsroom.draft()
    index = client.get("/robots.txt").text.split("Sitemap: ")[1].strip()
    sitemaps = texts(client.get(index).content, "loc")
    listed = [address for each in sitemaps for address in texts(client.get(each).content, "loc")]
    assert len(sitemaps) == 3
    assert f"{settings.SITE_URL}/method" in listed
    assert [address for address in listed if "/records/" in address] == [
        f"{settings.SITE_URL}/records/{record.pk}" for record in records
    ]
    assert client.get(f"/sitemap-{'9' * 30}.xml").status_code == 404


@pytest.mark.parametrize(
    "path", ["/", "/corrections", "/corrections.atom", "/method", "/sitemap.xml", "/records/none"]
)
def test_no_page_may_be_served_from_a_cache_unchecked(client, newsroom, path):
    assert "no-cache" in client.get(path)["Cache-Control"]


@pytest.mark.parametrize("page", ["/desk", "/api", "/records/abc", "/records/a%3Fb/history"])
def test_a_trailing_slash_leads_to_the_page(client, db, page):
    answer = client.get(f"{page}/?next=/desk/")
    assert (answer.status_code, answer.url) == (301, f"{page}?next=/desk/")


@pytest.mark.parametrize(
    "path",
    ["//other.example/", "//desk/", "/\\other.example/", "//", "/nothing/", "/api/v1/records/"],
)
def test_a_trailing_slash_leads_nowhere_else(client, db, path):
    assert client.get("/", PATH_INFO=path).status_code == 404


def test_the_favicon_is_where_browsers_look_for_it(client):
    assert client.get("/favicon.ico", follow=True)["Content-Type"].startswith("image/svg+xml")


@pytest.mark.parametrize(
    "name", ["400", "403", "403_csrf", "404", "410", "413", "429", "500", "503"]
)
def test_error_pages_need_no_request_and_no_database(name):
    page = render_to_string(f"{name}.html", {"publisher": PUBLISHER})
    assert "The Gazette" in words(page)
    assert "Go to the register" in words(page)
