"""From result files to a draft, in Chromium, with a real web server and worker."""

import json
import shutil
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from records.domain.documents.examples import example
from tests.browser.checks import assert_sound
from tests.servers import new_installation
from tests.tally.files import RESULTS
from tests.web.tallies.evaluator import counts_expected, counts_shown, uploads
from tests.web.tallies.steps import Steps

PASSWORD = "seven conditions of text"
SECRET = "Zanzibar"

COUNTED = ("counts", "unresolved", "paired", "token_lengths", "controls_transformed")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with new_installation(tmp_path_factory.mktemp("tallies")) as site:
        site.serve()
        yield site


@pytest.fixture(scope="module")
def session(site, browser):
    link = site.run("adduser", "the-reporter", "--role", "reporter").stdout.split()[-1]
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(link)
        page.get_by_label("New password", exact=True).fill(PASSWORD)
        page.get_by_label("New password again").fill(PASSWORD)
        page.get_by_label("Byline").fill("The reporter")
        press(page, "Save and sign in", "desk")
        return context.storage_state()


@pytest.fixture
def visit(new_page, site, session):
    def visit(**options):
        page = new_page(storage_state=session, **options)
        page.goto(f"{site.url}/desk/tallies")
        return page

    return visit


def press(page, button, heading):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(heading, ignore_case=True)


def choose(page, question, answer):
    page.get_by_role("group", name=question).get_by_label(answer, exact=True).check()


def assert_refused(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("alert")).to_be_focused()
    assert_sound(page)


def label(page, blank):
    choose(page, "“watermarked”", "Watermarked")
    choose(page, "“unwatermarked”", "Not watermarked")
    page.get_by_label(blank).check()
    press(page, "Continue", "What counts as detected?")


def count(page):
    page.get_by_label("Above (>)").check()
    page.get_by_label("Threshold").fill("3")
    page.get_by_label("Baseline", exact=True).select_option(label="baseline")
    press(page, "Count", "Check the counts")


def assert_saves_the_example(page, site):
    page.get_by_label("Reason for 6 texts").fill("Too short to score")
    page.get_by_label("The same texts, detector").check()
    page.get_by_role("button", name="Save to a draft").click()
    expect(page.get_by_text("The counts are in this draft")).to_be_visible()
    draft = site.api("reporter").get(f"evaluations/{page.url.split('/')[-2]}").json()["document"]
    assert draft["threshold"] == {"operator": ">", "value": 3}
    # The file's names for its conditions are the example's keys.
    conditions = {each["name"]: each for each in draft["conditions"]}
    assert len(conditions) == 7
    for expected in example("kgw")["conditions"]:
        found = conditions[expected["key"]]
        if "paired" in found:
            assert found["paired"]["baseline"] == conditions["baseline"]["key"]
            found["paired"]["baseline"] = "baseline"
        assert {k: found.get(k) for k in COUNTED} == {k: expected.get(k) for k in COUNTED}
        for cohort in ("positives", "controls"):
            assert found.get("not_run", {}).get(cohort) == expected.get("not_run", {}).get(cohort)
    assert not list((site.data / "uploads").iterdir())


def test_the_long_file_becomes_a_draft_through_sound_pages(visit, site):
    page = visit()
    assert_refused(page, "Upload")
    page.get_by_label("Result files").set_input_files(RESULTS / "kgw_long.csv")
    press(page, "Upload", "Which column is which?")
    page.get_by_label("z_score").first.uncheck()
    page.get_by_text("More options").click()
    assert_refused(page, "Continue")
    page.get_by_label("z_score").first.check()
    press(page, "Continue", "What do they mean?")
    assert_refused(page, "Continue")
    label(page, "Unresolved:")
    assert_refused(page, "Count")
    count(page)
    page.get_by_label("Reason for 6 texts").fill("")
    assert_refused(page, "Save to a draft")
    assert_saves_the_example(page, site)


