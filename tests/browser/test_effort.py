"""How much a reporter must do to log a test. No answer is asked for twice."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from records.models import Evaluation
from tests.browser.checks import assert_sound
from tests.browser.filling import enter, field, press
from tests.newsroom import Newsroom, document
from tests.tally.files import RESULTS
from tests.web.drafting.documents import saved, typed

KGW = document("kgw")
SCRIPT = "A short Python 3.11 script"
GROUPS = ("generator", "detector", "threshold", "population", "ground_truth")
THIS_TEST = {"/title": "A new test", "/tested_on": "2027-01-02"}
CONTEXT = typed("", {name: KGW[name] for name in ("tested_by", "relationship", *GROUPS)})
FOR_ALL = {
    "/every/conditions/software": SCRIPT,
    "/every/conditions/texts": "whole_documents",
    "/every/conditions/controls_transformed": "yes",
}


class Reporter:
    """An answer is a field filled or a paste. A click is on a button, a link or a fold."""

    def __init__(self, page):
        self.page, self.answers, self.clicks = page, [], 0

    def answer(self, answers):
        for pointer, value in answers.items():
            closed = field(self.page, pointer).first.locator("xpath=ancestor::details[not(@open)]")
            self.clicks += closed.count()
            enter(self.page, {pointer: value})
            self.answers.append(value)

    def press(self, name):
        self.clicks += 1
        press(self.page, name)

    def follow(self, name):
        self.clicks += 1
        self.page.get_by_role("link", name=name).click()

    def paste(self, pointer, cells):
        self.answers.append(cells)
        self.page.evaluate("text => navigator.clipboard.writeText(text)", cells)
        field(self.page, pointer).focus()
        with self.page.expect_navigation():
            self.page.keyboard.press("ControlOrMeta+V")

    def give_context(self, earlier, skipping=()):
        if earlier:
            self.answers.append(earlier.pk)
            self.page.get_by_label("The same set-up").select_option(earlier.pk)
            self.press("Use its context")
        else:
            self.answer({at: value for at, value in CONTEXT.items() if at not in skipping})

    def describe(self, conditions):
        for index, condition in enumerate(conditions):
            own = ["kind"] if condition["kind"] == "none" else ["kind", "operation"]
            own += ["texts"] if condition["texts"] != "whole_documents" else []
            own += ["software"] if condition.get("software", SCRIPT) != SCRIPT else []
            self.answer({f"/conditions/{index}/{name}": condition[name] for name in own})

    def submit(self):
        self.press("Save and check")
        self.press("Submit for review")
        return saved(Evaluation.objects.get(state="in_review"))

    @property
    def repeated(self):
        return [value for value, times in Counter(self.answers).items() if times > 1]


@pytest.fixture
def newsroom(live_server):
    return Newsroom()


@pytest.fixture
def reporter(new_page, newsroom, sign_in, live_server):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    sign_in(page, newsroom.reporter.user)
    page.goto(f"{live_server.url}/desk/evaluations/new")
    return Reporter(page)


def assert_logged(stored, conditions):
    assert {name: stored[name] for name in GROUPS} == {name: KGW[name] for name in GROUPS}
    compared = ("name", "kind", "operation", "software", "texts", "controls_transformed", "counts")
    assert [{name: each.get(name) for name in compared} for each in stored["conditions"]] == [
        {name: each.get(name) for name in compared} for each in conditions
    ]


@pytest.mark.parametrize(("has_earlier", "answers", "clicks"), [(False, 34, 3), (True, 12, 4)])
def test_three_conditions_by_hand(newsroom, reporter, has_earlier, answers, clicks):
    earlier = newsroom.publish(KGW) if has_earlier else None
    conditions = [KGW["conditions"][index] for index in (0, 1, 3)]
    reporter.follow("Counts from a test")
    rows = ([each["name"], *map(str, each["counts"].values())] for each in conditions)
    reporter.paste("/conditions/0/name", "".join("\t".join(row) + "\r\n" for row in rows))
    reporter.answer(FOR_ALL)
    reporter.describe(conditions)
    reporter.answer(THIS_TEST)
    reporter.give_context(earlier)
    if has_earlier:
        assert_sound(reporter.page)

    assert_logged(reporter.submit(), conditions)
    assert reporter.repeated == []
    assert (len(reporter.answers), reporter.clicks) == (answers, clicks)


@pytest.mark.parametrize(("has_earlier", "answers", "clicks"), [(False, 40, 4), (True, 20, 5)])
def test_six_conditions_from_result_files(
    newsroom, reporter, tmp_path, has_earlier, answers, clicks
):
    earlier = newsroom.publish(KGW) if has_earlier else None
    page, conditions = reporter.page, KGW["conditions"][:6]
    lines = (RESULTS / "kgw_long.csv").read_text().splitlines(keepends=True)
    (tmp_path / "six.csv").write_text("".join(x for x in lines if "t5_translate_de" not in x))

    def step(button, heading):
        press(page, button)
        newsroom.work()
        expect(page.get_by_role("heading", level=1)).to_contain_text(heading)

    # The tally's own steps are not counted.
    page.get_by_role("link", name="Result files").last.click()
    page.get_by_label("Result files").set_input_files(tmp_path / "six.csv")
    step("Upload", "Which column is which?")
    step("Continue", "What do they mean?")
    for label, meaning in (
        ("“watermarked”", "Watermarked"),
        ("“unwatermarked”", "Not watermarked"),
    ):
        page.get_by_role("group", name=label).get_by_label(meaning, exact=True).check()
    page.get_by_label("Unresolved:").check()
    step("Continue", "What counts as detected?")
    page.get_by_label("Above (>)").check()
    page.get_by_label("Threshold", exact=True).fill("3")
    page.get_by_label("Baseline", exact=True).select_option(label="baseline")
    step("Count", "Check the counts")
    page.get_by_label("Reason for 6 texts").fill("Too short to score")
    page.get_by_label("The same texts, detector").check()
    press(page, "Save to a draft")

    order = [each["counts"] for each in saved(Evaluation.objects.get(state="draft"))["conditions"]]
    conditions.sort(key=lambda each: order.index(each["counts"]))
    conditions = [
        each | {"name": field(page, f"/conditions/{n}/name").input_value()}
        for n, each in enumerate(conditions)
    ]
    # The tally has seen that the controls were transformed.
    reporter.answer({at: value for at, value in FOR_ALL.items() if "controls" not in at})
    reporter.describe(conditions)
    reporter.answer({"/conditions/5/not_run/reason": "Shorter than 60 tokens"})
    reporter.answer(THIS_TEST | {"/input_basis": "user_reported"})
    reporter.give_context(earlier, skipping=("/threshold/operator", "/threshold/value"))

    stored = reporter.submit()
    assert_logged(stored, conditions)
    assert all("evidence" in each for each in stored["conditions"])
    # Two of the edits are of the same kind.
    assert reporter.repeated == ["formatting"]
    assert (len(reporter.answers), reporter.clicks) == (answers, clicks)
