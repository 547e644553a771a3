"""No download and no tally can take what other work needs."""

import json
import os
import signal
import socket
from contextlib import ExitStack

import pytest

from tests.faults import family
from tests.faults.publishing import REVIEW, REVIEWS, Publisher, ledger
from tests.servers import new_installation, wait_for
from tests.tally.files import COUNTS, CSV, SERIES

# More than the system's buffers will take on behalf of a reader who has stalled.
PUBLISH_8_MB = """
from records.domain.documents.examples import example
from records.models import Interface, User
from records.selectors import records
from records.services import drafting, review
from records.services.actors import Actor
reporter, editor = (Actor(user, Interface.COMMAND) for user in User.objects.order_by("pk"))
data, size = example("kgw"), 0
last = data["conditions"][-1]
data["conditions"] += [last | dict(key=f"copy-{n}", name=f"Copy {n}") for n in range(150)]
while size < 8_000_000:
    key = drafting.create(data=data, actor=reporter).pk
    drafting.submit(evaluation_id=key, data=dict(revision=1), actor=reporter)
    review.approve(evaluation_id=key, data=dict(revision=1), actor=editor)
    size += len(records.current(key).body)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with new_installation(tmp_path_factory.mktemp("busy"), DNWM_WORKER_THREADS="2") as site:
        site.serve()
        site.first = Publisher(site).publish()
        yield site


def test_tallies_leave_a_thread_for_regeneration_and_one_that_is_killed_fails_alone(site):
    reporter, worker = site.api("reporter"), family.child(site.server, "worker")
    mapping = json.dumps({"operator": ">", "value": 4, "series": [SERIES]})
    upload = {"files": {"files": ("scores.csv", CSV)}, "data": {"mapping": mapping}}
    frozen = set()

    def freeze_tallies():
        for pid, command in family.descendants(worker).items():
            if "spawn_main" in command:
                os.kill(pid, signal.SIGSTOP)
                frozen.add(pid)
        return frozen

    tallies = []
    try:
        for count in (1, 2, 2, 2):
            tallies.append(reporter.post("tallies", **upload).headers["Location"])
            wait_for(lambda count=count: len(freeze_tallies()) == count, every=0.02)
        site.api("editor").post(REVIEWS, json=REVIEW).raise_for_status()
        wait_for(lambda: ledger(reporter)[-1]["action"] == "regenerated")
        assert {reporter.get(each).json()["state"] for each in tallies} == {"working"}
        # As Linux does to the largest process when memory runs out.
        os.kill(frozen.pop(), signal.SIGKILL)
    finally:
        for pid in frozen:
            os.kill(pid, signal.SIGCONT)

    wait_for(lambda: all(reporter.get(each).json()["state"] != "working" for each in tallies))
    failed, *done = sorted(
        (reporter.get(each).json() for each in tallies), key=lambda each: each["state"] == "done"
    )
    assert [error["code"] for error in failed["errors"]] == ["stopped"]
    assert [each["result"]["conditions"][0]["counts"] for each in done] == [COUNTS] * 3
    assert family.child(site.server, "worker") == worker
    assert {path.name for path in site.data.glob("uploads/*/*")} == {"work.json"}


def test_stalled_downloads_leave_threads_for_editors(site):
    site.run("shell", "--command", PUBLISH_8_MB)
    public = site.api()
    whole = public.get("dataset.jsonl").content

    def stall(stack):
        reader = stack.enter_context(socket.socket())
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        reader.settimeout(30)
        reader.connect(("127.0.0.1", site.port))
        reader.sendall(b"GET /api/v1/dataset.jsonl HTTP/1.1\r\nHost: localhost\r\n\r\n")
        return int(reader.recv(12).split()[1])

    with ExitStack() as stack:
        statuses = [stall(stack) for _ in range(30)]
        assert set(statuses) == {200, 503}
        assert statuses.count(200) <= 8
        assert public.get(f"records/{site.first}.csv").status_code == 200
        assert Publisher(site).publish()
    # Hanging up frees the places.
    wait_for(lambda: public.get("dataset.jsonl").content.startswith(whole[:1000]))
    assert len(public.get("dataset.jsonl").content) >= len(whole)
