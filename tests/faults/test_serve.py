import os
import re
import signal
import socket
import stat

import pytest

from tests.faults import family
from tests.servers import Installation, free_port, is_listening, new_installation, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with new_installation(tmp_path_factory.mktemp("serve") / "a newsroom") as site:
        site.serve()
        yield site


def test_the_first_start_prints_a_link_that_opens(site):
    [link] = re.findall(r"http\S+/welcome/\S+", site.server.output)
    assert link.startswith(site.url)
    assert site.client.get(link, follow_redirects=True).status_code == 200


def test_a_command_beside_the_server_links_to_the_address_served(site):
    printed = site.run("adduser", "newcomer", "--role", "reporter").stdout
    assert printed.split()[-1].startswith(f"{site.url}/")


def test_no_other_user_can_read_the_data_folder(site):
    for path in [site.data, *site.data.glob("*.key"), *site.data.glob("*.sqlite3")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_second_server_is_kept_out_of_the_data_folder(site):
    second = site.run("serve", "--port", free_port(), check=False)
    assert second.returncode == 1
    assert f"already using {site.data}." in second.stderr


def test_a_port_that_another_dnwm_holds_is_named_as_the_cause(site, tmp_path):
    with Installation(tmp_path) as other:
        refused = other.run("serve", "--port", site.port, check=False)
    assert refused.returncode == 1
    assert f"port {site.port}: the port is already in use" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_a_chunked_body_is_refused_and_not_read_as_empty(site):
    assert site.api().post("calculate", content=iter([b"{}"])).status_code == 411


def test_a_large_body_is_refused_before_it_is_sent(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=10) as connection:
        connection.sendall(
            b"POST /api/v1/sources HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999\r\n\r\n"
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_client_that_sends_a_whole_large_body_still_reads_the_refusal(site):
    assert site.api().post("sources", content=b" " * 20_000_000).status_code == 413


def test_each_child_is_restarted_and_leaves_no_orphan(site):
    before = family.descendants(site.server.pid)
    names = ["web", "worker", "scheduler"]
    for pid in [family.child(site.server, name) for name in names]:
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not family.survivors(before))
    wait_for(lambda: all(family.child(site.server, name) for name in names))
    wait_for(lambda: is_listening(site.port))
    assert site.client.get("/healthz").status_code == 200


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly(installation, number):
    server = installation.serve()
    everyone = family.descendants(server.pid)
    os.killpg(server.pid, number)
    assert server.popen.wait(30) == 0
    wait_for(lambda: not family.survivors(everyone), seconds=5)
    assert "Traceback" not in server.output


def test_the_demo_keeps_away_from_the_real_installation(tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"
    real = {"DATABASE_URL": f"postgresql://{nowhere}/real", "DNWM_SITE_URL": "https://example.org"}
    with Installation(tmp_path, CELERY_BROKER_URL=f"redis://{nowhere}", **real) as site:
        site.serve("--demo")
        records = site.api().get("records").json()["results"]
        assert len(records) == 3
        assert all(record["url"].startswith(site.url) for record in records)
        assert [path.name for path in site.data.iterdir()] == ["demo"]
        assert "redis" not in site.server.output


def test_the_demo_refuses_to_listen_beyond_this_machine(installation):
    refused = installation.run("serve", "--demo", "--host", "0.0.0.0", "--port", 0, check=False)
    assert refused.returncode == 1
    assert "leave out --host" in refused.stderr
