"""The manual's commands, examples and links. The API page's are run in `tests/api/test_docs.py`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class

from records.domain.exports.export import calculate
from tests.manual import PAGES, ROOT, blocks, shell
from tests.newsroom import document
from tests.servers import new_installation, wait_for

MANUAL = "\n".join(path.read_text() for path in PAGES.values())
COMMANDS = {name: app for name, app in get_commands().items() if app in {"dnwm", "records"}}


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A running register with one record. Its folder stands in for the reader's clone."""
    with new_installation(tmp_path_factory.mktemp("manual")) as site:
        (site.folder / "records").symlink_to(ROOT / "records")
        site.serve()
        editor = site.api("editor")
        draft = editor.post("evaluations", json=document()).headers["Location"]
        editor.post(f"{draft}/submit", json={"revision": 1}).raise_for_status()
        editor.post(f"{draft}/approve", json={"revision": 1, "alone": True}).raise_for_status()
        yield site


def follow(site, script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = site.environment | {"PATH": path} | variables
    return shell(script.replace("http://127.0.0.1:8000", site.url), site.folder, environment)


def test_the_accounts_page_adds_a_person_and_a_script(site):
    [script] = blocks("accounts.md", "sh")
    output = follow(site, script)

    [link] = re.findall(r"^http\S+", output, re.M)
    assert "sub-editor" in site.client.get(link).text
    bearer = {"Authorization": f"Bearer {output.splitlines()[-1]}"}
    assert site.api().get("evaluations", headers=bearer).status_code == 200


def test_the_ledger_page_checks_a_site_and_keeps_its_checkpoint(site):
    [script] = blocks("ledger.md", "sh")

    assert follow(site, script) == "Verified. Ledger entries: 1. Records: 1.\n"
    kept = json.loads((site.folder / "register.json").read_text())
    assert kept["checkpoint"] == site.api().get("ledger/checkpoint").text


def test_the_recovery_page_backs_up_and_restores(site):
    [script] = blocks("recovery.md", "sh")
    # Whichever database the site is on, the copy goes to SQLite.
    script = script.replace("DNWM_DATA_DIR=", "DATABASE_URL= DNWM_DATA_DIR=")

    assert follow(site, script).endswith("Verified. Ledger entries: 1. Records: 1.\n")
    keys = (site.folder / "restored/signing.key", site.data / "signing.key")
    assert keys[0].read_text().strip() == keys[1].read_text().strip()


def test_the_result_files_page_tallies_through_the_api(site):
    page = "result-files.md"
    (site.folder / "scores.csv").write_text(blocks(page, "csv")[0])
    (site.folder / "mapping.json").write_text(blocks(page, "json")[0])
    [script] = [block for block in blocks(page, "sh") if block.startswith("curl")]

    [location] = re.findall(
        r"^location: (\S+)", follow(site, script, TOKEN=site.token("editor")), re.M
    )

    editor = site.api("editor")
    wait_for(lambda: editor.get(location).json()["state"] != "working")
    edited = editor.get(location).json()["result"]["conditions"][1]
    assert edited["counts"] == {"tp": 1, "fn": 0, "fp": 0, "tn": 1}


def test_the_record_format_page_shows_the_scenarios_real_results(site):
    [script] = blocks("record-format.md", "sh")
    [result] = json.loads(follow(site, script))["results"]

    text = PAGES["record-format.md"].read_text()
    shown = dict(re.findall(r"^\| `([\w.]+)` \|.*\| (null|[-\d,.]+%?) \|$", text, re.M))
    assert len(shown) >= 10
    for name, figure in shown.items():
        value = result
        for step in name.split("."):
            value = value[step]
        value = value["value"] if isinstance(value, dict) else value
        scale = 100 if figure.endswith("%") else 1
        expected = json.loads(figure.rstrip("%").replace(",", ""))
        assert (value and round(value * scale, 2)) == expected, name


def test_the_least_document_can_be_calculated(settings):
    [least] = blocks("record-format.md", "json")
    [result] = calculate(json.loads(least), publisher=settings.PUBLISHER)["results"]
    assert result["detection_rate"]["value"] == 0.6


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_example_parses_even_where_it_cannot_be_run(page):
    for example in blocks(page, "json"):
        json.loads(example)
    for script in blocks(page, "sh"):
        subprocess.run(["bash", "-n"], input=script, text=True, check=True)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_relative_link_leads_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", PAGES[page].read_text()):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / (name or page)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\(docs/(.+?)\)", PAGES["README.md"].read_text()))
    assert {path.name for path in ROOT.glob("docs/*")} - linked == set()


def test_every_make_target_in_the_manual_exists():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    scripts = "".join(script for page in PAGES for script in blocks(page, "sh"))
    named = re.findall(r"`make ([\w-]+)", MANUAL) + re.findall(r"^make ([\w-]+)", scripts, re.M)
    assert "demo" in named
    assert set(named) <= set(targets)


@pytest.mark.parametrize("name", sorted(COMMANDS))
def test_each_command_is_in_the_manual_with_options_that_it_has(name):
    uses = re.findall(rf"\bdnwm {name}\b([^`\n]*)", MANUAL)
    usage = load_command_class(COMMANDS[name], name).create_parser("dnwm", name).format_usage()
    assert uses
    assert set(re.findall(r"--[\w-]+", " ".join(uses))) <= set(re.findall(r"--[\w-]+", usage))


def test_the_manual_lists_every_setting_and_no_other():
    source = "".join(path.read_text() for path in ROOT.glob("dnwm/**/*.py"))
    table = re.findall(r"^\| `([A-Z]+_\w+)` \|", PAGES["operations.md"].read_text(), re.M)
    settings = set(re.findall(r'"(DNWM_\w+)"', source))
    assert set(table) == settings | {"DATABASE_URL", "CELERY_BROKER_URL"}
    assert set(re.findall(r"DNWM_\w+", MANUAL)) == settings
