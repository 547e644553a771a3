from datetime import datetime

import pytest

from records.models import Hold
from records.selectors import evaluations
from records.services import holds
from tests.web.reading import at, hidden, words


@pytest.fixture
def waiting(newsroom, settings):
    settings.TIME_ZONE = "Europe/London"
    return newsroom.submit(newsroom.draft())


def decide(client, evaluation, decision, **fields):
    url = at("review_evaluation", evaluation)
    return client.post(url, hidden(client.get(url)) | {"decision": decision} | fields)


def test_a_hold_gives_the_address_for_the_story_and_a_button_releases_it(
    waiting, reporter, editor, client, settings
):
    decide(editor, waiting, "hold")
    page = words(reporter.get(at("evaluation", waiting)))
    assert f"{settings.SITE_URL}/records/{waiting.pk}" in page
    assert "Release now" not in page
    for person in (reporter, editor):
        assert "Until an editor releases it" in words(person.get(at("desk")), "held")
    assert "ends the hold" in words(reporter.get(at("edit_evaluation", waiting)))

    url = at("release_evaluation", waiting)
    editor.post(url, hidden(editor.get(url)))
    assert client.get(at("record", waiting)).status_code == 200
    history = words(editor.get(at("evaluation", waiting)), "history")
    assert "Approved and held by The editor" in history
    assert "Released by The editor for edition 1" in history


def test_an_approval_answers_an_earlier_return(waiting, newsroom, editor):
    def banner():
        return "unchanged since it was returned" in words(editor.get(at("evaluation", waiting)))

    decide(editor, waiting, "return", comment="Ask the lawyer.")
    newsroom.submit(evaluations.get(waiting.pk))
    assert banner()
    decide(editor, waiting, "hold")
    assert not banner()
    decide(editor, waiting, "return", comment="The lawyer objects.")
    assert banner()


# In 2040 Britain's clocks go forward on 25 March at 01:00 UTC, and back on 28 October.
@pytest.mark.parametrize(
    ("day", "time", "utc", "zone"),
    [
        ("2040-03-25", "00:59", "2040-03-25T00:59Z", "GMT"),
        ("2040-03-25", "02:00", "2040-03-25T01:00Z", "BST"),
        ("2040-10-28", "00:59", "2040-10-27T23:59Z", "BST"),
        ("2040-10-28", "02:00", "2040-10-28T02:00Z", "GMT"),
    ],
)
def test_times_are_right_on_both_sides_of_a_clock_change(waiting, editor, day, time, utc, zone):
    decide(editor, waiting, "hold", day=day, time=time)
    assert Hold.objects.get().publish_at == datetime.fromisoformat(utc)
    assert f"2040, {time} {zone}" in words(editor.get(at("evaluation", waiting)))


def test_a_time_that_the_clocks_skip_is_asked_about(waiting, editor):
    page = decide(editor, waiting, "hold", day="2040-03-25", time="01:30")
    assert page.status_code == 422
    assert "skip 01:30" in words(page)
    assert not Hold.objects.exists()


@pytest.mark.parametrize(
    ("choice", "utc", "zone"), [(0, "2040-10-28T00:30Z", "BST"), (1, "2040-10-28T01:30Z", "GMT")]
)
def test_a_time_that_happens_twice_is_asked_about(waiting, editor, choice, utc, zone):
    when = {"day": "2040-10-28", "time": "01:30"}
    page = decide(editor, waiting, "hold", **when)
    assert "01:30 BST, before the clocks go back 01:30 GMT, after" in words(page)
    assert not Hold.objects.exists()

    value, _ = page.context["form"].fields["occurrence"].widget.choices[choice]
    decide(editor, waiting, "hold", **when, occurrence=value)
    assert Hold.objects.get().publish_at == datetime.fromisoformat(utc)
    assert f"01:30 {zone}" in words(editor.get(at("desk")), "held")


@pytest.mark.parametrize(
    ("decision", "fields", "advice"),
    [
        ("approve", {"day": "2040-01-01", "time": "06:00"}, "You gave a release time"),
        ("hold", {"day": "2040-01-01"}, "Give both"),
        ("hold", {"time": "06:00"}, "Give both"),
        ("hold", {"day": "2020-01-01", "time": "06:00"}, "Release date: That time has passed"),
        ("hold", {"day": "Thursday", "time": "dawn"}, "24-hour clock"),
    ],
)
def test_a_doubtful_decision_changes_nothing(waiting, editor, decision, fields, advice):
    assert advice in words(decide(editor, waiting, decision, **fields))
    assert evaluations.get(waiting.pk).state == "in_review"


@pytest.mark.parametrize("decision", ["approve", "hold"])
def test_a_page_opened_before_the_hold_cannot_override_it(newsroom, waiting, editor, decision):
    url = at("review_evaluation", waiting)
    read = hidden(editor.get(url))
    newsroom.approve(waiting, newsroom.admin, publish_at="2040-01-01T06:00:00Z")
    assert editor.post(url, read | {"decision": decision}).status_code == 409
    assert Hold.objects.get().approved_by == newsroom.admin.user


def test_a_stopped_hold_says_why_and_can_be_renewed(newsroom, waiting, editor):
    decide(editor, waiting, "hold", day="2040-01-01", time="06:00")
    newsroom.review_source("kirchenbauer-watermark", "changed")
    holds.release_due()
    assert "Stopped A source that it cites has changed" in words(editor.get(at("desk")), "held")
    page = editor.get(at("review_evaluation", waiting))
    assert "it will not be released by itself" in words(page)
    assert 'value="2040-01-01"' in page.text

    decide(editor, waiting, "renew", day="2040-01-02", time="07:00")
    assert "Held until Monday 2 January 2040, 07:00 GMT" in words(
        editor.get(at("evaluation", waiting))
    )
