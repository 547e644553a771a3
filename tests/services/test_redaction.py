import json
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection

from records.domain.refusals import Forbidden, Gone
from records.models import Job, Source
from records.selectors import evaluations, ledger, records, sources, texts
from records.services import drafting, notices, redaction, reports, review
from records.services import sources as source_services
from records.services.verification import inside
from tests.newsroom import NOTICE, READER, document, refusal

MARKER = 'zebrafish "Ünïque"\\n'
WORD = b"zebrafish"


def database_text():
    rows = [
        list(model.objects.values_list()) for model in apps.get_app_config("records").get_models()
    ]
    return repr(rows).encode()


def redact(newsroom, evaluation, text=MARKER, reason="Private text was published."):
    return newsroom.act(redaction.redact_evaluation, evaluation, text=text, reason=reason)


def plant_everywhere(newsroom):
    def planted(**fields):
        changes = {"/conditions/0/name": f"A {MARKER}", "/generator/scheme": MARKER}
        return document(changes=changes, limits=[MARKER], **fields)

    draft = newsroom.submit(newsroom.draft(planted(title=MARKER)))
    newsroom.on_newest(review.send_back, draft, comment=f"Why {MARKER}?")
    record = newsroom.approve(newsroom.submit(draft))
    newsroom.act(notices.add_note, record, text=f"On {MARKER}")
    newsroom.correct(record, planted(), NOTICE | {"reason": MARKER, "evidence": MARKER})
    report = dict.fromkeys(["formula", "configuration", "evidence", "contact"], MARKER)
    reports.receive(record_id=record.pk, data=report, client="192.0.2.1", actor=READER)
    newsroom.act(notices.add_note, record, text=f"On {MARKER}")
    redact(newsroom, record, text="Invented counts", reason=f"Next to {MARKER}")
    newsroom.act(notices.withdraw, record, reason=f"It named {MARKER}")
    return record


def test_redaction_leaves_no_copy_in_any_table_or_file(transactional_db, newsroom):
    record = plant_everywhere(newsroom)
    assert WORD in database_text()
    connection.cursor().execute("ANALYZE")
    redact(newsroom, record, reason=f"We printed {MARKER}")
    newsroom.work()

    assert WORD not in database_text()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stats::text FROM pg_stats WHERE schemaname = 'public'")
            samples = str(cursor.fetchall())
        assert "published" in samples
        assert "zebrafish" not in samples
        assert WORD.hex() not in samples
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    files = [path for path in Path(settings.DATA_DIR).rglob("*") if path.is_file()]
    assert [path for path in files if WORD in path.read_bytes()] == []
    assert connection.vendor != "sqlite" or any(".sqlite3" in path.name for path in files)
    assert newsroom.export(record)["redactions"][-1]["reason"] == "We printed [redacted]"
    assert inside.verify().faults == []


def test_each_affected_edition_gets_a_new_export_oldest_first(newsroom):
    record = newsroom.publish(document(summary=MARKER))
    newsroom.correct(record, document(summary="Nothing"))
    before = [records.edition(record.pk, number).export for number in (1, 2)]
    redact(newsroom, record)

    assert [(e["action"], e["edition"]) for e in newsroom.entries()[2:]] == [
        ("redacted", 1),
        ("redacted", 2),
    ]
    for index, old in enumerate(before):
        with pytest.raises(Gone):
            ledger.export(index)
        new = records.edition(record.pk, index + 1).export
        assert new["results"] == old["results"]
        assert len(new["corrections"]) == index
        assert new["export"]["salt"] != old["export"]["salt"]
    assert new["corrections"][0]["changes"][0]["before"] == "[redacted]"


def test_text_that_was_never_published_is_redacted_without_a_public_trace(newsroom):
    record = newsroom.publish()
    live = records.current(record.pk)
    submitted = newsroom.submit(newsroom.save(record, document(summary=MARKER)), NOTICE)
    after = redact(newsroom, record)
    assert (after.state, after.head.document["summary"]) == ("draft", "[redacted]")
    assert after.version != submitted.version
    assert records.current(record.pk) == live
    newsroom.act(notices.add_note, record, text="A note")
    assert newsroom.export(record)["redactions"] == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("abc", "too_short"),
        ("a\u200b\u00adbc", "too_short"),
        ("Nowhere", "not_found"),
        ("whole_documents", "not_found"),
    ],
)
def test_text_that_cannot_be_redacted_is_refused_and_nothing_changes(newsroom, text, code):
    record = newsroom.publish(document(summary=MARKER))
    assert refusal(redact, newsroom, record, text) == {("/text", code)}
    assert not record.redactions.exists()


