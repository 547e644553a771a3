from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from records.domain.exports import export as format_
from records.domain.refusals import Conflict
from records.models import Job, SearchTerm
from records.selectors import ledger, sources
from records.services import exports, jobs, notices, redaction, regeneration
from records.services import sources as source_services
from records.services.verification import inside
from tests.newsroom import document, refusal

TOOLKIT = "synthid-toolkit"
CITING = document(sources=[TOOLKIT])


def regenerated(newsroom):
    return [e["record"] for e in newsroom.entries() if e["action"] == "regenerated"]


def cautioned(newsroom, record):
    return "source_changed" in [caution["code"] for caution in newsroom.export(record)["cautions"]]


def test_a_review_regenerates_each_published_record_that_cites_it_and_no_other(newsroom):
    citing, withdrawn = newsroom.publish(CITING), newsroom.publish(CITING)
    newsroom.act(notices.withdraw, withdrawn, reason="Wrong")
    newsroom.save(newsroom.publish(), CITING)
    newsroom.draft(CITING)
    first = ledger.export(0)

    job = newsroom.review_source(TOOLKIT).job
    newsroom.work()

    assert regenerated(newsroom) == [citing.pk]
    assert ledger.export(0) == first
    export = newsroom.export(citing)
    assert (export["edition"], export["results"]) == (1, first.export["results"])
    assert export["sources"][-1]["reviewed_on"] == "2026-12-01"
    assert not cautioned(newsroom, citing)
    job.refresh_from_db()
    assert (job.state, job.done, job.total) == ("done", 1, 1)


def test_every_record_cites_a_method_source_and_repeating_the_job_adds_nothing(newsroom):
    published = [newsroom.publish().pk for _ in range(3)]
    job = newsroom.review_source("nist-proportion-intervals").job
    regeneration.run(job)
    regeneration.run(job)
    assert regenerated(newsroom) == published


@pytest.mark.parametrize("finding", ["changed", "unavailable"])
def test_a_changed_source_cautions_the_record_until_an_editor_confirms(newsroom, finding):
    record = newsroom.publish(CITING)
    newsroom.review_source(TOOLKIT, finding)
    later = newsroom.publish(CITING)
    newsroom.review_source(TOOLKIT, "unchanged", reviewed_on="2026-12-02")
    newsroom.work()
    assert cautioned(newsroom, record)
    assert not cautioned(newsroom, later)

    ids = [record.pk, later.pk]
    assert (
        notices.confirm_many(evaluation_ids=ids, data={"note": "Fine"}, actor=newsroom.editor) == 1
    )
    newsroom.review_source(TOOLKIT, "unchanged", reviewed_on="2026-12-03")
    newsroom.work()
    assert not cautioned(newsroom, record)
    with pytest.raises(Conflict):
        newsroom.act(notices.confirm, record, note="Again")


def test_dropping_the_source_before_the_job_runs_does_not_shake_off_the_caution(newsroom):
    record = newsroom.publish(CITING)
    newsroom.review_source(TOOLKIT, "changed")
    assert cautioned(newsroom, newsroom.correct(record, document()))


@pytest.mark.parametrize("action", ["correct", "redact", "withdraw"])
def test_what_lands_during_a_regeneration_is_not_undone(newsroom, monkeypatch, action):
    record = newsroom.publish(CITING | {"title": "Old secret"})
    newsroom.review_source(TOOLKIT)
    render = exports.render

    def render_then_interfere(*arguments):
        rendered = render(*arguments)
        monkeypatch.undo()
        if action == "correct":
            newsroom.correct(record, CITING | {"title": "New"})
        elif action == "redact":
            newsroom.act(redaction.redact_evaluation, record, text="secret", reason="Private")
        else:
            newsroom.act(notices.withdraw, record, reason="Wrong")
        return rendered

    monkeypatch.setattr(exports, "render", render_then_interfere)
    regeneration.run(Job.objects.get(kind="regenerate"))

    export = newsroom.export(record)
    assert (export["document"]["title"], export["status"]) == {
        "correct": ("New", "published"),
        "redact": ("Old [redacted]", "published"),
        "withdraw": ("Old secret", "withdrawn"),
    }[action]
    assert export["sources"][-1]["reviewed_on"] == "2026-12-01"
    assert (regenerated(newsroom), inside.verify().faults) == ([], [])


def test_one_bad_record_holds_up_no_other_and_its_job_can_be_retried(newsroom, monkeypatch):
    good, bad, also_good = (newsroom.publish(CITING) for _ in range(3))
    build = exports.build_export
    monkeypatch.setattr(
        exports, "build_export", lambda **parts: 1 / 0 if parts["id"] == bad.pk else build(**parts)
    )
    monkeypatch.setattr(jobs, "RETRY_AFTER", timedelta(0))
    job = newsroom.review_source(TOOLKIT).job
    for _ in range(jobs.MOST_FAILURES):
        newsroom.work()
    job.refresh_from_db()
    assert regenerated(newsroom) == [good.pk, also_good.pk]
    assert (job.state, job.done, job.total) == ("failed", 2, 3)
    assert f"Record {bad.pk}: ZeroDivisionError" in job.error

    monkeypatch.undo()
    jobs.retry(job_id=job.pk, actor=newsroom.editor)
    newsroom.work()
    job.refresh_from_db()
    assert (job.state, regenerated(newsroom)[-1]) == ("done", bad.pk)


