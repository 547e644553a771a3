"""Every acknowledged write survives, none is half-written, and `verify` passes."""

import random
import resource
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.faults import family
from tests.faults.publishing import REVIEW, REVIEWS, Publisher, ledger
from tests.servers import Installation, wait_for


def test_kill_9_at_random_moments_during_concurrent_publishing(installation):
    moments = random.Random(9)
    installation.serve()
    publisher = Publisher(installation)
    with publisher.working():
        for _ in range(4):
            publisher.wait_for_more()
            time.sleep(moments.random())
            everyone = family.descendants(installation.server.pid)
            installation.server.stop(signal.SIGKILL)
            wait_for(lambda everyone=everyone: not family.survivors(everyone))
            installation.serve()
        publisher.wait_for_more()
    assert set(publisher.refusals) == {"no answer"}
    publisher.assert_nothing_lost_or_half_written()


def test_a_postgresql_restart_under_load(postgres, tmp_path):
    with Installation(tmp_path, DATABASE_URL=postgres.url) as site:
        site.serve()
        publisher = Publisher(site)
        with publisher.working():
            publisher.wait_for_more()
            postgres.stop()
            answers = [site.client.get(path) for path in ("/", "/healthz", "/api/v1/records")]
            assert [answer.status_code for answer in answers] == [503, 503, 503]
            wait_for(lambda: publisher.refusals)
            postgres.start()
            publisher.wait_for_more()
        assert set(publisher.refusals) == {503}

        # Connections that went stale while idle cost nobody an error.
        postgres.stop()
        postgres.start()
        assert {site.api().get("records").status_code for _ in range(20)} == {200}
        publisher.editor.post(REVIEWS, json=REVIEW).raise_for_status()
        wait_for(lambda: ledger(publisher.editor)[-1]["action"] == "regenerated")
        publisher.assert_nothing_lost_or_half_written()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk(tmp_path):
    """A limit on file size stands in for it, since mounting a small disk needs privileges."""

    def limit_files(size):
        for pid in family.descendants(site.server.pid):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Installation(tmp_path) as site:
        site.serve()
        publisher = Publisher(site)
        first = publisher.publish()
        limit_files((site.data / "dnwm.sqlite3-wal").stat().st_size + 300_000)
        with publisher.working():
            wait_for(lambda: publisher.refusals.total() >= 20)
            assert site.api().get(f"records/{first}").status_code == 200
            limit_files(resource.RLIM_INFINITY)
            publisher.wait_for_more()
        assert set(publisher.refusals) == {503}
        publisher.assert_nothing_lost_or_half_written()


def test_150_clients_at_once(installation):
    installation.serve()
    publisher = Publisher(installation)
    first = publisher.publish()
    together = threading.Barrier(150, timeout=60)
    crowd = httpx.Client(
        base_url=installation.url,
        limits=httpx.Limits(max_connections=150),
        timeout=120,
        trust_env=False,
    )

    def visit(number):
        together.wait()
        if number % 5 == 0:
            publisher.publish()
        paths = ["/api/v1/records", f"/api/v1/records/{first}", "/healthz", "/"]
        return {crowd.get(path).status_code for path in paths}

    with crowd, ThreadPoolExecutor(150) as pool:
        assert set().union(*pool.map(visit, range(150))) == {200}
    assert len(publisher.published) == 31
    publisher.assert_nothing_lost_or_half_written()
