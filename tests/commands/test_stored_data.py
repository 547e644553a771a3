"""A register that a release filled opens whole, upgraded in place or restored from its archive."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.servers import wait_for
from tests.snapshots import served

REGISTERS = sorted(path.parent for path in Path(__file__).parents[1].glob("data/registers/*/*.zip"))
# What a source review may change in an export.
RENEWED = {"export", "sources", "url", "superseded_by"}


def upgrade_in_place(site, register):
    site.data.mkdir()
    manifest = json.loads(zipfile.ZipFile(register / "archive.zip").read("manifest.json"))
    (site.data / "signing.key").write_text(manifest["signing_key"])
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            database.execute(gzip.decompress((register / "postgresql.sql.gz").read_bytes()))
    else:
        with closing(sqlite3.connect(site.data / "dnwm.sqlite3")) as database:
            database.executescript(
                gzip.decompress((register / "sqlite.sql.gz").read_bytes()).decode()
            )


def restore(site, register):
    site.run("restore", register / "archive.zip")


def by_title(api, path):
    return {each["document"]["title"]: each for each in api.get(path).json()["results"]}


@pytest.mark.parametrize("load", [upgrade_in_place, restore])
@pytest.mark.parametrize("register", REGISTERS, ids=lambda path: path.name)
def test_a_released_register_serves_the_same_bytes_regenerates_and_verifies(
    installation, register, load, tmp_path
):
    load(installation, register)
    installation.serve()
    assert served(installation) == json.loads((register / "served.json").read_text())
    editor = installation.api("editor")
    before = by_title(editor, "records")
    assert set(by_title(editor, "evaluations")) - set(before) == {
        *("Withdrawn", "Run 2", "Unfinished", "In review", "Discarded", "Impossible draft")
    }
    assert set(by_title(editor, "records?source=tip&status=withdrawn")) == {"Withdrawn"}
    assert set(by_title(editor, "records?kind=none")) == {"Redacted", "Impossible pairing"}
    for record in before.values():
        for page in ("", "/history", "/editions/1"):
            installation.client.get(f"/records/{record['id']}{page}").raise_for_status()

    # Run 2 was withdrawn, which in 0.1.0 left run 1 looking current.
    first, third = (before[title]["id"] for title in ("Run 1", "Run 3"))
    assert f"/records/{third}" in installation.client.get(f"/records/{first}").text
    # A pairing that would be refused today still opens, and says what is wrong with it.
    page = installation.client.get(f"/records/{before['Impossible pairing']['id']}")
    assert "do not agree with the baseline" in page.text

    review = {"reviewed_on": "2026-12-02", "finding": "unchanged"}
    editor.post("sources/kirchenbauer-watermark/reviews", json=review).raise_for_status()
    wait_for(lambda: not editor.get("jobs?state=owed").json()["results"])
    for title, export in by_title(editor, "records").items():
        assert export["export"] != before[title]["export"]
        assert {k for k in export | before[title] if export[k] != before[title][k]} <= RENEWED

    assert editor.get(f"records/{first}").json()["superseded_by"] == third

    impossible = f"evaluations/{before['Impossible pairing']['id']}"
    editor.post(f"{impossible}/redact", json={"text": "pairing", "reason": "A"}).raise_for_status()
    name = {"text": "Zelda Quillfeather", "reason": "Private"}
    for path in (f"evaluations/{before['Corrected']['id']}", "sources/tip"):
        editor.post(f"{path}/redact", json=name).raise_for_status()
    for entry in editor.get("changes?limit=500").json()["results"]:
        assert "zelda" not in editor.get(f"changes/{entry['index']}/export").text.lower()
    # Edition 2 was exported with a digest of its figures before its key went, and 1 was not.
    for options in ([], ["--url", installation.url, "--state", tmp_path / "state"]):
        [unproved, _] = installation.run("verify", *options).stdout.splitlines()
        assert "redacts a key in edition 1" in unproved
