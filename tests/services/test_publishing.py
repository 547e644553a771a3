import pytest

from records.domain.problems import Invalid
from records.domain.refusals import Conflict, Forbidden, NotFound, Stale
from records.models import ChangeLogEntry, Condition, Evaluation, User
from records.selectors import evaluations, records
from records.services import drafting, notices, review
from tests.newsroom import NOTICE, document, refusal

RECOUNTED = document(changes={"/conditions/0/counts/tn": 198})


def test_publishing_makes_an_edition_an_export_a_ledger_entry_and_a_log(newsroom):
    record = newsroom.publish()
    export = newsroom.export(record)
    assert (export["status"], export["edition"]) == ("published", 1)
    assert export["results"][0]["detection_rate"]["value"] == 0.6
    assert export["review"] == {
        "logged_by": ["The reporter"],
        "approved_by": "The editor",
        "second_editor": True,
    }
    assert [source["slug"] for source in export["sources"]] == [
        "kirchenbauer-reliability",
        "kirchenbauer-watermark",
        "nist-proportion-intervals",
    ]
    [entry] = newsroom.entries()
    assert (entry["index"], entry["action"], entry["record"]) == (0, "published", record.pk)
    assert list(Condition.objects.values_list("tp", "fn", "fp", "tn")) == [(60, 40, 2, 98)]
    log = record.log.order_by("pk").values_list("action", "user__username")
    assert list(log) == [("created", "reporter"), ("submitted", "reporter"), ("approved", "editor")]


def test_a_draft_may_be_empty_but_cannot_be_submitted_so(newsroom):
    draft = newsroom.draft({})
    assert ("/title", "required") in refusal(newsroom.submit, draft)
    with pytest.raises(NotFound):
        newsroom.export(draft)


def test_an_unknown_source_is_reported_with_every_other_problem(newsroom):
    bad = document(sources=["synthid-toolkit", "nowhere"], supersedes="abc", prevalence=2)
    assert refusal(newsroom.draft, bad) == {
        ("/prevalence", "out_of_range"),
        ("/sources/1", "invalid"),
        ("/supersedes", "invalid"),
    }


def test_an_unchanged_document_makes_no_revision(newsroom):
    submitted = newsroom.submit(newsroom.draft())
    saved = newsroom.save(submitted, document(changes={"/conditions/0/counts/tp": " 60 "}))
    assert (saved.state, saved.head.number, saved.version) == ("in_review", 1, submitted.version)


def test_a_save_from_an_older_version_is_refused(newsroom):
    draft = newsroom.draft()
    newsroom.save(draft, RECOUNTED)
    with pytest.raises(Stale):
        drafting.save(
            evaluation_id=draft.pk, data={}, versions=[draft.version], actor=newsroom.editor
        )


def test_an_edit_after_submission_voids_the_review(newsroom):
    submitted = newsroom.submit(newsroom.draft())
    assert newsroom.save(submitted, RECOUNTED).state == "draft"
    newsroom.submit(submitted)
    with pytest.raises(Conflict):
        newsroom.act(review.approve, submitted, revision=1)


@pytest.mark.parametrize("who", ["reporter", "editor", "admin"])
def test_nobody_approves_their_own_work(newsroom, who):
    author = getattr(newsroom, who)
    submitted = newsroom.submit(newsroom.save(newsroom.draft(), RECOUNTED, by=author))
    with pytest.raises(Forbidden):
        newsroom.approve(submitted, by=author, alone=True)


def test_someone_alone_can_publish_and_the_record_says_so(newsroom):
    User.objects.exclude(username="admin").update(is_active=False)
    submitted = newsroom.submit(newsroom.draft(by=newsroom.admin), by=newsroom.admin)
    with pytest.raises(Forbidden):
        newsroom.approve(submitted, by=newsroom.admin)
    record = newsroom.approve(submitted, by=newsroom.admin, alone=True)
    assert newsroom.export(record)["review"]["second_editor"] is False


def test_returned_work_is_a_draft_again_with_the_comment_logged(newsroom):
    submitted = newsroom.submit(newsroom.draft())
    assert newsroom.on_newest(review.send_back, submitted, comment="Which key?").state == "draft"
    assert ChangeLogEntry.objects.get(action="returned").comment == "Which key?"


def test_a_repeated_idempotency_key_makes_one_evaluation(newsroom):
    def create(data, actor=newsroom.reporter):
        return drafting.create(data=data, actor=actor, idempotency_key="k")

    assert create(document()).pk == create(document()).pk
    assert refusal(create, RECOUNTED) == {("", "idempotency_key_reused")}
    create(document(), newsroom.editor)
    assert Evaluation.objects.count() == 2


def test_the_live_edition_stays_up_until_its_correction_is_approved(newsroom):
    record = newsroom.publish()
    first = records.current(record.pk)
    submitted = newsroom.submit(newsroom.save(record, RECOUNTED), NOTICE)
    assert records.current(record.pk) == first
    newsroom.approve(submitted)
    [correction] = newsroom.export(record)["corrections"]
    assert (correction["edition"], correction["reason"]) == (2, NOTICE["reason"])
    assert correction["changes"] == [
        {"pointer": "/conditions/0/counts/tn", "before": 98, "after": 198}
    ]
    assert records.edition(record.pk, 1) == first


