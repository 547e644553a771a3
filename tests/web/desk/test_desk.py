import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from records.models import Job
from records.services import comments, notices, reports, review, sources
from tests.newsroom import NOTICE, READER, document
from tests.web.reading import REPORT, TP, at, hidden, words

SLUG = "kirchenbauer-watermark"


def test_each_piece_of_work_is_on_the_right_desk(newsroom, reporter, editor):
    newsroom.draft(document(title="Unfinished"))
    newsroom.draft(document(title="Their own"), by=newsroom.editor)
    newsroom.submit(newsroom.draft(document(title="Handed in")))
    newsroom.submit(newsroom.draft(document(title="Needs another"), by=newsroom.editor))
    sent_back = newsroom.submit(newsroom.draft(document(title="Sent back")))
    newsroom.on_newest(review.send_back, sent_back, comment="Name the tokenizer.")
    titles = ["Unfinished", "Their own", "Handed in", "Needs another", "Sent back"]

    def listed(client):
        page = client.get(at("desk"))
        sections = ["returned", "to-review", "drafts", "submitted"]
        return [[title for title in titles if title in words(page, each)] for each in sections]

    assert listed(reporter) == [["Sent back"], [], ["Unfinished"], ["Handed in"]]
    assert listed(editor) == [[], ["Handed in"], ["Their own"], ["Needs another"]]
    assert "Name the tokenizer." in words(reporter.get(at("desk")), "returned")

    newsroom.submit(sent_back)
    assert listed(reporter) == [[], [], ["Unfinished"], ["Handed in", "Sent back"]]


def test_a_correction_belongs_to_whoever_is_making_it(newsroom, reporter, editor):
    newsroom.save(newsroom.publish(), document(title="Second thoughts"), by=newsroom.editor)
    assert "Second thoughts" in words(editor.get(at("desk")), "drafts")
    assert "Second thoughts" not in words(reporter.get(at("desk")))


def test_a_source_is_due_after_the_set_number_of_days(newsroom, editor, settings):
    sources.add(data={"slug": "new", "title": "A new paper"}, actor=newsroom.editor)
    settings.SOURCE_REVIEW_DAYS = 100_000
    assert words(editor.get(at("desk")), "due").count("reviewed") == 1
    settings.SOURCE_REVIEW_DAYS = 1
    assert words(editor.get(at("desk")), "due").count("reviewed") == 8


def test_a_failed_job_shows_its_error_and_can_be_retried_once(newsroom, editor):
    job = newsroom.review_source(SLUG).job
    Job.objects.update(state=Job.State.FAILED, failures=3, error="ValueError: <b>bad</b>")
    assert "ValueError: <b>bad</b>" in words(editor.get(at("desk")), "failed")

    assert "will run again" in words(editor.post(at("retry_job", job), follow=True))
    assert Job.objects.get().state == Job.State.OWED
    assert "no longer waiting" in words(editor.post(at("retry_job", job), follow=True))
    assert editor.post(at("retry_job", 10**30)).status_code == 302


def test_records_with_a_changed_source_are_confirmed_singly_or_together(newsroom, editor):
    one, two, three, gone = (newsroom.publish(document(title=f"Test {n}")) for n in range(4))
    newsroom.review_source(SLUG, "changed")
    newsroom.work()
    newsroom.act(notices.withdraw, gone, reason="Overtaken.")
    waiting = words(editor.get(at("desk")), "unconfirmed")
    assert "A Watermark for Large Language Models" in waiting
    assert "Test 3" not in waiting

    def cautioned():
        codes = {
            e.pk: [c["code"] for c in newsroom.export(e)["cautions"]] for e in (one, two, three)
        }
        return [pk for pk, found in codes.items() if "source_changed" in found]

    editor.post(at("confirm_record", one), {"note": "Only a typo changed."})
    assert cautioned() == [two.pk, three.pk]

    url = at("confirm_records")
    assert editor.post(url, {"note": "Fine."}).context["form"].errors.keys() == {"records"}
    refused = editor.post(url, {"records": [two.pk]})
    assert refused.context["form"].errors.keys() == {"note"}
    assert refused.text.count(" checked") == 1

    done = editor.post(url, {"all": f"{one.pk} {two.pk} {three.pk}", "note": "Fine."}, follow=True)
    assert "You confirmed 2 records." in words(done)
    assert cautioned() == []


@pytest.mark.parametrize("together", [False, True])
def test_a_confirmation_covers_only_the_changes_that_the_editor_saw(newsroom, editor, together):
    record = newsroom.publish(document(sources=["synthid-toolkit"]))
    newsroom.review_source(SLUG, "changed")
    newsroom.work()
    url = at("confirm_records") if together else at("confirm_record", record)
    page = editor.get(url)
    newsroom.review_source("synthid-toolkit", "unavailable")
    statuses = []
    for note in ("", "Only a typo changed.", "Neither matters."):
        page = editor.post(url, hidden(page) | {"records": record.pk, "note": note})
        statuses.append(page.status_code)
    assert statuses == [422, 409, 302]


def test_evaluations_are_listed_by_state_a_page_at_a_time(newsroom, reporter):
    published = newsroom.publish()
    drafts = [newsroom.draft({"title": f"Draft {n}"}).pk for n in range(51)]

    def listed(**query):
        return reporter.get(at("evaluations"), query).context["page"]

    assert listed(state="published").items == [published]
    first = listed(state="draft")
    second = listed(state="draft", cursor=first.cursor)
    assert [each.pk for each in first.items + second.items] == drafts[::-1]
    assert len(listed(state="\0", cursor="\0").items) == 50


def test_no_page_makes_more_queries_as_the_register_grows(newsroom, editor):
    record = newsroom.publish()

    def grow(n):
        for by in (newsroom.reporter, newsroom.editor):
            newsroom.draft(by=by)
            newsroom.submit(newsroom.draft(by=by))
        sent_back = newsroom.submit(newsroom.draft(by=newsroom.editor))
        newsroom.on_newest(review.send_back, sent_back, newsroom.admin, comment="No.")
        newsroom.act(comments.add, sent_back, newsroom.admin, text="Any news?")
        newsroom.act(comments.add, record, newsroom.admin, text="Well done.")
        newsroom.approve(newsroom.submit(newsroom.draft()), hold=True)
        newsroom.publish()
        newsroom.correct(record, document(changes={TP: 61 + n}), NOTICE)
        sources.add(data={"slug": f"s{n}", "title": "A paper"}, actor=newsroom.editor)
        newsroom.review_source(SLUG, "changed")
        newsroom.work()
        Job.objects.update(state=Job.State.FAILED)
        reports.receive(record_id=record.pk, data=REPORT, client=str(n), actor=READER)

    def queries():
        names = ["desk", "evaluations", "change_log", "sources", "reports", "confirm_records"]
        urls = [*map(at, names), at("evaluation", record), at("source", SLUG)]
        counts = {}
        for url in urls:
            with CaptureQueriesContext(connection) as made:
                assert editor.get(url).status_code == 200
            counts[url] = len(made)
        return counts

    grow(0)
    before = queries()
    for n in range(1, 4):
        grow(n)
    assert queries() == before
