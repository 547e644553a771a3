import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records.models import ChangeLogEntry, Story
from records.services import demo, holds, installation, notices, redaction, stories
from tests.api.clients import Api, errors
from tests.newsroom import NOTICE, document

URLS = ["https://news.example/b", "https://news.example/a"]


@pytest.fixture
def api(newsroom):
    return Api(newsroom.token(newsroom.reporter))


@pytest.fixture
def record(newsroom):
    return newsroom.act(stories.replace, newsroom.publish(), urls=URLS)


@pytest.fixture
def desk(newsroom, client):
    client.force_login(newsroom.editor.user)
    return client


def tasks(api):
    return [(task["url"], *task["reasons"]) for task in api.every("unchecked?limit=1")]


def test_the_list_keeps_its_order_drops_repeats_and_is_logged(newsroom, api):
    address = f"evaluations/{newsroom.draft().pk}/stories"
    assert api.get(address).json() == {"urls": []}
    for _ in range(2):
        assert api.put(address, {"urls": URLS * 2}).json() == {"urls": URLS}
    assert errors(api.put(address, {"urls": ["javascript:alert(1)"]})) == [("/urls/0", "invalid")]
    assert errors(api.put(address, {})) == [("/urls", "required")]
    assert api.put(address, {"urls": []}).json() == {"urls": []}
    log = ChangeLogEntry.objects.filter(action="stories_changed").order_by("pk")
    assert [entry.comment.split()[0] for entry in log] == ["Added", "Removed"]


@pytest.mark.parametrize("reason", ["corrected", "withdrawn", "superseded"])
def test_a_change_leaves_a_task_until_each_story_is_checked(newsroom, record, api, reason):
    newsroom.act(notices.add_note, record, text="A reply.")
    assert tasks(api) == []
    if reason == "corrected":
        newsroom.correct(record, document(title="Better"))
    elif reason == "withdrawn":
        newsroom.act(notices.withdraw, record, reason="A duplicate.")
    else:
        newsroom.publish(document(supersedes=record.pk))
    assert tasks(api) == [(url, reason) for url in URLS]
    first = next(api.every("unchecked"))
    assert api.post(f"unchecked/{first['id']}/check", {"note": "Fixed."}).status_code == 200
    assert api.post(f"unchecked/{first['id']}/check", {}).status_code == 409
    assert tasks(api) == [(URLS[1], reason)]
    assert ChangeLogEntry.objects.get(action="story_checked").comment == f"{URLS[0]}\nFixed."


def test_a_task_keeps_every_reason_that_is_still_true(newsroom, record, api, desk):
    for title in ("Better", "Best"):
        newsroom.correct(record, document(title=title))
    rerun = newsroom.publish(document(supersedes=record.pk))
    assert tasks(api) == [(url, "corrected", "superseded") for url in URLS]
    api.post(f"unchecked/{next(api.every('unchecked'))['id']}/check", {})

    newsroom.act(notices.withdraw, rerun, reason="The wrong key was used.")
    # The story that was checked may have been rewritten around the rerun.
    assert tasks(api) == [(URLS[0], "restored"), (URLS[1], "corrected", "restored")]
    page = desk.get("/desk").text
    assert "The record has a new edition. A rerun no longer replaces the record" in page
    assert "A rerun replaced" not in page
    assert "what changed" in desk.get(f"/desk/stories/{Story.objects.last().pk}/check").text


def test_a_held_correction_leaves_its_tasks_on_release(newsroom, record, api):
    newsroom.approve(newsroom.submit(newsroom.save(record, document(title="B")), NOTICE), hold=True)
    assert tasks(api) == []
    newsroom.on_newest(holds.release, record)
    assert len(tasks(api)) == 2


def test_neither_removing_a_story_nor_an_old_check_clears_its_task(newsroom, record, api):
    newsroom.correct(record, document(title="Better"))
    seen = next(api.every("unchecked"))
    assert api.put(f"evaluations/{record.pk}/stories", {"urls": []}).json() == {"urls": []}
    newsroom.act(notices.withdraw, record, reason="A duplicate.")
    check = f"unchecked/{seen['id']}/check"
    assert api.post(check, {"as_of": seen["as_of"]}).status_code == 409
    assert len(tasks(api)) == 2
    api.post(check, {})
    assert [story.url for story in Story.objects.all()] == URLS[1:]


def test_redacting_a_story_tells_readers_nothing(newsroom, record, api):
    newsroom.act(redaction.redact_evaluation, record, text=URLS[0], reason="Private")
    assert api.get(f"evaluations/{record.pk}/stories").json() == {"urls": ["[redacted]", URLS[1]]}
    assert len(newsroom.entries()) == 1


def test_pages_show_the_list_before_a_change_and_the_task_after(newsroom, record, desk):
    at, third = f"/desk/evaluations/{record.pk}", "https://news.example/c"
    desk.post(f"{at}/stories", {"url": third})
    desk.post(f"/desk/stories/{Story.objects.get(url=URLS[0]).pk}/remove")
    rerun = newsroom.submit(newsroom.draft(document(supersedes=record.pk)))
    newsroom.save(record, document(title="Better"))
    for path in (f"{at}/check", f"{at}/withdraw", f"/desk/evaluations/{rerun.pk}/review"):
        assert "2 stories will need checking" in desk.get(path).text, path
    assert third not in desk.get(f"/records/{record.pk}").text + desk.get("/desk").text

    newsroom.approve(rerun)
    assert third in desk.get("/desk").text
    story = Story.objects.get(url=third)
    stale = desk.post(f"/desk/stories/{story.pk}/check", {"as_of": 1, "note": "Kept"})
    assert stale.status_code == 409
    assert "Kept" in stale.text
    assert f'name="as_of" value="{story.as_of}"' in stale.text
    desk.post(f"/desk/stories/{story.pk}/check", {"as_of": story.as_of})
    assert third not in desk.get("/desk").text


def test_the_desk_makes_no_more_queries_for_more_stories(newsroom, desk):
    counts = []
    for _ in range(3):
        record = newsroom.act(stories.replace, newsroom.publish(), urls=URLS)
        newsroom.act(notices.withdraw, record, reason="A duplicate.")
        with CaptureQueriesContext(connection) as made:
            desk.get("/desk")
        counts.append(len(made))
    assert counts[1] == counts[2]


def test_the_demo_has_a_story_that_waits_to_be_checked(db):
    installation.install()
    demo.seed()
    story = Story.objects.get()
    assert (story.position, story.reasons) == (0, ["corrected"])
