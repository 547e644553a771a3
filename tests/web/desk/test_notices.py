import logging

from django.contrib.sessions.models import Session
from django.db import connection

from records.models import Redaction
from records.selectors import evaluations, sources
from records.services import notices
from tests.newsroom import document
from tests.web.reading import at, hidden, words

SECRET = "the informant lives above the bakery"


def test_a_note_appears_on_the_record(newsroom, editor):
    record = newsroom.publish()
    assert editor.post(at("add_note", record), {"text": " "}).status_code == 422
    editor.post(at("add_note", record), {"text": "The vendor disagrees."})
    assert [note["text"] for note in newsroom.export(record)["notes"]] == ["The vendor disagrees."]


def test_a_second_withdrawal_is_refused_and_keeps_what_was_typed(newsroom, editor):
    record = newsroom.publish()
    editor.post(at("withdraw_record", record), {"reason": "The wrong detector was used."})
    assert newsroom.export(record)["withdrawal"]["reason"] == "The wrong detector was used."

    refused = editor.post(at("withdraw_record", record), {"reason": "Another reason."})
    assert refused.status_code == 409
    assert "Another reason." in refused.text
    assert at("withdraw_record", record) not in editor.get(at("evaluation", record)).text


def test_the_preview_says_where_text_is_and_changes_nothing(newsroom, editor):
    record = newsroom.publish(document(summary=f"Note that {SECRET}."))
    newsroom.act(notices.add_note, record, text=SECRET)
    copy = newsroom.draft(document(title="A copy", summary=SECRET))

    page = editor.post(at("redact_evaluation", record), {"text": SECRET})
    assert page.context["erasable"] == {
        ("Summary", SECRET): ["revision 1"],
        ("Public note", SECRET): ["by The editor"],
        ("Change log", SECRET): ["note added"],
    }
    assert "2 stored exports will be erased" in words(page)
    assert at("redact_evaluation", copy) in page.text
    assert "Backups, mirrors" in words(page)
    assert not Redaction.objects.exists()


def test_the_preview_says_where_text_cannot_be_touched(newsroom, editor):
    page = editor.post(at("redact_evaluation", newsroom.publish()), {"text": "The editor"})
    assert {place for place, _ in page.context["fixed"]} == {"Byline"}
    assert "Destroy this text" not in page.text


def test_the_preview_spells_out_what_cannot_be_seen(newsroom, editor):
    record = newsroom.draft({"summary": "By ZELDA\u00a0Qu\u00adill"})
    page = editor.post(at("redact_evaluation", record), {"text": "Zelda Quill"})
    assert "ZELDA‹no-break space›Qu‹soft hyphen›ill" in words(page)


def test_the_preview_says_that_a_guess_at_a_published_key_can_be_confirmed(newsroom, editor):
    url = at("redact_evaluation", newsroom.publish())
    assert "A guess at this key can still be confirmed" in words(
        editor.post(url, {"text": "edited"})
    )


def test_redacted_text_goes_into_no_address_cookie_session_or_log(newsroom, editor, caplog):
    caplog.set_level(logging.DEBUG)
    record = newsroom.publish(document(summary=SECRET))
    newsroom.draft(document(summary=SECRET))
    url = at("redact_evaluation", record)
    fields = hidden(editor.post(url, {"text": SECRET})) | {"text": SECRET, "destroy": "yes"}
    assert editor.post(url, fields).context["form"].errors.keys() == {"reason"}

    done = editor.post(url, fields | {"reason": f"It said that {SECRET}."})
    assert done.url == at("evaluation", record)
    after = editor.get(done.url)
    assert "Backups, mirrors" in words(after)
    assert "is still in another evaluation" in words(after)
    assert newsroom.export(record)["document"]["summary"] == "[redacted]"
    sessions = [session.get_decoded() for session in Session.objects.all()]
    log = editor.get(at("change_log_csv")).getvalue().decode()
    assert "bakery" not in f"{after.text} {sessions} {caplog.text} {log}"


def test_only_text_that_was_previewed_is_destroyed(newsroom, editor):
    record = newsroom.publish(document(summary=SECRET))
    fields = {"previewed": SECRET, "text": "scenario", "reason": "Private.", "destroy": "yes"}
    page = editor.post(at("redact_evaluation", record), fields)
    assert "You changed the text" in words(page)
    assert "Private." in page.text
    assert evaluations.get(record.pk).head.document == record.head.document


def test_a_review_note_can_be_redacted(newsroom, editor):
    slug = "synthid-toolkit"
    newsroom.review_source(slug, note=f"We hear that {SECRET}.")
    url = at("redact_source", slug)
    assert "It is nowhere in this source" in words(editor.post(url, {"text": "not there"}))
    fields = hidden(editor.post(url, {"text": SECRET})) | {"text": SECRET, "destroy": "yes"}
    page = editor.post(url, fields | {"reason": "Private."}, follow=True)
    assert sources.get(slug).reviews.first().note == "We hear that [redacted]."
    assert "bakery" not in page.text


def test_only_on_postgresql_is_the_editor_told_to_ask_for_a_vacuum(newsroom, editor):
    url = at("redact_evaluation", newsroom.publish(document(summary=SECRET)))
    preview = editor.post(url, {"text": SECRET})
    fields = hidden(preview) | {"text": SECRET, "reason": "Private.", "destroy": "yes"}
    done = editor.post(url, fields, follow=True)
    for page in (preview, done):
        assert ("VACUUM FULL" in words(page)) == (connection.vendor == "postgresql")


def test_a_page_that_acts_on_the_record_names_it_as_readers_see_it(newsroom, editor):
    record = newsroom.publish(document(title="As published"))
    newsroom.save(record, document("kgw", title="As drafted"))
    for name in ("add_note", "withdraw_record", "confirm_record"):
        assert "As published Illustrative" in words(editor.get(at(name, record)))
