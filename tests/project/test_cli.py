import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.newsroom import document
from tests.servers import Installation, free_port

MANAGE = [sys.executable, Path(__file__).parents[2] / "manage.py"]


@pytest.fixture
def site(tmp_path):
    with Installation(tmp_path) as site:
        yield site


def test_calculating_and_asking_for_help_create_no_file(site):
    export = site.run("calculate", "-", input=json.dumps(document())).stdout
    assert json.loads(export)["status"] == "unsaved"
    assert "serve" in site.run("help").stdout
    assert "--demo" in site.run("serve", "--help").stdout
    assert list(site.folder.iterdir()) == []


def test_help_lists_the_products_commands_and_not_djangos(site):
    listed = re.findall(r"^  (\w+) +[A-Z]", site.run("help").stdout, re.M)
    assert {"adduser", "backup", "calculate", "restore", "serve", "tally", "verify"} <= set(listed)
    assert "flush" not in listed


@pytest.mark.parametrize("command", ["calculate", "serve --prot 1", "backup"])
def test_wrong_arguments_give_status_1_and_the_usage(site, command):
    refused = site.run(*command.split(), check=False)
    assert (refused.returncode, refused.stderr[:11]) == (1, "usage: dnwm")


@pytest.mark.parametrize("command", ["createsuperuser", "changepassword"])
def test_djangos_account_commands_point_to_adduser(site, command):
    refused = site.run(command, check=False)
    assert (refused.returncode, "dnwm adduser" in refused.stderr) == (1, True)


def test_manage_py_is_the_same_command(site, tmp_path):
    with Installation(tmp_path, program=MANAGE) as checkout:
        assert checkout.run("tally", "--help").stdout == site.run("tally", "--help").stdout


def test_commands_that_start_together_agree_on_one_key(site):
    show = "from django.conf import settings; print(settings.SECRET_KEY)"
    with ThreadPoolExecutor(3) as pool:
        runs = pool.map(lambda _: site.run("shell", "--no-imports", "-c", show), range(3))
    assert {run.stdout for run in runs} == {(site.data / "secret.key").read_text()}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DNWM_SITE_URL", "tests.example.org"),
        ("DNWM_SITE_URL", "https://example.org/tests"),
        ("DNWM_SIGNING_KEY", "too-short"),
        ("DNWM_SOURCE_REVIEW_DAYS", "soon"),
        ("DNWM_TIME_ZONE", "Europe"),
        ("DNWM_DATA_DIR", "/dev/null/data"),
        ("DNWM_DATA_DIR", "~no-such-user/data"),
        ("DNWM_UPLOAD_DIR", "/dev/null/uploads"),
        ("DNWM_CACHE_URL", "memory"),
        ("DATABASE_URL", "mysql://user:hunter2@localhost/dnwm"),
        ("CELERY_BROKER_URL", "localhost"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(site, name, value):
    refused = site.run("migrate", check=False, **{name: value})
    [line] = refused.stderr.splitlines()
    assert (refused.returncode, name in line, "hunter2" in line) == (1, True, False)


def test_a_bad_address_is_not_remembered_for_later_commands(site):
    refused = site.run("serve", "--port", site.port, check=False, DNWM_SITE_URL="example.org")
    assert "DNWM_SITE_URL" in refused.stderr
    assert site.run("calculate", "-", input=json.dumps(document()), check=False).returncode == 0


def test_an_absent_database_is_named_without_a_traceback(site):
    url = f"postgresql://user:hunter2@127.0.0.1:{free_port()}/dnwm"
    refused = site.run("serve", "--port", site.port, check=False, DATABASE_URL=url)
    assert refused.returncode == 1
    assert refused.stderr.startswith("The database cannot be used")
    assert "hunter2" not in refused.stderr


def test_a_file_that_is_no_database_is_refused_and_left_alone(site):
    notes = site.folder / "notes.txt"
    notes.write_text("Some notes. " * 100)
    refused = site.run("migrate", check=False, DATABASE_URL=f"sqlite:///{notes}")
    assert refused.stderr == "The database cannot be used: file is not a database\n"
    assert notes.read_text() == "Some notes. " * 100


def test_the_web_server_alone_asks_for_a_migration_first(site):
    refused = site.run("web", "--port", site.port, check=False)
    assert refused.returncode == 1
    assert "dnwm migrate" in refused.stderr


def test_sqlite_runs_with_the_pragmas_that_history_depends_on(site):
    names = ["journal_mode", "synchronous", "fullfsync", "secure_delete", "recursive_triggers"]
    show = "from django.db import connection\n"
    show += f"for name in {names}: print(*connection.cursor().execute('PRAGMA ' + name).fetchone())"
    values = site.run("shell", "--no-imports", "-c", show).stdout.split()
    assert values == ["wal", "2", "1", "1", "1"]
