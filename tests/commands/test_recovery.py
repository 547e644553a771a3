"""`dnwm backup`, `restore` and `verify`, as real commands on real installations."""

import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from tests.newsroom import document
from tests.servers import Installation, new_database, new_installation
from tests.snapshots import served

ARCHIVES = Path(__file__).parents[1] / "data" / "archives"


def publish(site, example="kgw", **fields):
    reporter, editor = site.api("reporter"), site.api("editor")
    created = reporter.post("evaluations", json=document(example, **fields)).raise_for_status()
    path = f"evaluations/{created.json()['id']}"
    reporter.post(f"{path}/submit", json={"revision": 1}).raise_for_status()
    editor.post(f"{path}/approve", json={"revision": 1}).raise_for_status()
    return path


def test_a_backup_made_during_publishing_moves_a_newsroom_to_postgresql(
    installation, postgres, tmp_path
):
    installation.serve()
    path = publish(installation, summary="A secret")
    redaction = {"text": "secret", "reason": "Private"}
    installation.api("editor").post(f"{path}/redact", json=redaction).raise_for_status()
    publish(installation, "claim")
    publish(installation, follows_plan=publish(installation, "plan").removeprefix("evaluations/"))
    finished = Event()

    def keep_publishing():
        while not finished.wait(0.02):
            publish(installation)

    with ThreadPoolExecutor() as pool:
        publishing = pool.submit(keep_publishing)
        try:
            installation.run("backup", tmp_path / "busy.zip")
        finally:
            finished.set()
        publishing.result()
    with new_installation(tmp_path / "copy") as copy:
        assert "Verified" in copy.run("restore", tmp_path / "busy.zip").stdout

    installation.run("backup", tmp_path / "quiet.zip")
    installation.run("verify", "--url", installation.url, "--state", tmp_path / "state")
    with (
        new_database(postgres.url) as database,
        Installation(tmp_path / "moved", DATABASE_URL=database) as moved,
    ):
        moved.run("migrate")
        moved.run("restore", tmp_path / "quiet.zip")
        moved.serve()
        assert served(moved) == served(installation)
        # The old tokens work, new rows get new ids, and the ledger grows under the same key.
        moved._tokens = installation._tokens
        log = [site.api("editor").get(f"{path}/log").json() for site in (moved, installation)]
        assert log[0] == log[1]
        publish(moved)
        moved.run("verify", "--url", moved.url, "--state", tmp_path / "state")
        assert "is already using" in moved.run("restore", tmp_path / "busy.zip", check=False).stderr
        moved.server.stop()
        assert "already has" in moved.run("restore", tmp_path / "busy.zip", check=False).stderr


@pytest.mark.parametrize("archive", sorted(ARCHIVES.glob("*.zip")), ids=lambda path: path.stem)
def test_an_archive_from_each_version_restores_and_serves_the_same_exports(installation, archive):
    installation.run("restore", archive)
    installation.serve()
    assert served(installation) == json.loads(archive.with_suffix(".json").read_text())


def test_a_bad_archive_is_refused_in_plain_words_and_restores_nothing(installation, tmp_path):
    def refused(*arguments):
        result = installation.run(*arguments, check=False)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        return result.stderr

    good = max(ARCHIVES.glob("*.zip"))
    (tmp_path / "short.zip").write_bytes(good.read_bytes()[:5000])
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(tmp_path / "partial.zip", "w") as partial:
        for name in set(source.namelist()) - {"records_export.jsonl"}:
            partial.writestr(name, source.read(name))

    assert "No register has been started" in refused("verify")
    assert "No such file" in refused("restore", tmp_path / "absent.zip")
    assert "cut short" in refused("restore", tmp_path / "short.zip")
    assert "Nothing was restored" in refused("restore", tmp_path / "partial.zip")
    assert "Verified" in installation.run("restore", good).stdout
    with zipfile.ZipFile(tmp_path / "results.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    assert "not an earlier backup" in refused("backup", tmp_path / "results.xlsx")
    installation.run("backup", shutil.copy(good, tmp_path))
    assert "not an earlier backup" in refused("backup", installation.data / "signing.key")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"migrations": [["records", "9999_later"]]}, "newer dnwm"), ({"migrations": 1}, "can read")],
)
def test_a_refused_archive_leaves_the_installation_its_own_key(installation, change, message):
    with zipfile.ZipFile(max(ARCHIVES.glob("*.zip"))) as good:
        manifest = json.loads(good.read("manifest.json")) | change
    with zipfile.ZipFile(path := installation.folder / "other.zip", "w") as other:
        other.writestr("manifest.json", json.dumps(manifest))
    installation.run("migrate")
    key = (installation.data / "signing.key").read_text()

    assert message in installation.run("restore", path, check=False).stderr
    assert (installation.data / "signing.key").read_text() == key
