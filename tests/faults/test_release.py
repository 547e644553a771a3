"""A timed release comes out once, whatever dies around its time."""

import re
import signal
import time
from datetime import UTC, datetime, timedelta

from records.domain.documents.examples import example
from tests.faults.publishing import ledger
from tests.mail_server import MailServer
from tests.servers import is_listening, new_installation, wait_for

GIVE_ADDRESSES = "from records.models import User; User.objects.update(email='desk@example.org')"


def hold(site, *, seconds):
    reporter, editor = site.api("reporter"), site.api("editor")
    pk = reporter.post("evaluations", json=example("illustrative")).json()["id"]
    reporter.post(f"evaluations/{pk}/submit", json={"revision": 1}).raise_for_status()
    due = datetime.now(UTC) + timedelta(seconds=seconds)
    approval = {"revision": 1, "publish_at": due.isoformat()}
    editor.post(f"evaluations/{pk}/approve", json=approval).raise_for_status()
    return pk, due


def is_public(site, pk):
    return site.api().get(f"records/{pk}").status_code == 200


def test_a_release_survives_kills_and_a_mail_server_that_hangs(tmp_path):
    with MailServer() as mail, new_installation(tmp_path, DNWM_EMAIL_URL=mail.url) as site:
        mail.behaviour = "hang"
        site.run("migrate")
        site.token("reporter")
        site.token("editor")
        site.run("shell", "--command", GIVE_ADDRESSES)
        background = [site.start("worker"), site.start("scheduler")]
        site.start("web", "--port", site.port).wait_until(lambda: is_listening(site.port))

        first, due = hold(site, seconds=5)
        assert wait_for(mail.hanging.is_set)
        wait_for(lambda: is_public(site, first))
        published = datetime.fromisoformat(ledger(site.api())[0]["time"])
        assert published >= due.replace(microsecond=0)

        second, due = hold(site, seconds=5)
        for process in background:
            process.stop(signal.SIGKILL)
        wait_for(lambda: datetime.now(UTC) > due + timedelta(seconds=1))
        assert not is_public(site, second)

        mail.behaviour = "accept"
        for name in ("worker", "worker", "scheduler", "scheduler"):
            site.start(name)
        wait_for(lambda: is_public(site, second))
        time.sleep(11)  # Both schedulers sweep again.
        entries = [(entry["action"], entry["record"]) for entry in ledger(site.api())]
        assert entries == [("published", first), ("published", second)]
        told = re.compile(rf"A record was published:\s+\S+{second}")
        wait_for(lambda: sum(bool(told.search(each.get_content())) for each in mail.messages) == 2)
        site.run("verify")