def test_numbers_choices_and_bylines_are_left_alone_and_the_preview_says_so(newsroom):
    record = newsroom.publish(document(summary="The Editor says it is illustrative."))

    def places(text):
        found = newsroom.act(redaction.preview, record, text=text).occurrences
        return {(place.pointer, *place.spellings, place.erasable) for place in found}

    assert places("the editor") == {
        ("/summary", "The Editor", True),
        ("/approved_by", "The editor", False),
    }
    assert ("/input_basis", "illustrative", False) in places("illustrative")
    redact(newsroom, record, "illustrative")
    assert newsroom.export(record)["document"]["input_basis"] == "illustrative"


def named_after_zelda():
    """The KGW test with its baseline named after someone, and keyed as a tally keys it."""
    key = "edit-by-zelda-quill"
    changes = {f"/conditions/{row}/paired/baseline": key for row in range(1, 7)}
    changes |= {"/conditions/0/key": key, "/conditions/0/name": "Edit by Zelda Quill"}
    return document("kgw", changes)


def test_a_key_that_holds_the_text_goes_and_the_ledger_shows_the_same_numbers(newsroom):
    first = named_after_zelda()
    record = newsroom.publish(first)
    newsroom.correct(record, first | {"conditions": first["conditions"][::-1]})
    before = newsroom.entries()
    preview = newsroom.act(redaction.preview, record, text="Zelda Quill")
    assert preview.keys == preview.signed_keys == ["edit-by-zelda-quill"]

    redact(newsroom, record, "Zelda Quill")

    assert b"zelda" not in database_text().lower()
    for old, new in zip(before, newsroom.entries()[2:], strict=True):
        assert old["figures_sha256"] == new["figures_sha256"]
        assert old["results_sha256"] != new["results_sha256"]
    export = newsroom.export(record)
    assert export["results"][-1]["key"] == "redacted-1"
    assert export["document"]["conditions"][0]["paired"]["baseline"] == "redacted-1"
    assert (inside.verify().faults, inside.verify().unproved) == ([], [])
    again = newsroom.correct(record, export["document"] | {"title": "New"})
    assert [change["pointer"] for change in again.live.correction.changes] == ["/title"]


def test_the_preview_names_every_other_evaluation_and_source_that_holds_the_text(newsroom):
    record, name = newsroom.publish(document(summary="Zelda Quill")), "ZELDA\u00a0QUILL"
    drafted, keyed = newsroom.draft({"title": name}), newsroom.draft(named_after_zelda())
    noted = newsroom.act(notices.add_note, newsroom.publish(), text=name)
    withdrawn = newsroom.act(notices.withdraw, newsroom.publish(), reason=name)
    corrected = newsroom.correct(newsroom.publish(), document(title="X"), NOTICE | {"reason": name})
    newsroom.draft({"title": "Zelda and a quill"})
    newsroom.review_source("synthid-toolkit", note=name)
    source = {"slug": "tip", "title": "A tip", "url": "https://a.example/zelda-quill"}
    source_services.add(data=source, actor=newsroom.editor)

    preview = newsroom.act(redaction.preview, record, text="Zelda Quill")

    assert set(preview.elsewhere) == {e.pk for e in (drafted, keyed, noted, withdrawn, corrected)}
    assert (set(preview.sources), preview.exports) == ({"synthid-toolkit", "tip"}, [0])


def test_a_source_is_redacted_in_every_export_that_cited_it_even_after_a_correction(newsroom):
    editor = newsroom.editor
    source = {"slug": "tip", "title": f"By {MARKER}", "url": "https://a.example/?t=zebrafish"}
    source_services.add(data=source, actor=editor)
    dropped, withdrawn, live = (newsroom.publish(document(sources=["tip"])) for _ in range(3))
    newsroom.correct(dropped, document())
    newsroom.act(notices.withdraw, withdrawn, reason="Wrong")
    untouched = newsroom.publish()
    source_services.correct(slug="tip", data={"title": "A tip", "reason": "Vague"}, actor=editor)

    redaction.redact_source(slug="tip", data={"text": "zebrafish", "reason": "Ours"}, actor=editor)

    assert WORD not in database_text()
    assert Source.objects.values_list("title", "url").get(pk="tip") == ("A tip", "[redacted]")
    assert records.edition(dropped.pk, 1).export["sources"][-1]["title"].startswith("By [redacted]")
    told = [newsroom.export(r)["redactions"] for r in (dropped, withdrawn, live, untouched)]
    assert [[each["reason"] for each in said] for said in told] == [["Ours"]] * 3 + [[]]
    assert inside.verify().faults == []


