"""Readers' reports of errors: receiving them, closing them, and forgetting who sent them."""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.problems import invalid
from records.domain.refusals import Conflict, NotFound, TooMany
from records.models import Action, Correction, Job, ReaderReport, Role, Status
from records.selectors import evaluations, reports
from records.services import changelog, jobs, mail
from records.services.actors import Actor
from records.services.lock import writing

WINDOW = timedelta(hours=1)
MOST_IN_WINDOW = 5


@writing()
def receive(*, record_id: str, data: object, client: str, actor: Actor) -> ReaderReport:
    """Take a report from the reader at the network address `client`, or from staff for them."""
    evaluation = evaluations.find(record_id)
    if evaluation is None or evaluation.edition is None:
        raise NotFound("There is no such record.")
    request = parse(actions.Report, data)
    edition = evaluation.edition.number if request.edition is None else request.edition
    if not 1 <= edition <= evaluation.edition.number:
        raise invalid("/edition", "invalid", "This record has no such edition.")
    # Counted from the reports themselves under the write lock, so it holds across processes.
    sender = "" if actor.user else salted_hmac("reader", client, algorithm="sha256").hexdigest()
    recent = ReaderReport.objects.filter(sender=sender, received_at__gt=timezone.now() - WINDOW)
    if sender and recent.count() >= MOST_IN_WINDOW:
        raise TooMany("You have sent several reports in the last hour. Please try again later.")
    report = ReaderReport.objects.create(
        evaluation=evaluation,
        edition=edition,
        entered_by=actor.user,
        sender=sender,
        **request.model_dump(exclude={"edition"}, exclude_none=True),
    )
    entry = changelog.record(Action.REPORT_RECEIVED, actor, evaluation, subject=report.reference)
    mail.announce(entry)
    return report


@writing()
def close(*, reference: str, data: object, actor: Actor) -> ReaderReport:
    editor = actor.require(Role.EDITOR)
    report = reports.get(reference)
    request = parse(actions.CloseReport, data)
    if report.outcome:
        raise Conflict("This report has already been closed.")
    report.outcome = request.outcome
    report.outcome_note = request.note or ""
    report.reply = request.reply or ""
    report.correction = _correction(report, request)
    report.closed_by, report.closed_at = editor, timezone.now()
    report.save()
    changelog.record(
        Action.REPORT_CLOSED,
        actor,
        report.evaluation,
        subject=reference,
        comment=ReaderReport.Outcome(report.outcome).label,
    )
    return report


@writing()
def erase_contact(*, reference: str, actor: Actor) -> ReaderReport:
    actor.require(Role.EDITOR)
    report = reports.get(reference)
    if report.contact:
        report.contact = ""
        report.save()
        jobs.enqueue(Job.Kind.SCRUB)
        changelog.record(Action.CONTACT_ERASED, actor, report.evaluation, subject=reference)
    return report


def forget_senders() -> None:
    old = ReaderReport.objects.filter(sender__gt="", received_at__lte=timezone.now() - WINDOW)
    if old.exists():
        old.update(sender="")


def _correction(report: ReaderReport, request: actions.CloseReport) -> Correction | None:
    """The correction that the outcome points to, once that outcome could answer the report."""
    evaluation, outcomes = report.evaluation, ReaderReport.Outcome
    happened = {
        outcomes.NOTED: evaluation.notes.filter(added_at__gte=report.received_at).exists(),
        outcomes.WITHDRAWN: evaluation.status == Status.WITHDRAWN,
        outcomes.REDACTED: evaluation.redactions.filter(
            redacted_at__gte=report.received_at
        ).exists(),
    }
    if not happened.get(outcomes(request.outcome), True):
        detail = "That has not happened to this record since the report came. Do it first."
        raise invalid("/outcome", "invalid", detail)
    if request.edition is None and request.outcome != outcomes.CORRECTED.value:
        return None
    correction = (
        reports.later_corrections(report).filter(edition__number=request.edition or 0).first()
    )
    if correction is None:
        raise invalid(
            "/edition",
            "invalid",
            "Give the edition that published the correction. It must be later than edition "
            f"{report.edition}, which the report is about.",
        )
    return correction
