from playwright.sync_api import expect

from records.models import Job, Note, ReaderReport
from records.services import notices, reports, review, sources
from tests.browser.checks import assert_sound
from tests.newsroom import NOTICE, READER, document
from tests.web.reading import TP, at

MARKUP = '<img src=x onerror="alert(1)">'
AWKWARD = f"{MARKUP} مرحبا بالعالم {'W' * 200}"
SLUG = "synthid-text-code"


def awkward_work(newsroom):
    """Something for every list on the desk, with awkward text in each field that it shows."""
    body = document(
        title=f"{MARKUP} مرحبا {'W' * 160}",
        summary=AWKWARD,
        sources=[SLUG],
        changes={"/conditions/0/name": AWKWARD},
    )
    notice = NOTICE | {"reason": AWKWARD, "evidence": AWKWARD}
    newsroom.reporter.user.byline = "W" * 200
    newsroom.reporter.user.save()
    record = newsroom.correct(newsroom.publish(body), body | {"limits": [AWKWARD]}, notice)
    newsroom.act(notices.add_note, record, text=AWKWARD)
    newsroom.submit(newsroom.save(record, body | {"prevalence": 0.5}), notice)
    returned = newsroom.submit(newsroom.draft(body, by=newsroom.editor))
    newsroom.on_newest(review.send_back, returned, newsroom.admin, comment=AWKWARD)
    newsroom.save(returned, body | {"detector": None})
    sources.add(data={"slug": "w" * 50, "title": "W" * 200}, actor=newsroom.editor)
    newsroom.review_source(SLUG, "changed", note=AWKWARD)
    newsroom.work()
    Job.objects.update(state=Job.State.FAILED, error=AWKWARD)
    fields = dict.fromkeys(["formula", "configuration", "evidence", "contact"], AWKWARD)
    report = reports.receive(record_id=record.pk, data=fields, client="", actor=READER)
    return record, returned, report


def test_the_desk_is_sound_with_awkward_text_and_with_errors(newsroom, live_server, page, sign_in):
    record, returned, report = awkward_work(newsroom)
    sign_in(page, newsroom.editor.user)
    # Each page, and the button that sends its form empty.
    pages = {
        at("desk"): None,
        at("evaluations"): None,
        at("evaluation", record): None,
        at("check_evaluation", returned): None,
        at("review_evaluation", record): "Return with this comment",
        at("discard_evaluation", returned): None,
        at("withdraw_record", record): "Withdraw the record",
        at("confirm_records"): "Confirm the ticked records",
        at("change_log"): None,
        at("sources"): None,
        at("source", SLUG): "Log the review",
        at("reports"): None,
        at("report", report.reference): "Close the report",
        at("report_error", record): "Send the report",
        at("redact_evaluation", record): "Find where it occurs",
    }
    for url, button in pages.items():
        page.goto(live_server.url + url)
        if button:
            page.get_by_role("button", name=button).click()
            expect(page.locator(".error-summary")).to_be_focused()
        expect(page.locator("main img")).to_have_count(0)
        assert_sound(page)

    page.get_by_label("Text to destroy").fill(AWKWARD)
    page.get_by_role("button", name="Find where it occurs").click()
    page.get_by_label("Why is it being redacted?").fill("Private.")
    assert_sound(page)
    page.get_by_role("button", name="Destroy this text").click()
    expect(page.get_by_text("The text is redacted here, but is still")).to_be_visible()
    assert ReaderReport.objects.get().evidence == "[redacted]"


def test_a_correction_is_published_and_traced_without_javascript(
    newsroom, live_server, new_page, sign_in
):
    record = newsroom.save(newsroom.publish(), document(changes={TP: 61}))
    reporter, editor = (new_page(java_script_enabled=False) for _ in range(2))
    sign_in(reporter, newsroom.reporter.user)
    sign_in(editor, newsroom.editor.user)

    reporter.goto(live_server.url + at("evaluation", record))
    reporter.get_by_role("link", name="Check and submit").click()
    reporter.get_by_label("Correction: something").check()
    reporter.get_by_label("What changed, and why?").fill("One detection was missed.")
    reporter.get_by_label("What shows that").fill("A recount.")
    reporter.get_by_role("button", name="Submit for review").click()

    editor.goto(live_server.url + at("desk"))
    editor.locator("#to-review a").click()
    editor.get_by_role("button", name="Approve and publish").click()

    editor.goto(live_server.url + at("record", record))
    editor.get_by_role("link", name="Who changed what").click()
    change = editor.locator("#revision-2")
    for answer in ("The reporter", "Approved by The editor", "One detection was missed.", "61"):
        expect(change).to_contain_text(answer)


def test_the_progress_bar_follows_a_regeneration(newsroom, live_server, page, sign_in):
    newsroom.publish(document(sources=[SLUG]))
    sign_in(page, newsroom.editor.user)
    page.goto(live_server.url + at("source", SLUG))
    page.get_by_label("Unchanged").check()
    page.get_by_role("button", name="Log the review").click()
    expect(page.get_by_text("Waiting to start.")).to_be_visible()
    newsroom.work()
    expect(page.get_by_text("Finished: 1 of 1 record")).to_be_visible()


def test_a_note_survives_signing_in_again(newsroom, live_server, page, sign_in):
    record = newsroom.publish()
    sign_in(page, newsroom.editor.user)
    page.goto(live_server.url + at("add_note", record))
    page.get_by_label("Note").fill(f"{MARKUP}\nA second line.")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Publish the note").click()
    expect(page.get_by_role("alert")).to_contain_text("your sign-in has expired")
    assert_sound(page)

    page.context.clear_cookies()  # Signing in also replaces the token that forms carry.
    sign_in(page, newsroom.editor.user)
    page.get_by_role("button", name="Publish the note").click()
    page.get_by_role("button", name="Send what I typed").click()
    expect(page.get_by_text("The note is on the public record.")).to_be_visible()
    assert Note.objects.get().text == f"{MARKUP}\nA second line."


def test_a_double_click_sends_a_form_once(newsroom, live_server, page, sign_in):
    sign_in(page, newsroom.editor.user)
    page.goto(live_server.url + at("add_note", newsroom.publish()))
    sent = []
    # No content, so that the page stays as it does while a slow server answers.
    page.route("**/note", lambda route: (sent.append(route), route.fulfill(status=204)))
    page.get_by_role("button", name="Publish the note").dblclick(delay=100)
    page.get_by_role("link", name="Cancel").click()
    assert len(sent) == 1
