"""A source review's work gets done exactly once, on either broker, whatever dies."""

import os
import signal
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress

import psycopg
import pytest

from records.services.lock import _ADVISORY_KEY
from records.services.regeneration import BATCH
from tests.faults import family
from tests.faults.publishing import REVIEW, REVIEWS, ledger
from tests.servers import Redis, new_installation, wait_for

RECORDS = 2 * BATCH + 1
PUBLISH = f"""
from django.db import transaction
from records.domain.documents.examples import example
from records.models import Interface, User
from records.services import drafting, review
from records.services.actors import Actor
reporter, editor = (Actor(user, Interface.COMMAND) for user in User.objects.order_by("pk"))
with transaction.atomic():
    for _ in range({RECORDS}):
        key = drafting.create(data=example("illustrative"), actor=reporter).pk
        drafting.submit(evaluation_id=key, data=dict(revision=1), actor=reporter)
        review.approve(evaluation_id=key, data=dict(revision=1), actor=editor)
"""
SEND = """
from celery import current_app
from records.models import Job
for _ in range(6):
    current_app.send_task("records.run_job", args=[Job.objects.latest("pk").pk])
"""
NEWEST_JOB = "SELECT state, done FROM records_job ORDER BY id DESC LIMIT 1"


class FolderBroker:
    def __init__(self, site):
        self.folder = site.data / "broker"

    def stop(self):
        self.folder.rename(self.folder.with_name("away"))

    def start(self):
        self.folder.with_name("away").rename(self.folder)


@pytest.fixture(scope="module", params=["filesystem", "redis"])
def site(request, tmp_path_factory):
    with ExitStack() as stack:
        redis = stack.enter_context(Redis()) if request.param == "redis" else None
        environment = {"CELERY_BROKER_URL": redis.url} if redis else {}
        site = stack.enter_context(new_installation(tmp_path_factory.mktemp("jobs"), **environment))
        site.broker = redis or FolderBroker(site)
        site.serve()
        site.token("reporter")
        site.token("editor")
        site.run("shell", "--command", PUBLISH)
        yield site
        site.run("verify")


def connect(site):
    if url := site.environment.get("DATABASE_URL"):
        return closing(psycopg.connect(url, autocommit=True))
    return closing(sqlite3.connect(site.data / "dnwm.sqlite3", timeout=0, isolation_level=None))


def is_done(site):
    with connect(site) as database, suppress(sqlite3.OperationalError):
        return database.execute(NEWEST_JOB).fetchone()[0] == "done"


@contextmanager
def one_new_export_each(site):
    before = ledger(site.api())
    yield
    wait_for(lambda: is_done(site), seconds=60)
    added = ledger(site.api())[len(before) :]
    assert {entry["action"] for entry in added} == {"regenerated"}
    assert Counter(entry["record"] for entry in added) == {entry["record"]: 1 for entry in before}
    assert len(added) == RECORDS


@contextmanager
def paused_mid_job(site):
    """Log a review, then take the write lock between two of its batches."""
    site.api("editor").post(REVIEWS, json=REVIEW).raise_for_status()
    with connect(site) as database:

        def lock_between_batches():
            if isinstance(database, sqlite3.Connection):
                try:
                    database.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    return False
            else:
                database.execute(f"BEGIN; SELECT pg_advisory_xact_lock({_ADVISORY_KEY})")
            _, done = database.execute(NEWEST_JOB).fetchone()
            assert done < RECORDS, "The job finished before it could be interrupted"
            if not done:
                database.execute("COMMIT")
            return done

        wait_for(lock_between_batches, every=0.01)
        yield database
        database.execute("COMMIT")


def test_a_review_logged_while_the_broker_is_down_is_done_when_it_returns(site):
    editor = site.api("editor")
    with one_new_export_each(site):
        site.broker.stop()
        try:
            answer = editor.post(REVIEWS, json=REVIEW)
            time.sleep(2)
            assert not is_done(site)
        finally:
            site.broker.start()
        assert answer.status_code == 201
        assert answer.elapsed.total_seconds() < 2


def test_the_job_of_a_killed_worker_is_finished(site):
    with one_new_export_each(site), paused_mid_job(site):
        os.kill(family.child(site.server, "worker"), signal.SIGKILL)


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["alone", "with its group"])
def test_killing_serve_ends_every_descendant_and_a_restart_finishes_the_job(site, kill):
    with one_new_export_each(site):
        with paused_mid_job(site):
            everyone = family.descendants(site.server.pid)
            kill(site.server.pid, signal.SIGKILL)
            wait_for(lambda: not family.survivors(everyone), seconds=10)
        (site.data / "broker" / "1_cut-short.celery.msg").touch()
        site.serve()


def test_repeated_messages_to_two_workers_at_once_change_nothing(site):
    second = site.start("worker")
    with one_new_export_each(site):
        with paused_mid_job(site) as database:
            # As if the first worker had stalled for so long that another may join in.
            database.execute("UPDATE records_job SET leased_until = '2000-01-01 00:00:00'")
            site.run("shell", "--command", SEND)
        wait_for(lambda: is_done(site))
        site.run("shell", "--command", SEND)
        assert second.popen.poll() is None
        second.stop()
