"""The shape that deploy/ describes, from its own files, with real local processes.

nginx stands before two web servers. With two workers, they share Redis, a mail server and, through
PgBouncer, a PostgreSQL that no superuser set up. Those three connections use verified TLS. Each
process has a data folder of its own, as if on its own host.
"""

import base64
import json
import os
import re
import secrets
import ssl
import subprocess
from collections import Counter
from contextlib import ExitStack

import httpx
import psycopg
import pytest
import yaml

from tests.faults import production
from tests.faults.production import DEPLOY, PgBouncer, database_url
from tests.faults.publishing import REVIEW, REVIEWS, Publisher, ledger
from tests.mail_server import MailServer
from tests.newsroom import document
from tests.servers import Installation, Postgres, Redis, free_port, is_listening, wait_for
from tests.tls import make_certificate


class Production(Installation):
    """An installation whose clients reach it through the proxy."""

    def _client(self, url, **options):
        trust = ssl.create_default_context(cafile=self.folder / "trusted.pem")
        return super()._client(url.replace("http:", "https:"), verify=trust, **options)


def certificate_served(site):
    return ssl.get_server_certificate(("127.0.0.1", site.port))


def install_certificate(site, certificate):
    """What certbot does with a new one."""
    hook = [DEPLOY / "install-certificate", site.folder / "tls", *site.nginx, "-s", "reload"]
    subprocess.run(hook, env=os.environ | {"RENEWED_LINEAGE": str(certificate.folder)}, check=True)
    # nginx's old worker may answer for a moment longer.
    wait_for(lambda: all(certificate_served(site) == certificate.chain.read_text() for _ in "123"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    certificate, renewed = (make_certificate(folder / name) for name in ("first", "renewed"))
    (folder / "trusted.pem").write_text(certificate.chain.read_text() + renewed.chain.read_text())
    with ExitStack() as stack:
        site = stack.enter_context(Production(folder))
        site.renewed = renewed
        site.postgres = stack.enter_context(Postgres(certificate))
        site.database_warnings = production.create_database(site.postgres)
        pooler = stack.enter_context(PgBouncer(site.postgres))
        redis = stack.enter_context(Redis(certificate))
        site.mail = stack.enter_context(MailServer(certificate))
        site.environment |= {
            "SSL_CERT_FILE": str(certificate.chain),
            "DATABASE_URL": database_url(pooler, "dnwm"),
            "CELERY_BROKER_URL": redis.url,
            "DNWM_CACHE_URL": redis.url.removesuffix("0") + "1",
            "DNWM_EMAIL_URL": site.mail.url,
            "DNWM_SITE_URL": f"https://127.0.0.1:{site.port}",
            "DNWM_SECRET_KEY": secrets.token_urlsafe(50),
            "DNWM_SIGNING_KEY": base64.b64encode(secrets.token_bytes(32)).decode(),
            "DNWM_UPLOAD_DIR": str(folder / "shared uploads"),
            "DNWM_WEB_PROCESSES": "1",
        }
        site.run("migrate", DATABASE_URL=database_url(site.postgres, "dnwm_owner"))
        site.web_ports = ports = [free_port(), free_port()]
        commands = [*(["web", "--port", port] for port in ports), ["worker"], ["worker"]]
        site.processes = [
            site.start(*command, DNWM_DATA_DIR=str(folder / f"host {number}"))
            for number, command in enumerate([*commands, ["scheduler"]])
        ]
        for web, port in zip(site.processes, ports, strict=False):
            web.wait_until(lambda port=port: is_listening(port))

        subprocess.run([DEPLOY / "install-certificate", folder / "tls"], check=True)
        site.http_port = free_port()
        site.nginx = stack.enter_context(
            production.nginx(
                folder, http_port=site.http_port, https_port=site.port, upstream_ports=ports
            )
        )
        install_certificate(site, certificate)
        yield site


def test_publishing_and_regeneration_work_across_hosts(site):
    publisher = Publisher(site)
    with publisher.working():
        publisher.wait_for_more(10)
    assert not publisher.refusals
    publisher.editor.post(REVIEWS, json=REVIEW).raise_for_status()

    def regenerated():
        entries = ledger(publisher.editor)
        counts = Counter(entry["record"] for entry in entries if entry["action"] == "regenerated")
        return [counts[record] for record in publisher.published]

    wait_for(lambda: set(regenerated()) == {1})
    publisher.assert_nothing_lost_or_half_written()
    assert [process.popen.poll() for process in site.processes] == [None] * 5
    assert not list(site.folder.glob("*/*.key"))


def test_a_redaction_reaches_every_host_and_its_clean_up_ends(site):
    editor = site.api("editor")
    draft = site.api("reporter").post("evaluations", json=document(summary="Told by Ms Quince."))
    record = draft.raise_for_status().json()["id"]
    for client, step in ((site.api("reporter"), "submit"), (editor, "approve")):
        client.post(f"evaluations/{record}/{step}", json={"revision": 1}).raise_for_status()

    def copies():
        paths = [f"/records/{record}", f"/api/v1/records/{record}"]
        return [site.client.get(path).raise_for_status().text for path in paths for _ in range(4)]

    assert all("Quince" in text for text in copies())
    redaction = {"text": "Ms Quince", "reason": "It named a source."}
    editor.post(f"evaluations/{record}/redact", json=redaction).raise_for_status()
    assert not any("Quince" in text for text in copies())

    def job_states():
        with production.connect(site.postgres, "dnwm") as connection:
            return {state for (state,) in connection.execute("SELECT state FROM records_job")}

    wait_for(lambda: job_states() <= {"done"})
    site.run("verify")


def test_a_backup_through_the_pooler_restores_as_compose_does_it(site, tmp_path):
    record = Publisher(site).publish()
    site.run("backup", tmp_path / "register.zip")
    compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
    service = compose["services"]["restore"]
    command = [word.replace("$$", "$") for word in service["entrypoint"] + service["command"]]

    with Postgres() as postgres, Installation(tmp_path / "new host") as new:
        assert production.create_database(postgres, superuser=True) == ""
        new.data.mkdir()
        owner = {"DATABASE_URL": database_url(postgres, "dnwm_owner")}
        path = {"PATH": f"{new.program[0].parent}{os.pathsep}{os.environ['PATH']}"}
        with (tmp_path / "register.zip").open("rb") as archive:
            subprocess.run(command, stdin=archive, env=new.environment | owner | path, check=True)
        assert not list(new.data.glob("*.zip"))

        new.environment["DATABASE_URL"] = database_url(postgres, "dnwm")
        web = new.start("web", "--port", new.port, DNWM_WEB_PROCESSES="1")
        web.wait_until(lambda: is_listening(new.port))
        assert new.api().get(f"records/{record}").json()["id"] == record
        Publisher(new).publish()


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
        production.connect(site.postgres, "dnwm") as connection,
        pytest.raises(psycopg.errors.InsufficientPrivilege),
    ):
        connection.execute(statement)


def test_the_deployment_checks_are_clean(site):
    checked = site.run("check", "--deploy", "--database", "default", "--fail-level", "WARNING")
    assert "no issues (1 silenced)" in checked.stdout


def test_pages_are_served_over_https_with_secure_cookies(site):
    answer = site.client.get("/desk", follow_redirects=True)
    assert answer.status_code == 200
    assert answer.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    assert {cookie.secure for cookie in site.client.cookies.jar} == {True}


def test_an_admin_who_is_no_superuser_is_told_what_is_left_to_set(site):
    assert "log_min_error_statement = panic" in site.database_warnings


@pytest.mark.parametrize(
    ("path", "megabytes", "status"),
    [("/api/v1/evaluations", 30, 413), ("/api/v1/tallies", 30, 401), ("/desk/tallies", 30, 302)],
)
def test_a_refusal_of_an_unread_body_reaches_the_sender_and_no_one_else(
    site, path, megabytes, status
):
    for _ in range(4):
        refused = site.client.post(path, files={"files": ("big.csv", b"1" * megabytes * 2**20)})
        assert refused.status_code == status
        assert "nginx" not in refused.text
        assert site.api().get("records").status_code == 200


def test_the_site_carries_on_while_one_web_host_is_down(site):
    publisher, port = Publisher(site), site.web_ports[0]
    site.processes[0].stop()
    try:
        for _ in range(3):
            record = publisher.publish()
            assert site.client.get(f"/records/{record}").status_code == 200
    finally:
        web = site.start("web", "--port", port, DNWM_DATA_DIR=str(site.folder / "host 0"))
        site.processes[0] = web.wait_until(lambda: is_listening(port))


def test_a_certificate_is_renewed_without_a_restart(site):
    challenge = site.folder / "certbot/.well-known/acme-challenge/token"
    challenge.parent.mkdir(parents=True)
    challenge.write_text("proof")
    for host in ("127.0.0.1", "[::1]"):
        url = f"http://{host}:{site.http_port}"
        assert site.client.get(f"{url}/.well-known/acme-challenge/token").text == "proof"
        assert site.client.get(f"{url}/desk").headers["Location"] == "https://127.0.0.1/desk"

    install_certificate(site, site.renewed)
    assert site.api().get(f"https://[::1]:{site.port}/api/v1/records").status_code == 200


def test_a_password_reset_is_mailed_over_starttls(site):
    site.token("editor", "forgetful")
    with production.connect(site.postgres, "dnwm") as connection:
        connection.execute(
            "UPDATE records_user SET email = 'sam@example.org' WHERE username = 'forgetful'"
        )
    site.client.get("/sign-in/forgotten").raise_for_status()
    form = {"email": "sam@example.org", "csrfmiddlewaretoken": site.client.cookies["csrftoken"]}
    origin = {"Origin": site.environment["DNWM_SITE_URL"]}
    site.client.post("/sign-in/forgotten", data=form, headers=origin).raise_for_status()

    [message] = wait_for(lambda: site.mail.messages)
    [link] = re.findall(r"https://\S+/welcome/\S+", message.get_content())
    assert message["To"] == "sam@example.org"
    assert site.client.get(link).status_code == 200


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


def test_a_host_without_the_signing_key_serves_but_publishes_nothing(site, tmp_path):
    draft = site.api("reporter").post("evaluations", json=document()).json()["id"]
    site.api("reporter").post(f"evaluations/{draft}/submit", json={"revision": 1})
    port = free_port()
    web = site.start("web", "--port", port, DNWM_SIGNING_KEY="", DNWM_DATA_DIR=str(tmp_path))
    web.wait_until(lambda: is_listening(port))

    editor, api = site.api("editor"), f"http://127.0.0.1:{port}/api/v1"
    editor.headers["X-Forwarded-Proto"] = "https"
    assert editor.get(f"{api}/records").status_code == 200
    refused = editor.post(f"{api}/evaluations/{draft}/approve", json={"revision": 1})
    assert (refused.status_code, "signing key" in refused.json()["detail"]) == (503, True)
    assert not list(tmp_path.glob("*.key"))
