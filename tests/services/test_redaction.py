import json
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection

from records.domain.refusals import Forbidden, Gone
from records.models import Job
from records.selectors import evaluations, ledger, records, sources
from records.services import drafting, notices, redaction, reports, review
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
    redact(newsroom, record, text="Invented counts", reason=f"Next to {MARKER}")
    newsroom.act(notices.withdraw, record, reason=f"It named {MARKER}")
    return record


def test_redaction_leaves_no_copy_in_any_table_or_file(transactional_db, newsroom):
    record = plant_everywhere(newsroom)
    assert WORD in database_text()
    redact(newsroom, record, reason=f"We printed {MARKER}")
    newsroom.work()

    assert WORD not in database_text()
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
    [("abc", "too_short"), (MARKER.upper(), "not_found"), ("whole_documents", "not_found")],
)
def test_text_that_cannot_be_redacted_is_refused_and_nothing_changes(newsroom, text, code):
    record = newsroom.publish(document(summary=MARKER))
    assert refusal(redact, newsroom, record, text) == {("/text", code)}
    assert not record.redactions.exists()


def test_numbers_choices_and_keys_are_left_alone_and_the_preview_says_so(newsroom):
    record = newsroom.publish(document(summary="It was edited, and is illustrative."))
    preview = newsroom.act(redaction.preview, record, text="edited")
    assert {(o.pointer, o.erasable) for o in preview.occurrences} == {
        ("/summary", True),
        ("/conditions/0/key", False),
    }
    redact(newsroom, record, "edited")
    redact(newsroom, record, "illustrative")
    assert newsroom.export(record)["document"] == document(
        summary="It was [redacted], and is [redacted]."
    )


def test_the_preview_names_other_evaluations_that_hold_the_text(newsroom):
    record, copy = newsroom.publish(document(summary=MARKER)), newsroom.draft({"title": MARKER})
    newsroom.draft({"title": MARKER.upper()})
    preview = newsroom.act(redaction.preview, record, text=MARKER)
    assert (preview.elsewhere, preview.exports) == ([copy.pk], [0])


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
