"""A `migrate`, `backup` or `restore` that fails leaves everything as it was, and says why."""

import os
import signal
import sys
import zipfile
from pathlib import Path

import psycopg
import pytest

from tests.servers import Installation, new_database, new_installation

ARCHIVE = Path(__file__).parents[1] / "data" / "archives" / "0.1.0.zip"
# Each runs the real command, after arranging for something to happen part of the way through.
FAIL_AFTER_ONE_MIGRATION = """
import os, sys
from django.db.migrations.executor import MigrationExecutor
from dnwm.cli import main
apply = MigrationExecutor.unapply_migration
def fail(*arguments, **options):
    apply(*arguments, **options)
    {failure}
MigrationExecutor.unapply_migration = fail
main()
"""
SIGNAL_DURING = """
import os, shutil, zipfile
from dnwm.cli import main
{call} = lambda *_, **__: os.kill(os.getpid(), {number})
main()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with new_installation(tmp_path_factory.mktemp("maintenance")) as site:
        site.run("restore", ARCHIVE)
        yield site


def run_with(site, script, *arguments):
    usual, site.program = site.program, [sys.executable, "-c", script]
    try:
        return site.run(*arguments, check=False)
    finally:
        site.program = usual


def refusal(site, *arguments, **environment):
    result = site.run(*arguments, check=False, **environment)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    return result.stderr


@pytest.mark.parametrize("failure", ["1 / 0", "os.kill(os.getpid(), 9)"], ids=["fails", "killed"])
def test_a_migration_that_does_not_finish_changes_nothing(site, failure):
    script = FAIL_AFTER_ONE_MIGRATION.format(failure=failure)
    stopped = run_with(site, script, "migrate", "records", "0001")
    assert "ZeroDivisionError" in stopped.stderr or stopped.returncode == -signal.SIGKILL
    site.run("verify")  # It fails if a trigger is missing.
    assert "[ ]" not in site.run("showmigrations").stdout


@pytest.mark.parametrize(
    ("call", "number"),
    [("zipfile.ZipFile.open", signal.SIGKILL), ("zipfile.ZipFile.writestr", signal.SIGTERM)],
    ids=["killed among the tables", "stopped at the end"],
)
def test_a_stopped_backup_leaves_nothing(site, tmp_path, call, number):
    script = SIGNAL_DURING.format(call=call, number=int(number))
    stopped = run_with(site, script, "backup", tmp_path / "register.zip")
    assert stopped.returncode == -signal.SIGKILL or "was stopped" in stopped.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_backup_killed_while_it_is_copied_into_place_leaves_no_key(site, tmp_path):
    script = SIGNAL_DURING.format(call="os.fsync", number=int(signal.SIGKILL))
    assert run_with(site, script, "backup", tmp_path / "register.zip").returncode == -signal.SIGKILL
    [left] = tmp_path.rglob("*.zip")
    with zipfile.ZipFile(left) as partial:
        assert "manifest.json" not in partial.namelist()


def test_a_damaged_archive_changes_neither_the_tables_nor_the_key(installation, tmp_path):
    installation.run("migrate")
    key = (installation.data / "signing.key").read_text()
    good = ARCHIVE.read_bytes()
    first, last = good.index(b"PK\x01\x02"), good.rindex(b"PK\x01\x02")
    # The zip directory's version, its flag for encryption, its method and an offset.
    for place in (first + 6, first + 8, last + 10, len(good) - 4):
        (tmp_path / "bad.zip").write_bytes(good[:place] + b"\x7f" + good[place + 1 :])
        assert "bad.zip is" in refusal(installation, "restore", tmp_path / "bad.zip")
    installation.run("verify")
    assert (installation.data / "signing.key").read_text() == key

    installation.run("restore", ARCHIVE)
    assert [path.read_text() for path in installation.data.glob("signing.replaced-*")] == [key]


def test_restoring_as_the_sites_role_is_refused(postgres, tmp_path):
    with new_database(postgres.url) as url, Installation(tmp_path, DATABASE_URL=url) as site:
        site.run("migrate")
        with psycopg.connect(url) as owner:
            owner.execute(
                "CREATE ROLE site LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO site"
            )
        as_site = url.replace("postgres@", "site@")
        assert "owns the tables" in refusal(site, "restore", ARCHIVE, DATABASE_URL=as_site)
        site.run("verify")


def test_a_read_only_data_folder_is_named(tmp_path):
    with Installation(tmp_path) as site:
        site.run("migrate")
        if os.geteuid() == 0:
            # Root could otherwise write there regardless.
            site.program = ["setpriv", "--bounding-set=-dac_override", *site.program]
        site.data.chmod(0o500)
        try:
            assert str(site.data) in refusal(site, "serve", "--port", site.port)
            assert "cannot be used" in refusal(site, "migrate")
        finally:
            site.data.chmod(0o700)
