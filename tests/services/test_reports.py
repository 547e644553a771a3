import pytest
from django.utils import timezone

from records.domain.refusals import Conflict, Forbidden, NotFound, TooMany
from records.models import ReaderReport
from records.services import reports
from tests.newsroom import READER, document, refusal

REPORT = {"formula": "Retention", "evidence": "The paper's table 2", "contact": "a@example.org"}


def send(record, client="192.0.2.1", actor=READER):
    return reports.receive(record_id=record.pk, data=REPORT, client=client, actor=actor)


def test_a_draft_cannot_be_reported_on(newsroom):
    with pytest.raises(NotFound):
        send(newsroom.draft())


def test_each_reader_may_send_five_reports_an_hour_and_is_then_forgotten(newsroom):
    record = newsroom.publish()
    assert len({send(record).reference for _ in range(5)}) == 5
    with pytest.raises(TooMany):
        send(record)
    send(record, client="192.0.2.2")
    send(record, actor=newsroom.reporter)
    ReaderReport.objects.update(received_at=timezone.now() - reports.WINDOW)
    reports.forget_senders()
    assert set(ReaderReport.objects.values_list("sender", flat=True)) == {""}
    send(record)


def test_a_report_is_closed_once_with_an_outcome_that_the_record_bears_out(newsroom):
    record = newsroom.publish()
    reference = send(record).reference

    def close(**data):
        return reports.close(reference=reference, data=data, actor=newsroom.editor)

    assert refusal(close, outcome="corrected", edition=2) == {("/edition", "invalid")}
    assert refusal(close, outcome="withdrawn") == {("/outcome", "invalid")}
    newsroom.correct(record, document(title="Mended"))
    assert close(outcome="corrected", edition="2").correction.edition.number == 2
    with pytest.raises(Conflict):
        close(outcome="no_change")


def test_an_editor_can_erase_contact_details(newsroom):
    report = send(newsroom.publish())
    with pytest.raises(Forbidden):
        reports.erase_contact(reference=report.reference, actor=newsroom.reporter)
    reports.erase_contact(reference=report.reference, actor=newsroom.editor)
    report.refresh_from_db()
    assert (report.contact, report.formula) == ("", "Retention")
