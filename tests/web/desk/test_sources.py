from records.models import Job, SourceReview
from records.selectors import desk
from tests.newsroom import document
from tests.web.reading import at, words

SLUG = "synthid-text-code"
REVIEW = {"reviewed_on": "2026-12-01", "finding": "unchanged"}


def test_sources_count_the_published_records_that_cite_them(newsroom, reporter, monkeypatch):
    newsroom.publish(document(title="Cites the code", sources=[SLUG]))
    newsroom.publish(document(title="Does not"))
    newsroom.draft(document(sources=[SLUG]))

    def counts():
        rows = reporter.get(at("sources")).context["rows"]
        return {row["source"].slug: (row["cited"], row["cited_by_more"]) for row in rows}

    assert counts()[SLUG] == (1, False)
    assert counts()["kirchenbauer-watermark"] == (2, False)
    assert counts()["synthid-toolkit"] == (0, False)
    page = words(reporter.get(at("source", SLUG)))
    assert "Cites the code" in page
    assert "Does not" not in page

    monkeypatch.setattr(desk, "MOST_COUNTED", 1)
    assert counts()["kirchenbauer-watermark"] == (1, True)


def test_a_source_is_added_once_and_only_with_a_web_address(editor):
    fields = {"slug": "new", "title": "A new paper"}
    refused = editor.post(at("add_source"), fields | {"url": "javascript:alert(1)"})
    assert refused.context["form"].errors.keys() == {"url"}
    assert "Never reviewed" in words(editor.post(at("add_source"), fields, follow=True))
    assert editor.post(at("add_source"), fields).context["form"].errors.keys() == {"slug"}


def test_logging_a_review_shows_progress_until_the_work_is_done(newsroom, editor):
    newsroom.publish(document(sources=[SLUG]))
    page = editor.post(at("source", SLUG), REVIEW, follow=True)
    assert "Waiting to start" in words(page)
    assert at("source_progress", SLUG) in page.text

    Job.objects.update(done=0, total=1)
    assert 'value="0" max="1"' in editor.get(at("source_progress", SLUG)).text
    newsroom.work()
    finished = editor.get(at("source_progress", SLUG))
    assert "Finished: 1 of 1 record" in words(finished)
    assert "hx-get" not in finished.text


def test_a_bad_review_is_refused_beside_its_fields(editor):
    refused = editor.post(at("source", SLUG), {"reviewed_on": "2999-01-01", "note": "Kept."})
    assert refused.context["form"].errors.keys() == {"reviewed_on", "finding"}
    assert "Kept." in refused.text


def test_a_reporter_cannot_log_a_review(reporter):
    assert "Log a review" not in words(reporter.get(at("source", SLUG)))
    assert reporter.post(at("source", SLUG), REVIEW).status_code == 403
    assert SourceReview.objects.count() == 7


def test_a_corrected_title_reaches_the_records_that_cite_the_source(newsroom, editor):
    record = newsroom.publish(document(sources=[SLUG]))
    fields = {"title": "The right title", "url": "https://a.example/code", "reason": "Mistyped."}
    assert "Mistyped." in words(editor.post(at("correct_source", SLUG), fields, follow=True))
    newsroom.work()
    titles = {source["slug"]: source["title"] for source in newsroom.export(record)["sources"]}
    assert titles[SLUG] == "The right title"