# Text that is in no evaluation or source, or that no person typed there.
BEYOND_REDACTION = {
    "accounts": {"User", "ApiToken", "SignInLink"},
    "hashes and signatures": {"Installation", "LedgerEntry", "TreeNode", "Checkpoint"},
    "rebuilt from the live edition": {"SearchTerm", "FilterValue"},
    "erased whole": {"Export.body"},
    "bylines": {"Edition.review"}
    | {
        f"{model}.by"
        for model in ("Note", "Withdrawal", "Redaction", "SourceReview", "SourceCorrection")
    },
    "the register's own words": {"Edition.method", "Job.error", "Story.reasons"},
    "names of things": {"Source.slug", "FormSubmission.result_path", "ChangeLogEntry.subject"},
    "an admin overwrites it, then redacts the exports": {"Publisher"},
}
# A column this short holds a choice, an id or a digest.
TOO_SHORT_FOR_TEXT = 64


def test_redaction_knows_every_column_that_can_hold_text():
    tables = [*texts.EVALUATION_TABLES, *texts.SOURCE_TABLES]
    known = {f"{t.model.__name__}.{name}" for t in tables for name in t.model.text_fields}
    known = known.union(*BEYOND_REDACTION.values())
    assert [
        f"{model.__name__}.{field.name}"
        for model in apps.get_app_config("records").get_models()
        for field in model._meta.fields
        if field.get_internal_type() in ("TextField", "CharField", "BinaryField", "JSONField")
        and (field.max_length or 1000) > TOO_SHORT_FOR_TEXT
        and not {model.__name__, f"{model.__name__}.{field.name}"} & known
    ] == []


def test_a_key_can_be_redacted_although_it_could_not_be_typed_elsewhere(newsroom):
    record = newsroom.publish()
    report = {"formula": "It leaks hashing_key=15485863", "evidence": "See above"}
    reports.receive(record_id=record.pk, data=report, client="192.0.2.1", actor=READER)
    redact(newsroom, record, "hashing_key=15485863", "It said hashing_key=15485863")
    assert b"15485863" not in database_text()


def test_a_redacted_record_can_still_be_corrected(newsroom):
    record = newsroom.publish(
        document(title="x" * 195 + " Kiev", reported_in="https://a.example/b")
    )
    redact(newsroom, record, "Kiev")
    redact(newsroom, record, "https://a.example/b")
    redacted = evaluations.get(record.pk).head.document
    assert newsroom.correct(record, redacted | {"title": "Shorter"}).live.number == 2


def test_a_request_repeated_after_a_redaction_neither_fails_nor_brings_the_text_back(newsroom):
    request = {"data": document(summary=MARKER), "actor": newsroom.reporter, "idempotency_key": "k"}
    first = drafting.create(**request)
    redact(newsroom, first)
    assert drafting.create(**request).pk == first.pk
    assert WORD not in database_text()


def test_a_review_note_can_be_redacted(newsroom):
    newsroom.review_source("synthid-toolkit", note=f"It says {MARKER}")
    data = {"text": MARKER, "reason": "Private"}
    with pytest.raises(Forbidden):
        redaction.redact_source(slug="synthid-toolkit", data=data, actor=newsroom.reporter)
    redaction.redact_source(slug="synthid-toolkit", data=data, actor=newsroom.editor)
    assert sources.get("synthid-toolkit").reviews.all()[0].note == "It says [redacted]"
    assert WORD not in database_text()


def test_a_second_redaction_does_not_eat_the_first_ones_mark(newsroom):
    record = newsroom.publish(document(summary=f"{MARKER} acted"))
    redact(newsroom, record)
    redact(newsroom, record, "acted")
    summary = json.loads(records.current(record.pk).body)["document"]["summary"]
    assert summary == "[redacted] [redacted]"
