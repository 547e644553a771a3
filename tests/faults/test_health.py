"""The site tells the truth about itself, and acknowledges nothing that it would lose."""

import os
import resource
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from tests.faults import family
from tests.faults.publishing import REVIEW, REVIEWS, Publisher, ledger
from tests.newsroom import document
from tests.servers import Installation, free_port, wait_for

HOUR = 3600


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("health")) as site:
        site.serve()
        site.publisher = Publisher(site)
        site.first = site.publisher.publish()
        yield site


def connect(site):
    return closing(sqlite3.connect(site.data / "dnwm.sqlite3", timeout=30, isolation_level=None))


def value(site, query):
    with connect(site) as database:
        return database.execute(query).fetchone()[0]


@contextmanager
def moved(path, to):
    path.rename(to)
    try:
        yield
    finally:
        to.rename(path)


def upload(site, name, *, age):
    path = site.data / "uploads" / name
    path.write_text("A secret")
    os.utime(path, (time.time() - age,) * 2)
    return path


def test_check_passes_once_the_worker_and_the_scheduler_have_run(site):
    wait_for(lambda: value(site, "SELECT COUNT(*) FROM records_heartbeat") == 2)
    lines = site.run("check").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == ["ok"] * 8
    assert site.client.get("/healthz").text == "ok\n"


def test_without_the_signing_key_it_serves_and_backs_up_and_says_why_it_cannot_publish(site):
    key, archive = site.data / "signing.key", site.folder / "keyed.zip"
    original = key.read_bytes().strip()
    site.run("backup", archive)
    with moved(key, site.folder / "away.key"):
        with pytest.raises(Exception, match="503") as refused:
            site.publisher.publish()
        assert "the signing key is missing" in refused.value.response.json()["detail"]
        assert site.client.get(f"/records/{site.first}").status_code == 200
        assert site.client.get("/healthz").text == "degraded: signing key\n"
        checked = site.run("check", check=False)
        assert (checked.returncode, "PROBLEM  Signing key" in checked.stdout) == (1, True)
        assert "no signing key" in site.run("backup", site.folder / "keyless.zip").stderr
        # The archive that is replaced has the last copy of the key.
        site.run("backup", archive)
        assert original in archive.read_bytes()
        assert not key.exists()
    assert site.publisher.publish()


def test_nothing_is_served_while_a_trigger_is_missing(site):
    with connect(site) as database:
        database.execute("DROP TRIGGER append_only_records_edition_delete")
    assert site.client.get("/healthz").status_code == 503
    time.sleep(1)
    for path in ("/", f"/api/v1/records/{site.first}"):
        refused = site.client.get(path)
        assert (refused.status_code, "dnwm migrate" in refused.text) == (503, True)
    assert "not protected" in site.run("web", "--port", free_port(), check=False).stderr
    site.run("migrate")
    wait_for(lambda: site.client.get("/").status_code == 200)
    time.sleep(1)


def test_a_scrub_waits_for_a_reader_and_saves_do_not(site):
    editor, secret = site.api("editor"), "Zanzibar"
    draft = editor.post("evaluations", json=document(summary=f"Of {secret}")).json()
    scrub = "SELECT {} FROM records_job WHERE kind = 'scrub'"
    with connect(site) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT COUNT(*) FROM records_revision").fetchone()
        redaction = {"text": secret, "reason": "Private"}
        editor.post(f"evaluations/{draft['id']}/redact", json=redaction).raise_for_status()
        # The reader outlasts these saves, so they would fail if the scrub kept the lock.
        wait_for(lambda: site.publisher.publish() and value(site, scrub.format("error")))
        assert "such as a backup" in site.run("check", check=False).stdout
        assert value(site, scrub.format("failures")) == 0
    wait_for(lambda: value(site, scrub.format("state")) == "done")
    assert not any(secret.encode() in path.read_bytes() for path in site.data.glob("dnwm.sqlite3*"))


def test_work_from_before_the_clock_was_set_back_is_still_done(site):
    """After the clock goes back an hour, everything written before is dated in the future."""
    with moved(site.data / "broker", site.data / "away"):
        site.api("editor").post(REVIEWS, json=REVIEW).raise_for_status()
        with connect(site) as database:
            database.execute("UPDATE records_job SET leased_until = datetime('now', '+1 hour')")
    waiting = upload(site, "early.upload", age=-HOUR)
    wait_for(lambda: ledger(site.api())[-1]["action"] == "regenerated" and not waiting.exists())


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_old_uploads_are_deleted_when_not_a_byte_can_be_written(site):
    def limit_files(size):
        for pid in family.descendants(site.server.pid):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit_files(0)
    try:
        old, new = upload(site, "old.upload", age=HOUR), upload(site, "new.upload", age=0)
        wait_for(lambda: not old.exists())
        assert new.exists()
    finally:
        limit_files(resource.RLIM_INFINITY)


def test_nothing_is_acknowledged_once_the_data_folder_has_moved_to_another_disk(tmp_path):
    with Installation(tmp_path) as site:
        site.serve()
        publisher = Publisher(site)
        publisher.publish()
        elsewhere = shutil.copytree(site.data, tmp_path / "elsewhere")
        for path in site.data.glob("dnwm.sqlite3*"):
            path.unlink()
        for _ in range(20):
            refused = site.api("reporter").post("evaluations", json=document())
            assert (refused.status_code, "moved" in refused.text) == (503, True)
            assert site.client.get("/healthz").status_code == 503
        assert not list(site.data.glob("dnwm.sqlite3*"))
        site.server.stop()
        assert "Records: 1." in site.run("verify", DNWM_DATA_DIR=str(elsewhere)).stdout
