"""A claim and a plan, each from a blank form to its public page and then to its counted record."""

import pytest
from playwright.sync_api import expect

from records.models import Evaluation
from tests.browser.checks import assert_sound
from tests.browser.filling import enter, press
from tests.newsroom import Newsroom, document
from tests.web.drafting.documents import typed

COUNTS = {"tp": 492, "fn": 8, "fp": 1, "tn": 380}


@pytest.fixture
def newsroom(live_server):
    return Newsroom()


@pytest.fixture
def reporter(page, newsroom, sign_in, live_server):
    sign_in(page, newsroom.reporter.user)
    page.goto(f"{live_server.url}/desk")
    return page


@pytest.fixture
def publish(reporter, new_page, newsroom, sign_in, live_server):
    """Send the reporter's open form to an editor. Gives a page that shows the public record."""
    editor = new_page()
    sign_in(editor, newsroom.editor.user)

    def publish():
        press(reporter, "Save and check")
        press(reporter, "Submit for review")
        pk = Evaluation.objects.get(state="in_review").pk
        editor.goto(f"{live_server.url}/desk/evaluations/{pk}/review")
        press(editor, "Approve and publish")
        reporter.goto(f"{live_server.url}/desk/evaluations/{pk}")
        reader = new_page()
        reader.goto(f"{live_server.url}/records/{pk}")
        return reader

    return publish


def test_a_claim_is_logged_published_and_superseded_by_its_counts(reporter, publish):
    reporter.get_by_role("link", name="Log a claim").click()
    statement = {"quote": "TPR", "metric": "detection_rate", "kind": "none", "figure": "98.4%"}
    enter(reporter, {"/title": "Acme on its watermark", "/claimed_by": "Acme"})
    enter(reporter, typed("/claims/0", statement | {"of": 500}))
    reporter.get_by_label("Record it as undisclosed").check()
    claim = publish()
    expect(claim.locator("#claimed")).to_contain_text("Only 492 out of 500 watermarked texts")
    expect(claim.locator("#unanswered")).to_contain_text("Which detector scored the texts?")
    assert_sound(claim)

    press(reporter, "Start the counted record")
    condition = document("kgw")["conditions"][0]
    described = {name: condition[name] for name in ("name", "operation", "texts")}
    enter(reporter, {"/title": "Acme’s counts"})
    enter(reporter, typed("/conditions/0", described | {"controls_transformed": True}))
    enter(reporter, typed("/conditions/0/counts", COUNTS))
    publish()

    claim.reload()
    claim.get_by_role("link", name="Read the record that replaces it").click()
    expect(claim.locator("main")).to_contain_text("492 of 500")


def test_a_plan_is_published_and_its_result_lists_the_departure(reporter, publish):
    reporter.get_by_role("link", name="Plan a test").click()
    data = document("plan")
    planned = data.pop("planned_conditions")[0] | {"controls": 381}
    del data["input_basis"], planned["key"]
    enter(reporter, typed("", data) | typed("/planned_conditions/0", planned))
    expect(reporter.locator("#f-planned_conditions-0-limit")).to_contain_text("none of 381")
    plan = publish()
    expect(plan.locator("main")).to_contain_text("A plan, not a result")
    assert_sound(plan)

    press(reporter, "Start the result")
    enter(reporter, {"/title": "The result", "/tested_on": "undisclosed"})
    enter(reporter, typed("/conditions/0/counts", COUNTS))
    publish()

    plan.reload()
    expect(plan.locator("#results")).to_contain_text("1 departure from the first edition")
    plan.get_by_role("link", name="The result").click()
    expect(plan.locator("#plan")).to_contain_text("Watermarked examples: 500")
    assert_sound(plan)
