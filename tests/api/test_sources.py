from records.models import Job
from tests.api.clients import errors
from tests.newsroom import document

SOURCE = {"slug": "vendor-paper", "title": "A vendor's paper", "url": "https://example.org/paper"}
TOOLKIT, CODE = "synthid-toolkit", "synthid-text-code"
CHANGED = {"reviewed_on": "2026-12-01", "finding": "changed", "note": "Marmalade says so."}


def cautions(public, record):
    return [caution["code"] for caution in public.get(f"records/{record.pk}").json()["cautions"]]


def test_a_new_register_lists_the_articles_seven_sources(public):
    sources = {source["slug"]: source for source in public.every("sources?limit=3")}

    assert len(sources) == 7
    assert sources["anthropic-text-watermark"]["url"] is None
    assert [review["reviewed_on"] for review in sources["synthid-toolkit"]["reviews"]] == [
        "2026-11-11"
    ]


def test_an_editor_adds_a_source_once(public, editor):
    added = editor.post("sources", SOURCE)

    assert added.status_code == 201
    assert public.get(added["Location"]).json() == SOURCE | {
        "public": True,
        "method": False,
        "reviews": [],
        "corrections": [],
        "redactions": [],
    }
    assert errors(editor.post("sources", SOURCE)) == [("/slug", "duplicate")]


def test_a_review_names_the_job_that_carries_it_to_the_records(newsroom, public, editor):
    record = newsroom.publish(document(sources=["synthid-toolkit"]))

    logged = editor.post("sources/synthid-toolkit/reviews", CHANGED)
    job = logged.json()["job"]
    assert (logged.status_code, job["state"], job["total"]) == (201, "owed", None)
    newsroom.work()

    assert editor.get(f"jobs/{job['id']}").json() == job | {"state": "done", "done": 1, "total": 1}
    assert "source_changed" in cautions(public, record)
    assert editor.post(f"evaluations/{record.pk}/confirm", {"note": "Same."}).status_code == 200
    assert "source_changed" not in cautions(public, record)


def test_records_are_confirmed_many_at_once(newsroom, public, editor):
    citing = [newsroom.publish(document(sources=["synthid-toolkit"])) for _ in range(3)]
    other = newsroom.publish()
    newsroom.review_source("synthid-toolkit", "unavailable")
    newsroom.work()
    waiting = [each["id"] for each in editor.every("unconfirmed?limit=2")]
    assert waiting == [record.pk for record in reversed(citing)]

    mistyped = editor.post("unconfirmed/confirm", {"records": [waiting[0], "oops"], "note": "Yes."})
    done = editor.post("unconfirmed/confirm", {"records": [*waiting[:2], other.pk], "note": "Yes."})

    assert mistyped.status_code == 404
    assert done.json() == {"confirmed": 2}
    assert ["source_changed" in cautions(public, each) for each in citing] == [True, False, False]


def test_a_confirmation_covers_no_change_that_the_editor_has_not_seen(newsroom, public, editor):
    twice, once = (newsroom.publish(document(sources=[slug])) for slug in (TOOLKIT, CODE))
    for slug in (TOOLKIT, CODE):
        newsroom.review_source(slug, "changed")
    newsroom.work()

    def read():
        return {"note": "It stands.", "as_of": next(editor.every("unconfirmed"))["as_of"]}

    seen = read()
    newsroom.review_source(TOOLKIT, "unavailable")
    newsroom.review_source(CODE, "unchanged")

    single = editor.post(f"evaluations/{twice.pk}/confirm", seen)
    many = editor.post("unconfirmed/confirm", seen | {"records": [once.pk, twice.pk]})
    assert (single.status_code, many.status_code) == (409, 409)
    assert "Google responsible AI toolkit" in single.json()["detail"]
    assert all("source_changed" in cautions(public, each) for each in (twice, once))

    assert editor.post(f"evaluations/{once.pk}/confirm", seen).status_code == 200
    assert editor.post(f"evaluations/{twice.pk}/confirm", read()).status_code == 200
    assert list(editor.every("unconfirmed")) == []


