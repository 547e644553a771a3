"""What the desk says about returned, discarded and waiting work is what happened to it."""

import pytest

from records.services import drafting, notices, redaction, review, sources
from tests.newsroom import NOTICE, document
from tests.web.reading import TP, at, hidden, words

LEGAL = "Legal has not cleared this."
UNCHANGED = "unchanged since it was returned"


def timeline(client, evaluation):
    steps = words(client.get(at("evaluation", evaluation)), "history").split("Revision ")
    return {int(step.split()[0]): step for step in steps[1:]}


def send_back(newsroom, evaluation):
    return newsroom.on_newest(review.send_back, evaluation, newsroom.other_editor, comment=LEGAL)


def test_a_returned_correction_is_not_credited_with_the_later_approval(newsroom, editor):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 70}))
    send_back(newsroom, newsroom.submit(record, NOTICE | {"reason": "A hunch."}))
    newsroom.save(record, document(changes={TP: 65}))
    newsroom.correct(record, document(changes={TP: 61}))

    steps = timeline(editor, record)
    for returned in (steps[2], steps[3]):
        assert "Returned by The other editor" in returned
        assert LEGAL in returned
        assert "A hunch." in returned
    assert "Replaced by revision 5" in steps[4]
    assert [number for number, step in steps.items() if "Approved by" in step] == [6, 5, 1]
    assert [number for number, step in steps.items() if NOTICE["reason"] in step] == [6, 5]


def test_a_discard_belongs_to_the_work_that_was_given_up(newsroom, editor):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 70}))
    newsroom.on_newest(drafting.discard, record)
    steps = timeline(editor, record)
    assert "Discarded by The editor" in steps[2]
    assert "Put back as it is in edition 1" in steps[3]
    assert "Discarded" not in steps[3]


@pytest.mark.parametrize("view", ["review_evaluation", "edit_evaluation", "evaluation"])
def test_a_return_stays_in_view_after_the_work_is_submitted_again(newsroom, editor, view):
    draft = newsroom.submit(send_back(newsroom, newsroom.submit(newsroom.draft())))
    page = words(editor.get(at(view, draft)))
    assert LEGAL in page
    assert UNCHANGED in page

    newsroom.submit(newsroom.save(draft, document(changes={TP: 61})))
    page = words(editor.get(at(view, draft)))
    assert LEGAL in page
    assert UNCHANGED not in page


def test_a_new_notice_is_told_from_a_new_document_and_approval_ends_the_return(newsroom, editor):
    record = newsroom.submit(newsroom.save(newsroom.publish(), document(changes={TP: 61})), NOTICE)
    newsroom.submit(send_back(newsroom, record), NOTICE)
    assert UNCHANGED in words(editor.get(at("review_evaluation", record)))
    newsroom.submit(send_back(newsroom, record), NOTICE | {"evidence": "Another log."})
    assert "Only its notice has changed" in words(editor.get(at("review_evaluation", record)))

    newsroom.save(newsroom.approve(record), document(changes={TP: 62}))
    assert "Returned by" not in words(editor.get(at("edit_evaluation", record)))


@pytest.mark.parametrize(
    ("live", "waiting", "cautioned"),
    [(None, ["tip"], False), (["tip"], ["tip"], True), ([], ["tip"], True), (["tip"], [], True)],
    ids=["first edition", "kept", "added", "dropped"],
)
def test_the_review_page_shows_what_is_published_after_a_source_changes(
    newsroom, editor, live, waiting, cautioned
):
    sources.add(data={"slug": "tip", "title": "A tip"}, actor=newsroom.editor)
    data = document(changes={TP: 61}, sources=waiting)
    if live is None:
        work = newsroom.submit(newsroom.draft(data))
    else:
        work = newsroom.submit(
            newsroom.save(newsroom.publish(document(sources=live)), data), NOTICE
        )
    newsroom.review_source("tip", "changed")

    page = editor.get(at("review_evaluation", work))
    assert ("A tip was found changed" in words(page)) == bool(waiting)
    editor.post(at("review_evaluation", work), hidden(page) | {"decision": "approve"})
    shown, published = page.context["export"], newsroom.export(work)
    for part in ("edition", "document", "results", "cautions", "sources", "method"):
        assert shown[part] == published[part]
    assert any(each["code"] == "source_changed" for each in shown["cautions"]) == cautioned


def test_an_approval_does_not_answer_for_a_source_that_changed_after_the_page_was_read(
    newsroom, editor
):
    url = at("review_evaluation", newsroom.submit(newsroom.draft()))
    read = hidden(editor.get(url))
    newsroom.review_source("kirchenbauer-watermark", "changed")

    refused = editor.post(url, read | {"decision": "approve"})
    assert refused.status_code == 409
    assert "A cited source has changed" in words(refused)
    assert editor.post(url, hidden(refused) | {"decision": "approve"}).status_code == 302


def test_the_list_gives_the_public_state_and_title(newsroom, editor):
    earlier = newsroom.publish(document(title="Run 1"))
    newsroom.publish(document(title="Run 2", supersedes=earlier.pk))
    withdrawn = newsroom.save(newsroom.publish(document(title="Public")), document(title="Unseen"))
    newsroom.act(notices.withdraw, withdrawn, reason="The wrong key.")

    page = words(editor.get(at("evaluations")))
    assert "Run 1 Published Superseded" in page
    assert "Public Withdrawn" in page
    assert "Unseen" not in page + words(editor.get(at("change_log")))


def test_the_reporter_is_told_when_a_redaction_takes_work_out_of_review(newsroom, reporter):
    record = newsroom.save(newsroom.publish(), document(summary="Zelda Quill ran it."))
    newsroom.submit(record, NOTICE)
    newsroom.act(redaction.redact_evaluation, record, text="Zelda Quill", reason="A private name.")
    for url in (at("desk"), at("edit_evaluation", record), at("check_evaluation", record)):
        assert "A redaction took this out of review" in words(reporter.get(url))
