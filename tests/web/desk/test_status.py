from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from dnwm.backends.logs import DiscreetFormatter
from records.models import Heartbeat, Job
from records.selectors import disk, status
from records.services import heartbeats, jobs
from tests.web.reading import at, words


@pytest.fixture(autouse=True)
def running(newsroom):
    for name in Heartbeat.Name:
        heartbeats.record(name)


def problems():
    return [finding.subject for finding in status.problems()]


def ago(**span):
    return timezone.now() - timedelta(**span)


def test_a_sound_site_says_nothing_on_the_desk(reporter, as_, newsroom):
    assert "attention" not in words(reporter.get(at("desk")))
    assert words(as_(newsroom.admin).get(at("site_status"))).count("OK") == 8


@pytest.mark.parametrize(
    ("name", "time", "subject"),
    [
        ("worker", {"minutes": 2}, "Worker"),
        ("scheduler", {"minutes": 2}, "Scheduler"),
        ("scheduler", {"hours": -1}, "Scheduler"),
        ("backup", {"days": 8}, "Backup"),
    ],
)
def test_what_has_stopped_happening_is_on_every_desk(reporter, name, time, subject):
    Heartbeat.objects.filter(name=name).update(time=ago(**time))
    assert problems() == [subject]
    assert f"{subject}:" in words(reporter.get(at("desk")))


def test_a_new_register_and_one_that_is_backed_up_another_way_are_not_nagged(settings):
    Heartbeat.objects.filter(name="backup").delete()
    assert problems() == []
    Heartbeat.objects.create(name="backup", time=ago(days=100))
    settings.BACKUP_DAYS = 0
    assert problems() == []


def test_a_job_is_stuck_only_once_no_worker_has_held_it_for_a_while():
    jobs.enqueue(Job.Kind.REGENERATE)
    jobs.enqueue(Job.Kind.SCRUB)
    assert problems() == []
    Job.objects.update(leased_until=ago(minutes=3))
    assert problems() == ["Jobs", "Clean-up after redaction"]


def test_a_jobs_error_quotes_nothing_in_its_row_or_the_log(caplog):
    document = "Zanzibar"

    def fail(job):
        raise ValueError(document)

    caplog.handler.setFormatter(DiscreetFormatter())
    jobs.run(jobs.enqueue(Job.Kind.REGENERATE).pk, {"regenerate": fail})
    assert Job.objects.get().error == "ValueError"
    assert "in fail" in caplog.text
    assert document not in caplog.text


@pytest.mark.django_db(transaction=True)
def test_a_scrub_waits_for_room_and_the_desk_says_so(newsroom, editor, monkeypatch, settings):
    monkeypatch.setattr(jobs, "RETRY_AFTER", timedelta(0))
    Job.objects.create(kind=Job.Kind.SCRUB)
    with monkeypatch.context() as full:
        full.setattr(disk, "free", lambda folder: 2**20)
        for _ in range(jobs.MOST_FAILURES + 1):
            newsroom.work()
        shown = words(editor.get(at("desk")))
    assert "Disk: Only 1.0" in shown
    # PostgreSQL's vacuum makes no copy.
    assert ("when there is room" in shown) == (connection.vendor == "sqlite")
    newsroom.work()
    assert (Job.objects.get().state, problems()) == ("done", [])
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            [copied_to] = cursor.execute("PRAGMA temp_store_directory").fetchone()
        assert copied_to == str(settings.DATA_DIR)
