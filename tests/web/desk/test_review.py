from records.models import Action, Role, State, User
from records.selectors import evaluations
from records.services import drafting, review
from tests.newsroom import NOTICE, document
from tests.web.reading import TP, at, hidden, words


def state(evaluation):
    return evaluations.get(evaluation.pk).state


def press(client, url, **fields):
    """Open a page and send its form."""
    return client.post(url, hidden(client.get(url)) | fields)


def test_a_draft_is_checked_submitted_and_published_by_a_second_person(newsroom, reporter, editor):
    draft = newsroom.draft()
    page = words(reporter.get(at("check_evaluation", draft)))
    assert "60%" in page
    assert "96.77%" in page
    assert press(reporter, at("check_evaluation", draft)).url == at("evaluation", draft)

    page = words(editor.get(at("review_evaluation", draft)))
    assert "Worked on by The reporter" in page
    assert "These counts are an invented scenario" in page
    press(editor, at("review_evaluation", draft), decision="approve")

    assert newsroom.export(draft)["review"] == {
        "logged_by": ["The reporter"],
        "approved_by": "The editor",
        "second_editor": True,
    }


def test_what_is_missing_links_to_its_field_and_blocks_submitting(newsroom, reporter):
    draft = newsroom.draft(document(changes={TP: None, "/detector/version": None}))
    page = reporter.get(at("check_evaluation", draft))
    assert f'{at("edit_evaluation", draft)}?at={TP}"' in page.text
    assert "if the evaluator did not say. Detector version" in words(page)
    assert "<button" not in page.text.partition('id="submit"')[2]

    assert reporter.post(at("check_evaluation", draft), {"revision": 1}).status_code == 422
    assert state(draft) == State.DRAFT


def test_an_empty_draft_can_be_checked(newsroom, reporter):
    page = words(reporter.get(at("check_evaluation", newsroom.draft({}))))
    assert "Untitled evaluation" in page
    assert "Add at least one condition" in page


def test_a_correction_shows_the_moved_rate_and_refuses_a_softer_label(newsroom, reporter):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 61}))
    url = at("check_evaluation", record)
    page = words(reporter.get(url))
    assert "60.40%" in page  # 61 of 101
    assert "has to be a correction" in page

    refused = press(reporter, url, kind="update", reason="One more was found.")
    assert refused.status_code == 422
    assert list(refused.context["form"].errors) == ["kind"]
    assert "One more was found." in refused.text

    press(reporter, url, **NOTICE)
    assert evaluations.get(record.pk).head.notice == NOTICE


def test_an_empty_notice_is_refused_beside_its_fields(newsroom, reporter):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 61}))
    refused = press(reporter, at("check_evaluation", record))
    assert set(refused.context["form"].errors) == {"kind", "reason"}


def test_returned_work_comes_back_with_the_comment_and_its_notice(newsroom, reporter, editor):
    record = newsroom.submit(newsroom.save(newsroom.publish(), document(changes={TP: 61})), NOTICE)
    url = at("review_evaluation", record)
    assert NOTICE["reason"] in words(editor.get(url))
    assert press(editor, url, decision="return").context["form"].errors.keys() == {"comment"}
    press(editor, url, decision="return", comment="Count them again.")
    newsroom.save(record, document(changes={TP: 62}))

    page = reporter.get(at("check_evaluation", record))
    assert "Count them again." in words(page)
    assert page.context["form"].initial == NOTICE


def test_a_published_notice_is_not_offered_for_the_next_correction(newsroom, reporter):
    record = newsroom.correct(newsroom.publish(), document(changes={TP: 61}))
    newsroom.save(record, document(changes={TP: 62}))
    assert reporter.get(at("check_evaluation", record)).context["form"].initial == {}


def test_an_approval_is_bound_to_the_revision_that_was_read(newsroom, editor):
    draft = newsroom.submit(newsroom.draft())
    url = at("review_evaluation", draft)
    read = hidden(editor.get(url))
    newsroom.submit(newsroom.save(draft, document(changes={TP: 61})))

    refused = editor.post(url, read | {"decision": "approve"})
    assert refused.status_code == 409
    assert "60.40%" in words(refused)
    assert state(draft) == State.IN_REVIEW
    # Even a form that fails for another reason says that the page has moved on.
    assert "It changed while you were reading" in words(editor.post(url, read))