def test_a_job_is_left_to_the_worker_that_holds_its_lease(newsroom):
    newsroom.publish(CITING)
    newsroom.review_source(TOOLKIT)
    Job.objects.update(leased_until=timezone.now() + jobs.LEASE)
    newsroom.work()
    assert regenerated(newsroom) == []


def test_a_batch_takes_the_same_number_of_queries_however_many_records_it_has(newsroom):
    def queries():
        job = newsroom.review_source(TOOLKIT).job
        with CaptureQueriesContext(connection) as captured:
            regeneration.run(job)
        return len(captured)

    newsroom.publish(CITING)
    few = queries()
    for _ in range(7):
        newsroom.publish(CITING)
    assert queries() == few


def test_a_source_is_due_when_never_or_too_long_ago_reviewed(newsroom, settings):
    settings.SOURCE_REVIEW_DAYS = 10
    for slug, age in [(TOOLKIT, 9), ("synthid-text-code", 10)]:
        newsroom.review_source(slug, reviewed_on=str(timezone.localdate() - timedelta(days=age)))
    source_services.add(data={"slug": "new", "title": "New"}, actor=newsroom.editor)
    due = {source.slug for source in sources.due()}
    assert TOOLKIT not in due
    assert {"new", "synthid-text-code"} <= due


@pytest.mark.parametrize(
    ("day", "code"),
    [
        ("2999-01-01", "out_of_range"),
        ("0027-01-01", "out_of_range"),
        ("01/02/2026", "invalid"),
        (0, "invalid"),
    ],
)
def test_a_review_needs_a_real_day_that_has_come(newsroom, day, code):
    assert refusal(newsroom.review_source, TOOLKIT, reviewed_on=day) == {("/reviewed_on", code)}


def test_a_review_cannot_be_dated_before_the_latest(newsroom):
    newsroom.review_source(TOOLKIT, reviewed_on="2026-12-02")
    problems = refusal(newsroom.review_source, TOOLKIT, "changed", reviewed_on="2026-12-01")
    assert problems == {("/reviewed_on", "out_of_range")}
    assert newsroom.review_source(TOOLKIT, "changed", reviewed_on="2026-12-02")


def test_an_old_edition_is_exported_as_it_was_whatever_a_later_version_would_say(
    newsroom, monkeypatch
):
    record = newsroom.publish(CITING)
    before = newsroom.export(record)
    monkeypatch.setattr(format_, "version_of", lambda document: "1.1.0")
    monkeypatch.setattr(format_, "ASSUMPTIONS", ("Another assumption",))
    monkeypatch.setattr(format_, "LIMITS", ())
    monkeypatch.setattr(format_, "cautions", lambda document: [])
    newsroom.review_source(TOOLKIT)
    newsroom.work()

    after = newsroom.export(record)
    assert {part for part in after if after[part] != before[part]} == {"sources", "export"}
    assert newsroom.export(newsroom.publish())["method"]["assumptions"] == ["Another assumption"]
    assert inside.verify().faults == []


def test_regeneration_does_not_depend_on_the_search_index(newsroom):
    record = newsroom.publish(CITING)
    SearchTerm.objects.filter(term=f"source:{TOOLKIT}").delete()
    newsroom.review_source(TOOLKIT, "changed")
    newsroom.work()
    assert cautioned(newsroom, record)
    assert "wrong filters" in inside.verify().faults[0]


def correct_toolkit(newsroom, **data):
    data = {"reason": "It was mistyped."} | data
    return source_services.correct(slug=TOOLKIT, data=data, actor=newsroom.editor)


def test_correcting_a_source_regenerates_each_record_that_cites_it_once(newsroom):
    citing, withdrawn, _ = (newsroom.publish(each) for each in (CITING, CITING, document()))
    newsroom.act(notices.withdraw, withdrawn, reason="Wrong")
    address = sources.get(TOOLKIT).url
    for _ in range(2):
        assert correct_toolkit(newsroom, title="New").url == address
        newsroom.work()
    assert regenerated(newsroom) == [citing.pk, withdrawn.pk]
    assert newsroom.export(withdrawn)["sources"][-1]["title"] == "New"
    assert not cautioned(newsroom, citing)
    assert correct_toolkit(newsroom, url=None).url == ""


def test_a_job_does_not_publish_a_title_that_changed_while_it_worked(newsroom, monkeypatch):
    record = newsroom.publish(CITING)
    correct_toolkit(newsroom, title="A secret")
    render = exports.render

    def render_then_redact(*arguments):
        rendered = render(*arguments)
        monkeypatch.undo()
        data = {"text": "secret", "reason": "Private"}
        redaction.redact_source(slug=TOOLKIT, data=data, actor=newsroom.editor)
        return rendered

    monkeypatch.setattr(exports, "render", render_then_redact)
    regeneration.run(Job.objects.get(kind="regenerate"))
    assert newsroom.export(record)["sources"][-1]["title"] == "A [redacted]"