def test_a_failed_job_is_listed_and_can_be_retried(newsroom, editor):
    job = newsroom.review_source("synthid-toolkit").job
    tally = Job.objects.create(kind=Job.Kind.TALLY)
    Job.objects.update(state=Job.State.FAILED, error="1 could not be exported.")

    [failed] = editor.every("jobs?state=failed")
    assert (failed["id"], failed["error"]) == (job.pk, "1 could not be exported.")
    assert editor.post(f"jobs/{job.pk}/retry").json()["state"] == "owed"
    assert editor.post(f"jobs/{job.pk}/retry").status_code == 409
    assert editor.post(f"jobs/{tally.pk}/retry").status_code == 404


def test_a_redacted_review_note_leaves_the_source_and_the_log(public, editor):
    editor.post("sources/synthid-toolkit/reviews", CHANGED)

    editor.post("sources/synthid-toolkit/redact", {"text": "Marmalade", "reason": "A name."})

    source = public.get("sources/synthid-toolkit").json()
    assert source["reviews"][0]["note"] == "[redacted] says so."
    assert source["redactions"][0]["reason"] == "A name."
    [entry] = editor.every("log?action=source_reviewed&username=editor&since=2026-01-01")
    assert (entry["subject"], entry["comment"]) == (
        "synthid-toolkit",
        "Changed. [redacted] says so.",
    )
    assert list(editor.every("log?until=2020-01-01")) == []


def cited(public, record):
    sources = public.get(f"records/{record.pk}").json()["sources"]
    return next(source for source in sources if source["slug"] == SOURCE["slug"])


def test_a_correction_reaches_citing_records_and_does_not_repeat_the_old_title(
    newsroom, public, editor
):
    address = editor.post("sources", SOURCE | {"title": "A vendor's papre"})["Location"]
    record = newsroom.publish(document(sources=[SOURCE["slug"]]))

    answer = editor.patch(address, {"title": SOURCE["title"], "reason": "A slip."})
    newsroom.work()

    [correction] = answer.json()["corrections"]
    assert correction.keys() == {"reason", "by", "corrected_at"}
    assert (correction["reason"], correction["by"]) == ("A slip.", newsroom.editor.user.byline)
    assert public.get(address).json() == answer.json()
    assert b"papre" not in answer.content
    assert cited(public, record).items() >= SOURCE.items()


def test_a_correction_needs_a_reason_and_changes_only_what_it_names(editor):
    address = editor.post("sources", SOURCE)["Location"]

    assert errors(editor.patch(address, {"title": "Other"})) == [("/reason", "required")]
    for field, value in [("url", "javascript:alert(1)"), ("slug", "other")]:
        [(pointer, _)] = errors(editor.patch(address, {field: value, "reason": "Moved."}))
        assert pointer == f"/{field}"
    assert editor.patch(address, {"reason": "Nothing."}).json()["corrections"] == []
    for _ in range(2):
        source = editor.patch(address, {"url": None, "reason": "It is gone."}).json()
        assert (source["title"], source["url"]) == (SOURCE["title"], None)
        assert len(source["corrections"]) == 1


def test_a_name_in_a_title_is_previewed_and_then_redacted(newsroom, public, editor):
    address = editor.post("sources", SOURCE | {"title": "By MARMALADE"})["Location"]
    record = newsroom.publish(document(sources=[SOURCE["slug"]]))
    draft = newsroom.draft(document(summary="Told by Marmalade."))

    found = editor.post(f"{address}/redact/preview", {"text": "Marmalade"}).json()

    [place] = found["occurrences"]
    assert (place["place"], place["field"], place["revision"]) == ("source", "title", None)
    assert place["spellings"] == ["MARMALADE"]
    assert (found["exports"], found["elsewhere"], found["sources"]) == ([0], [draft.pk], [])
    assert cited(public, record)["title"] == "By MARMALADE"

    editor.post(f"{address}/redact", {"text": "Marmalade", "reason": "A name."})

    assert cited(public, record)["title"] == public.get(address).json()["title"] == "By [redacted]"
    assert public.get("changes/0/export").status_code == 410