def test_a_comment_survives_another_editor_deciding_first(newsroom, editor):
    draft = newsroom.submit(newsroom.draft())
    newsroom.approve(draft, by=newsroom.other_editor)
    fields = {"revision": 1, "decision": "return", "comment": "A long thought."}
    refused = editor.post(at("review_evaluation", draft), fields)
    assert refused.status_code == 409
    assert "A long thought." in words(refused)


def test_publishing_alone_is_offered_only_when_no_other_editor_could_approve(newsroom, editor):
    draft = newsroom.submit(newsroom.draft(by=newsroom.editor), by=newsroom.editor)
    url = at("review_evaluation", draft)
    page = words(editor.get(url))
    assert "another editor must approve it" in page
    assert "Publish without" not in page
    assert "Approve and publish" not in page
    assert press(editor, url, decision="alone").status_code == 403

    others = User.objects.exclude(role=Role.REPORTER).exclude(pk=newsroom.editor.user.pk)
    others.update(is_active=False)
    assert "Publish without a second editor" in words(editor.get(url))
    assert at("review_evaluation", draft) in editor.get(at("desk")).text
    press(editor, url, decision="alone")
    assert newsroom.export(draft)["review"]["second_editor"] is False


def test_a_reporter_can_read_a_submission_but_not_decide(newsroom, reporter):
    draft = newsroom.submit(newsroom.draft())
    url = at("review_evaluation", draft)
    assert "Approve and publish" not in words(reporter.get(url))
    assert reporter.post(url, {"revision": 1, "decision": "approve"}).status_code == 403
    assert state(draft) == State.IN_REVIEW


def test_discarding_changes_goes_back_to_the_live_edition(newsroom, reporter):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 61}))
    url = at("discard_evaluation", record)
    assert reporter.post(url, {"revision": 1}).status_code == 409
    press(reporter, url)
    assert state(record) == State.PUBLISHED
    assert reporter.get(url).url == at("evaluation", record)


def test_the_history_says_who_changed_a_number_why_and_who_approved_it(newsroom, editor):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 70}), by=newsroom.editor)
    newsroom.on_newest(drafting.discard, record)
    newsroom.save(record, document(changes={TP: 61}), by=newsroom.admin)
    newsroom.approve(newsroom.submit(record, NOTICE), by=newsroom.other_editor)

    history = words(editor.get(at("evaluation", record)), "history").split("Revision ")
    steps = {step.split()[0]: step for step in history[1:]}
    for expected in ("Saved by The admin", "watermarked, and detected", "60", "61"):
        assert expected in steps["4"]
    assert "Approved by The other editor for edition 2" in steps["4"]
    assert NOTICE["reason"] in steps["4"]
    assert "Discarded by The editor" in steps["2"]
    assert "Approved by The editor for edition 1" in steps["1"]


def test_a_long_history_is_paged_without_losing_a_change(newsroom, editor):
    draft = newsroom.draft()
    for count in range(61, 88):
        newsroom.save(draft, document(changes={TP: count}))
    first = editor.get(at("evaluation", draft)).context["page"]
    second = editor.get(at("evaluation", draft), {"cursor": first.cursor}).context["page"]
    changes = [change for step in first.items + second.items for change in step.changes]
    assert [change["after"] for change in changes] == list(range(87, 60, -1))
    assert second.cursor is None


def test_a_reviewer_is_told_which_record_a_rerun_replaces(newsroom, editor):
    earlier = newsroom.publish()
    rerun = newsroom.submit(newsroom.draft(document(supersedes=earlier.pk)))
    assert at("record", earlier) in editor.get(at("review_evaluation", rerun)).text
    newsroom.on_newest(review.approve, rerun)
    assert earlier.log.latest("pk").action == Action.SUPERSEDED
    assert f'{at("evaluation", rerun)}">rerun' in editor.get(at("evaluation", earlier)).text
