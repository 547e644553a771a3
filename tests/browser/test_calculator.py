import json

from playwright.sync_api import expect

from tests.browser.checks import assert_sound
from tests.browser.filling import enter, enter_key, field, press
from tests.web.drafting.documents import FN, TP


def test_the_calculator_keeps_up_with_typing_and_shows_nothing_stale(page, live_server):
    page.goto(f"{live_server.url}/calculator")
    results = page.get_by_role("region", name="Results", exact=True)
    assert_sound(page)
    press(page, "Load the illustrative scenario")
    expect(results).to_contain_text("96.77%")
    assert_sound(page)

    enter(page, {TP: "sixty"})
    expect(results).to_contain_text("These need fixing")
    expect(results).not_to_contain_text("96.77%")
    enter(page, {TP: "62", FN: "38"})
    expect(results).to_contain_text("96.88%")
    expect(field(page, FN)).to_be_focused()
    page.get_by_role("link", name="Method").first.click()
    page.go_back()
    expect(field(page, TP)).to_have_value("62")
    expect(results).to_contain_text("96.88%")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as JSON").click()
    export = json.loads(download.value.path().read_bytes())
    assert export["results"][0]["detection_rate"]["value"] == 0.62
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the chart as SVG").first.click()
    assert download.value.suggested_filename == "watermark-test-rates.svg"

    enter(page, {TP: ""})
    expect(results).to_contain_text("Still needed")
    press(page, "Calculate")
    assert_sound(page)
    assert page.context.cookies() == []


def test_a_slow_reply_to_earlier_input_is_never_shown(page, live_server):
    page.goto(f"{live_server.url}/calculator?scenario")
    held = []
    results = page.get_by_role("region", name="Results", exact=True)
    page.route("**/calculator", lambda route: held.append(route), times=2)
    with page.expect_request("**/calculator"):
        enter(page, {TP: "61"})
    enter(page, {TP: "62"})
    with page.expect_request("**/calculator"):
        held[0].continue_()
    expect(results).to_have_attribute("aria-busy", "true")
    expect(results).not_to_contain_text("61 of 101")
    held[1].continue_()
    expect(results).to_contain_text("62 of 102")

    page.route("**/calculator", lambda route: route.fulfill(status=413))
    enter(page, {TP: "63"})
    expect(results).to_contain_text("The site did not answer")


def test_the_calculator_works_without_scripts(new_page, live_server):
    page = new_page(java_script_enabled=False)
    page.goto(f"{live_server.url}/calculator")
    page.get_by_label("A reported test").check()
    for name, count in {"tp": "60", "fn": "40", "fp": "2", "tn": "98"}.items():
        field(page, f"/conditions/0/counts/{name}").fill(count)
    enter_key(page)
    expect(page.get_by_role("region", name="Results", exact=True)).to_contain_text("96.77%")
