"""Desk emails, sent to a real SMTP server."""

from datetime import timedelta

import pytest
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from records.models import Job, Notification, User
from records.selectors import status
from records.services import comments, holds, mail, reports, review
from tests.mail_server import send_to
from tests.newsroom import READER, document
from tests.servers import free_port
from tests.web.reading import at

SECRET = "Embargoed"
TRY_LATER = "450 Try again later"
EDITORS = ["admin", "editor", "other_editor"]


@pytest.fixture
def deliver(newsroom, mail_server):
    """Run the jobs, and return who was mailed with what subject."""
    User.objects.update(email=Concat("username", Value("@example.org")))

    def deliver(after=timedelta(0)):
        Job.objects.update(leased_until=timezone.now())
        Notification.objects.update(failed_at=F("failed_at") - after)
        before = len(mail_server.messages)
        newsroom.work()
        return sorted(
            (message["To"].partition("@")[0], message["Subject"].partition(":")[0])
            for message in mail_server.messages[before:]
        )

    return deliver


def to(names, subject):
    return [(name, subject) for name in names]


def test_each_event_reaches_those_it_concerns_with_a_link_and_no_text(
    newsroom, deliver, mail_server, settings
):
    work = newsroom.draft(document(title=SECRET))
    newsroom.save(work, document(title=f"{SECRET} still"), by=newsroom.admin)
    assert deliver() == []
    newsroom.submit(work)
    assert deliver() == to(["editor", "other_editor"], "Work is waiting for your review")
    link = settings.SITE_URL + at("review_evaluation", work)
    assert link in mail_server.messages[0].get_content().split()

    newsroom.act(comments.add, work, text=SECRET)
    assert deliver() == to(["admin", "reporter"], "There is a new comment")
    newsroom.on_newest(review.send_back, work, comment=SECRET)
    assert deliver() == to(["admin", "reporter"], "Work was returned")
    newsroom.submit(work)
    deliver()
    newsroom.approve(work)
    assert deliver() == to(["admin", "reporter"], "A record was published")

    report = dict.fromkeys(["formula", "evidence", "contact"], SECRET)
    reports.receive(record_id=work.pk, data=report, client="", actor=READER)
    assert deliver() == to(EDITORS, "A reader reported an error")
    newsroom.review_source("synthid-toolkit", "unchanged")
    assert deliver() == []
    newsroom.review_source("synthid-toolkit", "changed", note=SECRET)
    assert deliver() == to(["admin", "other_editor"], "A source has changed")
    assert not any(SECRET in message.as_string() for message in mail_server.messages)


def test_people_hear_once_that_a_release_is_stopped_and_when_a_hold_ends(newsroom, deliver):
    held = newsroom.approve(newsroom.submit(newsroom.draft()), hold=True)
    newsroom.review_source("kirchenbauer-watermark", "changed")
    deliver()
    holds.release_due()
    assert deliver() == to([*EDITORS, "reporter"], "A held record cannot be released")
    holds.release_due()
    assert deliver() == []
    newsroom.save(held, document(title="Edited"))
    assert deliver() == to(["editor"], "A hold was ended without publishing")


def test_no_mail_goes_to_someone_who_turned_it_off_or_left(newsroom, deliver, client):
    newsroom.submit(newsroom.draft())
    client.force_login(newsroom.editor.user)
    assert "Turn off" in client.get(at("account")).text
    client.post(at("switch_mail"), {"mail": "off"})
    User.objects.filter(username="admin").update(is_active=False)
    assert deliver() == to(["other_editor"], "Work is waiting for your review")

    client.post(at("switch_mail"), {"mail": "on"})
    newsroom.submit(newsroom.draft())
    assert deliver() == to(["editor", "other_editor"], "Work is waiting for your review")


def test_without_a_mail_server_nothing_is_queued(newsroom):
    User.objects.update(email="desk@example.org")
    newsroom.submit(newsroom.draft())
    assert not Notification.objects.exists()
    assert not Job.objects.exists()


@pytest.mark.parametrize("trouble", ["refuse", "hang", "absent"])
def test_an_outage_loses_nothing_and_ends_in_one_message_each(
    newsroom, deliver, mail_server, settings, trouble
):
    mail_server.behaviour, mail_server.refusal = trouble, TRY_LATER
    send_to(settings, free_port() if trouble == "absent" else mail_server.port, timeout=0.2)
    waiting = []
    for _ in range(5):
        waiting.append(newsroom.submit(newsroom.draft()))
        assert deliver(after=timedelta(hours=1)) == []
    job = Job.objects.get()
    assert job.state == "owed"
    assert "has not taken mail for" in job.error

    mail_server.behaviour = "accept"
    send_to(settings, mail_server.port)
    assert deliver(after=timedelta(hours=1)) == to(EDITORS, "5 updates from the desk")
    assert all(work.pk in mail_server.messages[0].get_content() for work in waiting)
    assert Job.objects.get().state == "done"
    mail.ensure_job()
    assert deliver(after=timedelta(hours=1)) == []


def test_retries_slow_down(newsroom, deliver, mail_server):
    mail_server.behaviour, mail_server.refusal = "refuse", TRY_LATER
    newsroom.submit(newsroom.draft())
    for _ in range(30):
        deliver(after=timedelta(seconds=10))
    # In five minutes: at once, then after 10, 10, 20, 40 and 80 seconds.
    assert set(Notification.objects.values_list("failures", flat=True)) == {6}


def test_mail_that_is_refused_for_good_is_dropped_and_the_desk_says_whose(
    newsroom, deliver, mail_server, client
):
    def problems():
        return {each.subject for each in status.problems()} & {"Jobs", "Mail"}

    mail_server.behaviour = "refuse"
    newsroom.submit(newsroom.draft())
    assert deliver() == []
    assert (Job.objects.get().state, Notification.objects.count()) == ("done", 0)
    assert problems() == {"Mail"}
    User.objects.filter(username="editor").update(email="mended@example.org")
    client.force_login(newsroom.admin.user)
    assert client.get(at("desk")).text.count("Mail for admin, other_editor was refused") == 1

    mail_server.behaviour = "accept"
    newsroom.submit(newsroom.draft())
    assert deliver() == to(["admin", "mended", "other_editor"], "Work is waiting for your review")
    assert problems() == set()


def test_one_bad_address_delays_nobody_else(newsroom, deliver):
    User.objects.filter(username="editor").update(email="editor@example.org\nBcc: x@example.org")
    newsroom.submit(newsroom.draft())
    assert deliver() == to(["admin", "other_editor"], "Work is waiting for your review")
    assert "for editor." in Job.objects.get().error


def test_the_sweep_finds_mail_that_was_queued_as_the_job_finished(newsroom, deliver):
    newsroom.submit(newsroom.draft())
    Job.objects.update(state=Job.State.DONE)
    mail.ensure_job()
    assert deliver() == to(EDITORS, "Work is waiting for your review")