def test_the_wide_file_becomes_a_draft_without_scripts_and_its_mapping_works_again(visit, site):
    page = visit(java_script_enabled=False)
    page.get_by_label("Result files").set_input_files(RESULTS / "kgw_wide.jsonl")
    press(page, "Upload", "Which column is which?")
    press(page, "Continue", "What do they mean?")
    label(page, "Not run:")
    count(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="download the mapping").click()
    mapping = download.value.path()
    assert len(json.loads(mapping.read_text())["series"]) == 7
    assert_saves_the_example(page, site)

    page = visit()
    page.get_by_label("Result files").set_input_files(RESULTS / "kgw_wide.jsonl")
    page.get_by_label("Saved mapping").set_input_files(mapping)
    press(page, "Upload", "Check the counts")
    page.get_by_role("link", name="Columns").click()
    press(page, "Continue", "What do they mean?")
    assert_sound(page)
    press(page, "Delete now and start again", "Count result files")


def test_a_secret_in_an_unmapped_column_is_in_no_file_or_log_afterwards(visit, site, tmp_path):
    lines = (RESULTS / "kgw_long.csv").read_text().splitlines()
    # Long enough to pass through a temporary file.
    rows = [f"{lines[0]},text", *(f"{line},{SECRET * 300}" for line in lines[1:])]
    (tmp_path / "private.csv").write_text("\n".join(rows) + "\n")
    page = visit()
    page.get_by_label("Result files").set_input_files(tmp_path / "private.csv")
    press(page, "Upload", "Which column is which?")
    press(page, "Continue", "What do they mean?")
    label(page, "Unresolved:")
    count(page)
    assert_saves_the_example(page, site)
    files = {}
    for path in site.folder.rglob("*"):
        # The broker's messages come and go.
        with suppress(IsADirectoryError, FileNotFoundError):
            files[path] = path.read_bytes()
    assert site.server.log in files
    for text in (SECRET, "Must have at least"):
        assert [path for path, content in files.items() if text.encode() in content] == []


class InChromium(Steps):
    """The same steps, with the answers put into a real page and sent by its own button."""

    FILL = """answers => {
        for (const input of document.querySelector("main form").elements) {
            const sent = answers.filter(([name]) => name === input.name).map(([, value]) => value);
            if (/radio|checkbox/.test(input.type)) input.checked = sent.includes(input.value);
            else if (sent.length) input.value = sent[0];
        }
    }"""

    def __init__(self, page):
        self.page = page

    def press(self, button):
        if button != "Upload":
            self.page.evaluate(self.FILL, self.sent())
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=button, exact=True).click()
        self.page.wait_for_selector("main:not(:has(progress)) h1")
        self.page.wait_for_load_state()
        return self.read(self.page.content())


def test_the_suggestions_never_miscount_an_example_file(visit, site):
    tab, found, expected = InChromium(visit()), {}, {}
    for names, (folder, case) in uploads().items():
        tab.page.goto(f"{site.url}/desk/tallies")
        tab.page.get_by_label("Result files").set_input_files([folder / n for n in case["files"]])
        found[names] = counts_shown(tab.press("Upload"), case)
        expected[names] = counts_expected(case)
    # Other tests of this site expect to find no upload but their own.
    for upload in (site.data / "uploads").iterdir():
        shutil.rmtree(upload)
    assert found == expected


def test_the_waiting_and_unreadable_pages_are_sound(page, sign_in, newsroom, live_server):
    sign_in(page, newsroom.reporter.user)
    page.goto(f"{live_server.url}/desk/tallies")
    file = {"name": "scores.csv.gz", "mimeType": "application/gzip", "buffer": b"\x1f\x8b\x08"}
    page.get_by_label("Result files").set_input_files(file)
    press(page, "Upload", "Finding the columns")
    expect(page.get_by_role("progressbar", name="Finding the columns")).to_be_visible()
    assert_sound(page)
    newsroom.work()
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    assert_sound(page)
