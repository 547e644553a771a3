import pytest
from playwright.sync_api import expect

from records.selectors import records
from records.services import notices
from tests.browser.checks import assert_no_sideways_scroll, assert_sound
from tests.newsroom import document
from tests.web.public.documents import AWKWARD, publish_awkward, with_conditions

# Lettering that leaves its picture, overlaps other lettering, or is too small to read.
ILLEGIBLE = """() => [...document.querySelectorAll('svg:has(> text)')].flatMap(svg => {
    const frame = svg.ownerSVGElement ?? svg, edge = frame.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll('text')]
        .map(text => [text, text.getBoundingClientRect()]);
    const overlap = (a, b) => a.left < b.right && b.left < a.right
        && Math.abs(a.top + a.bottom - b.top - b.bottom) < 20;
    return boxes.filter(([text, box]) => text.textContent && (
        box.left < edge.left - 2 || box.right > edge.right + 2 || box.height < 12
        || boxes.some(([other, its]) => other !== text && overlap(box, its))
    )).map(([text]) => text.textContent);
})"""


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def test_the_lists_are_sound_with_no_records(page, live_server, newsroom):
    for path in ("/", "/corrections"):
        page.goto(live_server.url + path)
        assert_sound(page)


def test_every_public_page_is_sound_with_records(page, live_server, newsroom):
    record = newsroom.publish(with_conditions(1))
    for tester in ("A lab", "Another lab"):
        newsroom.correct(record, with_conditions(1) | {"tested_by": tester, "prevalence": 0.1})
    newsroom.act(notices.add_note, record, text="The vendor disputes this.")
    scenario = newsroom.publish()
    newsroom.act(notices.withdraw, scenario, reason="It was published by mistake.")
    at = f"/records/{record.pk}"
    pages = ["/", "/?status=best", "/corrections", f"{at}/history", f"{at}/editions/1?prevalence=0"]
    for path in [*pages, f"/records/{scenario.pk}?prevalence=5"]:
        page.goto(live_server.url + path)
        unfold(page)
        assert_sound(page)


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text_breaks_no_page_or_picture(page, live_server, newsroom, sign_in, text):
    at = f"/records/{publish_awkward(newsroom, text).pk}"
    sign_in(page, newsroom.reporter.user)
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/corrections", f"{at}/history", at):
        page.goto(live_server.url + path)
        unfold(page)
        expect(page.locator("main")).to_contain_text(text)
        assert page.locator("img").count() == 0
        assert_no_sideways_scroll(page)
    assert page.evaluate(ILLEGIBLE) == []
    page.set_viewport_size({"width": 900, "height": 740})
    page.goto(f"{live_server.url}{at}/editions/2/rates.svg")
    assert page.evaluate(ILLEGIBLE) == []


@pytest.mark.parametrize("conditions", [1, 30])
def test_charts_are_legible_on_a_phone(page, live_server, newsroom, conditions):
    record = newsroom.publish(with_conditions(conditions))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live_server.url}/records/{record.pk}")
    expect(page.locator("figure.chart")).to_have_count(4)
    assert page.evaluate(ILLEGIBLE) == []
    assert_no_sideways_scroll(page)


def test_the_copy_button_copies_the_short_sentence_with_its_link(new_page, live_server, newsroom):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    record = newsroom.publish()
    page.goto(f"{live_server.url}/records/{record.pk}")
    page.get_by_role("button", name="Copy for a story").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == (
        "In an illustrative scenario, invented and not measured, the test detected 60 of 100 "
        "watermarked texts after the edit “Edited” and wrongly flagged 2 of 100 controls. "
        f"{records.url(record.pk)}"
    )


def test_a_reader_searches_and_tries_a_prevalence_without_javascript(
    new_page, live_server, newsroom
):
    newsroom.publish(document("kgw"))
    newsroom.publish()
    page = new_page(java_script_enabled=False)
    page.goto(live_server.url)
    page.get_by_label("Search the register").fill("scenario")
    page.keyboard.press("Enter")
    expect(page.locator(".register-row")).to_have_count(1)
    page.locator(".register-row a").press("Enter")
    page.get_by_label("Try another prevalence").fill("10")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="76.92%")).to_be_visible()
    expect(page.get_by_role("button", name="Copy")).to_have_count(0)


def test_the_error_summary_takes_focus_and_leads_to_the_field(page, live_server, newsroom):
    page.goto(f"{live_server.url}/records/{newsroom.publish().pk}")
    page.get_by_label("Try another prevalence").fill("lots")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Try another prevalence")).to_be_focused()


def test_a_printed_record_is_dark_on_white_with_its_tables_and_no_controls(
    page, live_server, newsroom
):
    page.goto(f"{live_server.url}/records/{newsroom.publish().pk}")
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("body")).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator("button:visible, nav:visible, input:visible")).to_have_count(0)
    for table in ("#findings table", ".finding .counts", "#chart-pairs table"):
        assert page.locator(table).first.evaluate("table => table.checkVisibility()")
    source = page.locator("#sources a").first
    printed = source.evaluate("link => getComputedStyle(link, '::after').content")
    assert source.get_attribute("href") in printed


def test_the_results_come_within_two_screens(page, live_server, newsroom):
    page.goto(f"{live_server.url}/records/{newsroom.publish(document('kgw')).pk}")
    bottom = "element => element.getBoundingClientRect().bottom"
    assert page.locator("#findings table").evaluate(bottom) <= 2 * 900
    assert page.evaluate("document.documentElement.scrollHeight") <= 10_600 / 2
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.locator("#findings tbody tr").first.evaluate(bottom) <= 2 * 640
    assert_sound(page)
    page.get_by_role("link", name="Summarised").click()
    expect(page.locator("#sentence-t5_summary")).to_be_in_viewport()
