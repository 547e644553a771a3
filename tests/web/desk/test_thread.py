import re

import pytest
from django.test import Client

from records.models import User
from records.selectors import desk, evaluations
from records.services import comments, demo, holds, installation, redaction, reports, review
from tests.api.clients import Api, errors
from tests.newsroom import NOTICE, READER, document
from tests.web.reading import REPORT, at, hidden, words


def waiting(client):
    found = re.search(r"(\d+\+?) waiting", words(client.get(at("sources"))))
    return found[1] if found else None


def test_one_thread_holds_the_whole_conversation_in_order(newsroom, reporter, editor):
    work = newsroom.submit(newsroom.draft())
    editor.post(at("evaluation_thread", work), {"text": "Who ran <b>it</b>?"})
    assert evaluations.get(work.pk).version == work.version
    reporter.post(at("evaluation_thread", work), {"text": "We did."})
    newsroom.on_newest(review.send_back, work, comment="Then say so.")
    url = at("check_evaluation", work)
    reporter.post(url, hidden(reporter.get(url)) | {"comment": "It is in the summary."})

    said = ["Submitted", "Who ran <b>it</b>?", "We did.", "Returned", "Then say so.", "Submitted"]
    in_order = ".*".join(map(re.escape, [*said, "It is in the summary."]))
    for view in ("edit_evaluation", "review_evaluation", "evaluation", "evaluation_thread"):
        assert re.search(in_order, words(editor.get(at(view, work)), "thread")), view


def test_a_word_with_a_correction_stays_out_of_its_public_notice(newsroom, reporter, client):
    record = newsroom.save(newsroom.publish(), document(title="Retitled"))
    url = at("check_evaluation", record)
    reporter.post(url, hidden(reporter.get(url)) | NOTICE | {"comment": "Between us"})
    newsroom.approve(record)
    assert "Between us" in words(reporter.get(at("evaluation", record)), "thread")
    assert "Between us" not in client.get(f"/api/v1/records/{record.pk}").text


def test_a_refused_comment_is_kept_with_its_error(newsroom, reporter):
    page = reporter.post(at("evaluation_thread", newsroom.draft()), {"text": "x" * 2001})
    assert page.status_code == 422
    assert "Shorten this" in words(page, "thread")
    assert "x" * 2001 in words(page, "thread")


def test_a_long_thread_leads_to_its_earlier_entries(newsroom, reporter):
    draft = newsroom.draft()
    for number in range(21):
        newsroom.act(comments.add, draft, text=f"Point {number}.")
    page = reporter.get(at("evaluation", draft))
    assert "Point 0." not in words(page, "thread")
    earlier = re.search(r'href="(\S+)">Read earlier', page.text)[1]
    assert "Point 0." in words(reporter.get(earlier), "thread")


def test_comments_through_the_api_can_be_redacted(newsroom):
    api, work = Api(newsroom.token(newsroom.reporter)), newsroom.submit(newsroom.draft())
    url = f"evaluations/{work.pk}/comments"
    assert errors(api.post(url, {"text": " "})) == [("/text", "required")]
    made = api.post(url, {"text": "Zelda Quill tipped us off."})
    assert (made.status_code, made.json()["by"]) == (201, "The reporter")
    newsroom.act(redaction.redact_evaluation, work, text="Zelda Quill", reason="A source's name.")
    thread = [(each["action"], each["text"]) for each in api.every(f"{url}?limit=1")]
    assert thread[:2] == [("submitted", None), ("commented", "[redacted] tipped us off.")]
    assert api.get("evaluations/nosuchid/comments").status_code == 404


def test_filling_in_a_first_draft_is_one_line_of_its_history(newsroom, reporter):
    draft = newsroom.save(newsroom.draft({}), document("kgw"))
    page = reporter.get(at("evaluation", draft)).text
    assert re.search(r"<details><summary>\d\d answers filled in</summary>", page)


def test_the_header_counts_what_waits_for_each_person(newsroom, reporter, editor, as_):
    def counts():
        return [waiting(client) for client in (reporter, editor, as_(newsroom.admin))]

    work = newsroom.draft()
    assert counts() == [None, None, None]
    newsroom.submit(work)
    assert counts() == [None, "1", "1"]
    newsroom.act(comments.add, work, text="Which key?")
    assert counts() == ["1", "1", "1"]
    assert "Which key?" in words(reporter.get(at("desk")), "comments")
    newsroom.act(comments.add, work, newsroom.reporter, text="Key A.")
    assert counts() == [None, "1", "1"]  # The answer and the review are one piece of work.
    newsroom.on_newest(review.send_back, work, comment="Say so.")
    assert counts() == ["1", None, None]
    newsroom.approve(newsroom.submit(work), hold=True)
    assert counts() == [None, None, None]

    reports.receive(record_id=newsroom.publish().pk, data=REPORT, client="", actor=READER)
    newsroom.review_source("kirchenbauer-watermark", "changed")
    newsroom.work()
    holds.release_due()
    assert counts() == [None, "3", "3"]  # A report, a record to confirm and a stopped hold.


def test_the_count_stops_at_its_limit(newsroom, editor, monkeypatch):
    monkeypatch.setattr(desk, "MOST_WAITING", 1)
    for _ in range(3):
        newsroom.submit(newsroom.draft())
    assert waiting(editor) == "1+"


@pytest.mark.django_db
def test_the_demo_has_something_waiting_for_each_role():
    installation.install()
    demo.seed()
    counts = {}
    for user in User.objects.all():
        client = Client()
        client.force_login(user)
        counts[user.role] = waiting(client)
    assert counts == {"reporter": "3", "editor": "3", "admin": "3"}