@pytest.mark.parametrize(
    ("notice", "problem"),
    [
        (None, ("/correction", "required")),
        (NOTICE | {"kind": "update"}, ("/correction/kind", "must_be_correction")),
        (NOTICE | {"kind": "clarification"}, ("/correction/kind", "must_be_correction")),
        (NOTICE | {"evidence": " "}, ("/correction/evidence", "required")),
    ],
)
def test_a_changed_count_needs_a_correction_with_evidence(newsroom, notice, problem):
    draft = newsroom.save(newsroom.publish(), RECOUNTED)
    assert refusal(newsroom.submit, draft, notice) == {problem}


def test_a_new_title_may_be_a_clarification(newsroom):
    notice = {"kind": "clarification", "reason": "The title was vague."}
    record = newsroom.correct(newsroom.publish(), document(title="Clearer"), notice)
    assert newsroom.export(record)["corrections"][0]["evidence"] is None


def test_the_writer_of_a_notice_cannot_approve_it(newsroom):
    draft = newsroom.save(newsroom.publish(), RECOUNTED)
    with pytest.raises(Forbidden):
        newsroom.approve(newsroom.submit(draft, NOTICE, by=newsroom.editor))


def test_a_draft_equal_to_the_live_edition_cannot_be_submitted(newsroom):
    draft = newsroom.save(newsroom.save(newsroom.publish(), RECOUNTED), document())
    with pytest.raises(Conflict):
        newsroom.submit(draft, NOTICE)


def test_discarding_a_correction_restores_the_document_and_keeps_the_work(newsroom):
    record = newsroom.publish()
    newsroom.save(record, RECOUNTED, by=newsroom.editor)
    restored = newsroom.on_newest(drafting.discard, record)
    assert (restored.state, restored.head.document) == ("published", document())
    assert evaluations.revision(record.pk, 2).document == RECOUNTED
    assert newsroom.correct(record, document(title="Later")).live.approved_by.username == "editor"


def test_discarding_or_withdrawing_is_final(newsroom):
    discarded = newsroom.on_newest(drafting.discard, newsroom.draft())
    withdrawn = newsroom.act(notices.withdraw, newsroom.publish(), reason="Mislabelled texts.")
    for evaluation in (discarded, withdrawn):
        with pytest.raises(Conflict):
            newsroom.save(evaluation, RECOUNTED)
    assert newsroom.export(withdrawn)["withdrawal"]["reason"] == "Mislabelled texts."


def test_a_note_on_a_record_under_correction_leaks_nothing_of_the_draft(newsroom):
    record = newsroom.publish()
    newsroom.save(record, document(title="Private"))
    assert newsroom.act(notices.add_note, record, text="The vendor disagrees.").state == "draft"
    export = newsroom.export(record)
    assert export["document"] == document()
    assert [(n["text"], n["by"]) for n in export["notes"]] == [
        ("The vendor disagrees.", "The editor")
    ]


def test_a_later_export_copies_the_published_results(newsroom, monkeypatch):
    record = newsroom.publish()
    monkeypatch.setattr("records.domain.method.metrics.results", lambda document: [])
    newsroom.act(notices.add_note, record, text="After an upgrade.")
    assert newsroom.export(record)["results"][0]["detection_rate"]["value"] == 0.6


def test_a_rerun_marks_the_record_it_supersedes_for_as_long_as_it_stands(newsroom):
    first = newsroom.publish()
    rerun = newsroom.submit(newsroom.draft(document(supersedes=first.pk)))
    rival = newsroom.submit(newsroom.draft(document(supersedes=first.pk)))
    assert newsroom.export(first)["superseded_by"] is None
    newsroom.approve(rerun)
    assert newsroom.export(first)["superseded_by"] == rerun.pk
    with pytest.raises(Invalid, match="already replaced"):
        newsroom.approve(rival)
    newsroom.act(notices.withdraw, rerun, reason="The rerun used the wrong key.")
    assert newsroom.export(first)["superseded_by"] is None


def test_records_cannot_supersede_themselves_or_later_ones(newsroom):
    first, second = newsroom.publish(), newsroom.publish()
    for target in (first, second, newsroom.draft()):
        problems = refusal(newsroom.save, first, document(supersedes=target.pk))
        assert problems == {("/supersedes", "invalid")}


def test_a_scenario_cannot_replace_a_reported_test(newsroom):
    measured, invented = newsroom.publish(document("kgw")), newsroom.publish()
    refused = {("/supersedes", "invalid")}
    assert refusal(newsroom.draft, document(supersedes=measured.pk)) == refused

    waiting = newsroom.submit(newsroom.draft(document(supersedes=invented.pk)))
    newsroom.correct(invented, document("kgw"))
    assert refusal(newsroom.approve, waiting) == refused
