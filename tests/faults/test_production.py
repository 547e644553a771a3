"""The shape that deploy/ describes, from its own files, with real local processes.

nginx stands before two web servers, and two workers share their PostgreSQL and Redis. Each has a
data folder of its own, as if on its own host.
"""

import base64
import json
import os
import secrets
import shutil
import ssl
import subprocess
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import pytest

from tests.faults.publishing import REVIEW, REVIEWS, Publisher, ledger
from tests.servers import Installation, Postgres, Process, Redis, free_port, is_listening, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"


class Production(Installation):
    """An installation whose clients reach it through the proxy."""

    def _client(self, url, **options):
        trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        return super()._client(url.replace("http:", "https:"), verify=trust, **options)


def create_database(postgres):
    passwords = {"POSTGRES_OWNER_PASSWORD": "owner", "POSTGRES_APP_PASSWORD": "app"}
    command = [postgres.programs / "psql", postgres.url, "--file", DEPLOY / "database.sql"]
    subprocess.run(command, env=os.environ | passwords, check=True)
    return [
        f"postgresql://{role}@127.0.0.1:{postgres.port}/dnwm" for role in ("dnwm_owner", "dnwm")
    ]


def make_certificate(folder):
    command = "openssl req -x509 -nodes -newkey rsa:2048 -keyout privkey.pem -out fullchain.pem"
    command += " -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def start_proxy(nginx, site, ports):
    server = (DEPLOY / "nginx.conf.template").read_text()
    for old, new in {
        "${UPSTREAM}": "; server ".join(f"127.0.0.1:{port}" for port in ports),
        "${SITE_HOST}": "127.0.0.1",
        "${TLS_DIR}": site.folder,
        "/var/log/nginx": site.folder,
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{site.port}",
    }.items():
        server = server.replace(old, str(new))
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (site.folder / "nginx.conf").write_text(f"{main} http {{ {folders} {server} }}")
    command = [nginx, "-p", site.folder, "-c", "nginx.conf", "-e", "stderr"]
    return Process(command, log=site.folder / "nginx.log")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not nginx:
        pytest.skip("nginx is not installed")
    folder = tmp_path_factory.mktemp("production")
    make_certificate(folder)
    with ExitStack() as stack:
        owner, app = create_database(stack.enter_context(Postgres()))
        redis = stack.enter_context(Redis())
        site = stack.enter_context(Production(folder))
        site.environment |= {
            "DATABASE_URL": app,
            "CELERY_BROKER_URL": redis.url,
            "DNWM_CACHE_URL": redis.url.removesuffix("0") + "1",
            "DNWM_SITE_URL": f"https://127.0.0.1:{site.port}",
            "DNWM_SECRET_KEY": secrets.token_urlsafe(50),
            "DNWM_SIGNING_KEY": base64.b64encode(secrets.token_bytes(32)).decode(),
            "DNWM_UPLOAD_DIR": str(folder / "shared uploads"),
            "DNWM_WEB_PROCESSES": "1",
        }
        site.run("migrate", DATABASE_URL=owner)
        ports = [free_port(), free_port()]
        commands = [*(["web", "--port", port] for port in ports), ["worker"], ["worker"]]
        site.processes = [
            site.start(*command, DNWM_DATA_DIR=str(folder / f"host {number}"))
            for number, command in enumerate([*commands, ["scheduler"]])
        ]
        for web, port in zip(site.processes, ports, strict=False):
            web.wait_until(lambda port=port: is_listening(port))
        proxy = start_proxy(nginx, site, ports)
        stack.callback(proxy.stop)
        proxy.wait_until(lambda: is_listening(site.port))
        yield site


def test_publishing_and_regeneration_work_across_hosts(site):
    publisher = Publisher(site)
    with publisher.working():
        publisher.wait_for_more(10)
    assert not publisher.refusals
    publisher.editor.post(REVIEWS, json=REVIEW).raise_for_status()

    def regenerated():
        entries = ledger(publisher.editor)
        return Counter(entry["record"] for entry in entries if entry["action"] == "regenerated")

    wait_for(lambda: regenerated() == dict.fromkeys(publisher.published, 1))
    publisher.assert_nothing_lost_or_half_written()
    assert [process.popen.poll() for process in site.processes] == [None] * 5
    assert not list(site.folder.glob("*/*.key"))


def test_a_file_uploaded_to_one_host_is_tallied_on_another(site):
    series = {"score": "z", "condition": "Original"}
    series["truth"] = {"column": "kind", "positive": ["marked"], "control": ["plain"]}
    reporter = site.api("reporter")
    accepted = reporter.post(
        "tallies",
        files={"files": ("scores.csv", "kind,z\nmarked,5\nmarked,6\nmarked,1\nplain,0\n")},
        data={"mapping": json.dumps({"operator": ">=", "value": 4, "series": [series]})},
    )
    location = accepted.raise_for_status().headers["Location"]
    url = accepted.url.join(location)
    result = wait_for(lambda: reporter.get(url).json()["result"])
    assert result["conditions"][0]["counts"] == {"tp": 2, "fn": 1, "fp": 0, "tn": 1}


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER TABLE records_export DISABLE TRIGGER ALL",
        "ALTER TABLE records_export DISABLE TRIGGER USER",
        "SET session_replication_role = replica",
        "DROP FUNCTION append_only_refuse CASCADE",
        "DROP TABLE records_export CASCADE",
        "TRUNCATE records_export CASCADE",
        "CREATE TABLE mine ()",
    ],
)
def test_the_sites_role_cannot_get_round_the_triggers(site, statement):
    with (
        psycopg.connect(site.environment["DATABASE_URL"]) as connection,
        pytest.raises(psycopg.errors.InsufficientPrivilege),
    ):
        connection.execute(statement)


def test_the_deployment_checks_are_clean(site):
    checked = site.run("check", "--deploy", "--database", "default", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in checked.stdout


def test_pages_are_served_over_https_with_secure_cookies(site):
    answer = site.client.get("/desk", follow_redirects=True)
    assert answer.status_code == 200
    assert answer.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert {cookie.secure for cookie in site.client.cookies.jar} == {True}


def test_no_log_holds_a_one_time_link_or_a_token(site):
    link = site.run("adduser", "newcomer", "--role", "reporter").stdout.split()[-1]
    site.client.get(link)
    # Refused for want of a CSRF token, which Django logs with the path.
    assert site.client.post(link).status_code == 403
    site.api("reporter").get("evaluations").raise_for_status()
    logs = "".join(log.read_text() for log in site.folder.glob("*.log"))
    assert "/welcome" in logs
    assert httpx.URL(link).path.split("/")[-1] not in logs
    assert site.token("reporter") not in logs


def test_a_host_without_the_signing_key_refuses_to_start(site, tmp_path):
    stranger = {"DNWM_SIGNING_KEY": "", "DNWM_DATA_DIR": str(tmp_path)}
    refused = site.run("worker", check=False, **stranger)
    assert refused.returncode == 1
    assert "DNWM_SIGNING_KEY" in refused.stderr
