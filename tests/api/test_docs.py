"""The manual's scripts and the reference page's examples, run as a reader would run them."""

import html
import json
import os
import re
import subprocess
import sys

import pytest

from records.api import openapi
from records.selectors import ledger, records
from records.services import notices, redaction
from tests.manual import PAGES, ROOT, blocks, shell
from tests.newsroom import document

MANUAL = PAGES["api.md"].read_text()
ENVIRONMENT = os.environ | {"no_proxy": "*"}


@pytest.fixture
def mirror(site, tmp_path):
    """Runs the manual's script, and gives the files that it holds by record."""
    [script] = blocks("api.md", "python")

    def run():
        command = [sys.executable, "-I", "-S", "-c", script, f"{site}/api/v1", tmp_path]
        subprocess.run(command, env=ENVIRONMENT, check=True, capture_output=True, text=True)
        return {path.stem: path.read_bytes() for path in tmp_path.glob("*.json")}

    return run


def current(*evaluations):
    return {each.pk: records.current(each.pk).body for each in evaluations}


def test_the_mirror_follows_corrections_withdrawals_and_redactions(newsroom, mirror, tmp_path):
    assert mirror() == {}
    corrected, withdrawn = newsroom.publish(), newsroom.publish()
    redacted = newsroom.publish(document(summary="Told by Marmalade."))
    assert b"Marmalade" in mirror()[redacted.pk]

    newsroom.correct(corrected, document(title="A better title"))
    newsroom.act(notices.withdraw, withdrawn, reason="The wrong key was used.")
    newsroom.correct(redacted, document(summary="Told by Marmalade, again."))
    newsroom.act(redaction.redact_evaluation, redacted, text="Marmalade", reason="A name.")

    assert mirror() == mirror() == current(corrected, withdrawn, redacted)
    assert not any(b"Marmalade" in path.read_bytes() for path in tmp_path.iterdir())


def test_the_mirror_keeps_claims_and_plans_like_any_record(newsroom, mirror):
    published = [newsroom.publish(document(name)) for name in ("claim", "plan", "kgw")]
    assert mirror() == current(*published)


def test_the_mirror_stops_at_bytes_that_the_ledger_does_not_vouch_for(
    newsroom, mirror, tmp_path, monkeypatch
):
    record = newsroom.publish()
    honest = ledger.export(0)
    altered = records.Stored(0, honest.sha256, honest.body.replace(b'"tp":60', b'"tp":99'))

    with monkeypatch.context() as patch, pytest.raises(subprocess.CalledProcessError) as stopped:
        patch.setattr(ledger, "export", lambda index: altered)
        mirror()

    assert "does not match its digest" in stopped.value.stderr
    assert list(tmp_path.iterdir()) == []
    assert mirror() == current(record)


def test_the_manuals_commands_publish_a_record_and_read_it(newsroom, site, tmp_path):
    reading, publishing = blocks("api.md", "sh")
    (tmp_path / "records").symlink_to(ROOT / "records")

    variables = {
        "API": f"{site}/api/v1",
        "REPORTER_TOKEN": newsroom.token(newsroom.reporter),
        "EDITOR_TOKEN": newsroom.token(newsroom.editor),
    }

    output = shell(publishing + reading, tmp_path, os.environ | variables)

    [published] = records.every({})
    assert published.export["document"]["title"] == f"Our test: {document('kgw')['title']}"
    assert published.body.decode() in output
    assert '"status":"unsaved"' in output
    assert published.export["url"] in (tmp_path / "dataset.csv").read_text()


def test_the_manual_shows_a_real_error(public):
    [shown] = blocks("api.md", "json")

    assert public.get("records?limit=0").json() == json.loads(shown)


def test_the_manual_names_every_address():
    named = " ".join(re.findall(r"`([^`\n]+)`", MANUAL)).replace("…", "evaluations/{id}")
    words = {word.partition("?")[0] for word in named.split()}

    assert {path[1:] for path in openapi.document()["paths"]} - words == set()


def test_the_reference_pages_commands_work(newsroom, site, client, tmp_path):
    record = newsroom.publish()

    listing, calculation = (
        json.loads(shell(html.unescape(command), tmp_path, os.environ))
        for command in re.findall(r"<pre.*?>(.*?)</pre>", client.get("/api").text, re.S)
    )

    assert [export["id"] for export in listing["results"]] == [record.pk]
    assert calculation["results"][0]["false_positive_rate"]["value"] == 0.02


def test_the_reference_page_leads_to_where_a_token_is_made(newsroom, client):
    [address] = re.findall(r'make a token on <a href="(.+?)"', client.get("/api").text)
    client.force_login(newsroom.reporter.user)

    assert "token" in client.get(address).text
