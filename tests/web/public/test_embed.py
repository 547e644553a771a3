import html
import re
import struct
from functools import partial

import pytest
import resvg_py

from records.selectors import records
from records.services import notices
from records.web import charts
from tests.newsroom import document
from tests.web.public.documents import AWKWARD, publish_awkward, with_conditions
from tests.web.public.reading import export_of, texts
from tests.web.reading import at, words


@pytest.fixture
def record(newsroom):
    return newsroom.publish(document("kgw"))


def card(client, record, **query):
    return client.get(at("record_embed", record), query)


def image_of(page):
    found = re.search('property="og:image" content="(.*?)"', page.text)
    return found and html.unescape(found[1])


def test_the_card_shows_the_chosen_conditions_with_scope_basis_and_cautions(client, record):
    shown = words(card(client, record, conditions="t5_summary,shorten"))
    for part in (
        "Reported test, not verified",
        "KGW green list on distilbert/distilgpt2",
        "This shows 2 of the record’s 7 conditions.",
        "31 of 60",
        "Only texts of 60 tokens or more were summarised",
        records.url(record.pk),
    ):
        assert part in shown
    assert "House formatting" not in shown
    assert "do not agree with the baseline" not in shown


def test_the_card_is_the_same_for_staff_and_sets_no_cookie(client, newsroom, record):
    public = card(client, record)
    client.force_login(newsroom.editor.user)
    staff = card(client, record)
    assert staff.content == public.content
    assert not staff.cookies
    assert not re.search("<form|<script", staff.text)


def test_only_the_card_can_be_framed(client, record):
    response = card(client, record)
    assert "X-Frame-Options" not in response
    assert "frame-ancestors" not in response["Content-Security-Policy"]
    for path in ("/", at("record", record), at("report_error", record), at("account_login")):
        response = client.get(path)
        assert response["X-Frame-Options"] == "DENY"
        assert "frame-ancestors 'none'" in response["Content-Security-Policy"]


def test_a_card_outlives_the_condition_that_it_chose(client, newsroom, record):
    newsroom.correct(record, document("kgw", conditions=document("kgw")["conditions"][:2]))
    shown = words(card(client, record, conditions="shorten"))
    assert "1 of the results chosen for this card is not in the record’s current edition" in shown
    assert "104 of 120" not in shown


def test_a_card_points_to_a_rerun(client, newsroom, record):
    rerun = newsroom.publish(document("kgw", supersedes=record.pk))
    assert f'href="{at("record", rerun)}"' in card(client, record).text


@pytest.mark.parametrize(("name", "basis"), [("claim", "Claim without"), ("plan", "Plan, not a")])
def test_a_claim_or_plan_has_a_card_but_no_rate_or_picture(client, newsroom, name, basis):
    record = newsroom.publish(document(name))
    data = document(name)
    first, *_ = data.get("claims") or data["planned_conditions"]
    response = card(client, record, conditions=first["key"])
    assert basis in words(response)
    assert response.text.count("<blockquote") == 1
    assert not re.search("<table|<svg", response.text)
    assert client.get(at("record_png", record, 1)).status_code == 404
    assert not image_of(client.get(at("record", record)))


def test_a_draft_has_no_card_picture_or_oembed(client, newsroom):
    draft = newsroom.draft()
    assert card(client, draft).status_code == 404
    assert client.get(at("record_png", draft, 1)).status_code == 404
    assert client.get("/oembed", {"url": records.url(draft.pk)}).status_code == 404


def test_awkward_text_stays_text_in_the_card_and_breaks_no_png(client, newsroom):
    for text in AWKWARD.values():
        record = publish_awkward(newsroom, text)
        response = card(client, record)
        assert "<img" not in response.text
        assert text in words(response)
        assert client.get(at("record_png", record, 2)).status_code == 200


def test_the_page_offers_code_for_the_conditions_that_were_ticked(client, record):
    page = client.get(at("record", record), {"conditions": ["shorten", "baseline", "<b>"]})
    assert f'src="{records.url(record.pk)}/embed?conditions=baseline,shorten"' in words(page)
    assert image_of(page).endswith("rates.png?conditions=baseline,shorten")


def test_oembed_keeps_within_the_size_asked_for(client, record):
    query = {"url": records.url(record.pk), "maxwidth": 300, "maxheight": 250}
    answer = client.get("/oembed", query).json()
    assert (answer["type"], answer["width"], answer["height"]) == ("rich", 300, 250)
    assert 'width="300" height="250"' in answer["html"]


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ({"format": "xml"}, 501),
        ({"maxwidth": "wide"}, 422),
        ({"url": ""}, 422),
        ({"url": "https://example.org/records/{id}"}, 404),
        ({"url": "{url}/history"}, 404),
        ({"url": "http://["}, 404),
    ],
)
def test_oembed_refuses_what_it_cannot_answer(client, record, query, status):
    url = records.url(record.pk)
    query = {name: value.format(id=record.pk, url=url) for name, value in query.items()}
    assert client.get("/oembed", {"url": url} | query).status_code == status


def test_a_picture_of_chosen_conditions_says_that_there_are_more(client, newsroom, record):
    address = at("record_chart", record, 1, "rates")
    newsroom.act(notices.withdraw, record, reason="Two keys were mixed.")
    written = " ".join(texts(client.get(address, {"conditions": "shorten"}).content, "text"))
    assert "FROM A WITHDRAWN RECORD" in written
    assert "This shows 1 of the record’s 7 conditions." in written
    assert "House formatting" not in written
    assert client.get(address, {"conditions": "shorten,typo"}).status_code == 422


def test_a_png_holds_twelve_conditions_and_the_preview_image_asks_for_no_more(client, newsroom):
    record = newsroom.publish(with_conditions(13))
    refused = client.get(at("record_png", record, 1))
    assert refused.status_code == 422
    assert "Choose at most 12 conditions" in words(refused)
    image = client.get(image_of(client.get(at("record", record))))
    assert image["Content-Type"] == "image/png"
    assert struct.unpack(">8s8xI", image.content[:20]) == (b"\x89PNG\r\n\x1a\n", 1640)


def test_a_png_has_its_text_on_a_server_with_no_fonts(monkeypatch):
    export = export_of(document(title="Тест, δοκιμή, café"))
    with_system_fonts = charts.png(export)
    draw = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", draw)
    assert charts.png(export) == with_system_fonts
    assert charts.png(export_of(document(title="Тест, δοκιμή, cafe"))) != with_system_fonts
