"""A held revision stays private until its release, and comes out only as it was approved."""

from datetime import timedelta

import pytest
from django.utils import timezone

from records import tasks
from records.domain.refusals import Conflict, Forbidden
from records.models import Hold, Role, User
from records.selectors import evaluations
from records.services import exports, holds, notices, review
from records.services.verification import inside
from tests.newsroom import NOTICE, document, refusal

SOURCE = "synthid-toolkit"


def hold(newsroom, data=None):
    tomorrow = (timezone.now() + timedelta(days=1)).isoformat()
    return newsroom.approve(newsroom.submit(newsroom.draft(data)), publish_at=tomorrow)


def let_the_time_come():
    Hold.objects.exclude(publish_at=None).update(publish_at=timezone.now())
    holds.release_due()
    holds.release_due()


def state(evaluation):
    return evaluations.get(evaluation.pk).state


def log(evaluation):
    return list(evaluation.log.order_by("pk").values_list("action", flat=True))


def test_until_its_release_a_held_record_answers_like_an_unknown_id(newsroom, client):
    held = hold(newsroom)
    holds.release_due()
    assert newsroom.entries() == []
    unknown = "a" * len(held.pk)
    for path in ("/records/{}", "/records/{}/history", "/api/v1/records/{}"):
        ours, theirs = (client.get(path.format(pk)) for pk in (held.pk, unknown))
        assert ours.status_code == 404
        assert ours.text.replace(held.pk, unknown) == theirs.text


def test_a_release_credits_the_approver_even_when_a_contributor_presses_the_button(newsroom):
    draft = newsroom.draft(by=newsroom.other_editor)
    held = newsroom.approve(newsroom.submit(draft), hold=True)
    let_the_time_come()
    assert state(held) == "held"
    with pytest.raises(Forbidden):
        newsroom.on_newest(review.renew_hold, held, newsroom.other_editor)

    newsroom.on_newest(holds.release, held, newsroom.other_editor)
    assert newsroom.export(held)["review"] == {
        "logged_by": ["The other editor"],
        "approved_by": "The editor",
        "second_editor": True,
    }


def test_the_sweep_releases_a_due_hold_once(newsroom):
    held = hold(newsroom)
    Hold.objects.update(publish_at=timezone.now())
    tasks.sweep()
    tasks.sweep()
    assert [entry["action"] for entry in newsroom.entries()] == ["published"]
    assert log(held) == ["created", "submitted", "held", "released"]
    assert held.log.latest("pk").interface == "worker"


def test_readers_keep_the_live_edition_while_its_correction_is_held(newsroom):
    record = newsroom.publish(document(title="Before"))
    newsroom.submit(newsroom.save(record, document(title="After")), NOTICE)
    newsroom.approve(record, hold=True)
    assert newsroom.export(record)["document"]["title"] == "Before"
    newsroom.on_newest(holds.release, record)
    assert newsroom.export(record)["corrections"][0]["reason"] == NOTICE["reason"]


def test_an_edit_ends_the_hold_but_an_unchanged_save_does_not(newsroom):
    held = hold(newsroom)
    assert newsroom.save(held, document()).state == "held"
    newsroom.save(held, document(title="Edited"))
    let_the_time_come()
    assert newsroom.entries() == []
    assert log(held)[-2:] == ["hold_ended", "saved"]


CHANGES = {
    "source changed": ("source", lambda newsroom, _: newsroom.review_source(SOURCE, "changed")),
    "approver left": (
        "approver",
        lambda *_: User.objects.filter(username="editor").update(is_active=False),
    ),
    "approver demoted": (
        "approver",
        lambda *_: User.objects.filter(username="editor").update(role=Role.REPORTER),
    ),
    "earlier corrected": (
        "supersedes",
        lambda newsroom, earlier: newsroom.correct(earlier, document(title="Corrected")),
    ),
    "earlier withdrawn": (
        "supersedes",
        lambda newsroom, earlier: newsroom.act(notices.withdraw, earlier, reason="Unsound."),
    ),
}


@pytest.mark.parametrize(("obstacle", "change"), CHANGES.values(), ids=CHANGES)
def test_a_change_stops_the_release_until_the_hold_is_renewed(newsroom, obstacle, change):
    earlier = newsroom.publish()
    held = hold(newsroom, document(sources=[SOURCE], supersedes=earlier.pk))
    change(newsroom, earlier)
    with pytest.raises(Conflict):
        newsroom.on_newest(holds.release, held, newsroom.admin)
    holds.release_due()
    assert Hold.objects.get().stopped_by == obstacle  # People hear before the time comes.
    let_the_time_come()
    assert state(held) == "held"
    assert log(held).count("release_stopped") == 1

    soon = (timezone.now() + timedelta(hours=1)).isoformat()
    newsroom.on_newest(review.renew_hold, held, newsroom.admin, publish_at=soon)
    let_the_time_come()
    assert newsroom.export(held)["review"]["approved_by"] == "The admin"
    assert inside.verify().faults == []


def test_of_two_held_reruns_only_one_replaces_the_record(newsroom):
    earlier = newsroom.publish()
    reruns = [hold(newsroom, document(supersedes=earlier.pk)) for _ in range(2)]
    let_the_time_come()
    assert sorted(map(state, reruns)) == ["held", "published"]
    assert Hold.objects.get().stopped_by == "supersedes"


def test_reviews_that_change_nothing_it_cites_do_not_stop_it(newsroom):
    held = hold(newsroom)
    newsroom.review_source(SOURCE, "changed")
    newsroom.review_source("kirchenbauer-watermark", "unchanged")
    let_the_time_come()
    assert state(held) == "published"


def test_a_release_that_fails_delays_no_other_and_is_tried_again(newsroom, monkeypatch):
    broken, sound = hold(newsroom), hold(newsroom)
    issue = exports.issue
    with monkeypatch.context() as patch:
        patch.setattr(
            exports, "issue", lambda e, action: 1 / 0 if e == broken else issue(e, action)
        )
        let_the_time_come()
    assert (state(broken), state(sound)) == ("held", "published")
    holds.release_due()
    assert state(broken) == "published"


@pytest.mark.parametrize(
    ("publish_at", "code"),
    [
        ("2020-01-01T00:00:00Z", "out_of_range"),
        ("2099-01-01T06:00:00", "invalid"),
        ("2099-02-30T06:00:00Z", "invalid"),
        ("2099-01-01", "invalid"),
        ("9999-12-31T23:59:59-12:00", "invalid"),
        (4102444800, "invalid"),
        (" ", "invalid"),
    ],
)
def test_a_time_that_is_past_or_unclear_publishes_nothing(newsroom, publish_at, code):
    waiting = newsroom.submit(newsroom.draft())
    assert refusal(newsroom.approve, waiting, publish_at=publish_at) == {("/publish_at", code)}
    assert state(waiting) == "in_review"
