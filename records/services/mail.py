"""Telling people by email. A message has links and no typed text, which redaction could not reach.

One job sends everything that waits, so a mail server that hangs occupies one worker thread.
"""

import logging
from collections import defaultdict
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from records.models import Action, ChangeLogEntry, Job, Notification, Role, User
from records.selectors import evaluations, people, publisher, threads
from records.services import changelog, jobs
from records.services.actors import Actor
from records.services.lock import writing

# For each action that people hear of, what the message says and the page that it links to.
NEWS: dict[str, tuple[str, str]] = {
    Action.SUBMITTED: ("Work is waiting for your review", "review_evaluation"),
    Action.RETURNED: ("Work was returned", "evaluation"),
    Action.COMMENTED: ("There is a new comment", "evaluation_thread"),
    Action.APPROVED: ("A record was published", "evaluation"),
    Action.RELEASED: ("A record was published", "evaluation"),
    Action.HELD: ("Work was approved and held", "evaluation"),
    Action.HOLD_RENEWED: ("A hold was changed", "evaluation"),
    Action.HOLD_ENDED: ("A hold was ended without publishing", "evaluation"),
    Action.RELEASE_STOPPED: ("A held record cannot be released", "evaluation"),
    Action.REPORT_RECEIVED: ("A reader reported an error", "report"),
    Action.SOURCE_REVIEWED: ("A source has changed", "source"),
}
FIRST_WAIT = timedelta(seconds=5)
LONGEST_WAIT = timedelta(minutes=15)
MOST_LINKS = 50

logger = logging.getLogger(__name__)


def announce(entry: ChangeLogEntry) -> None:
    """Queue mail about a logged action, in the same transaction, for all but its own actor."""
    if not settings.SENDS_EMAIL or entry.action not in NEWS:
        return
    recipients = (
        people.reachable_by_mail().filter(pk__in=_audience(entry)).exclude(pk=entry.user_id or 0)
    )
    Notification.objects.bulk_create(Notification(recipient=r, entry=entry) for r in recipients)
    ensure_job()


def ensure_job() -> None:
    """The sweep calls this too, for mail that was queued just as the last job finished."""
    if _needs_job():
        with writing():
            if _needs_job():
                jobs.enqueue(Job.Kind.MAIL)


def run(job: Job) -> None:
    """Send each person one message with all that waits for them, so an outage ends in no flood."""
    if unwanted := list(Notification.objects.exclude(recipient__in=people.reachable_by_mail())):
        Notification.objects.filter(pk__in=[each.pk for each in unwanted]).delete()
    waiting: defaultdict[User, list[Notification]] = defaultdict(list)
    for each in Notification.objects.select_related("recipient", "entry").order_by("pk"):
        waiting[each.recipient].append(each)

    for recipient, notifications in waiting.items():
        if not _is_due(notifications[0]):
            continue
        rows = Notification.objects.filter(pk__in=[each.pk for each in notifications])
        try:
            _message(recipient, [each.entry for each in notifications]).send()
        except (OSError, ValueError) as error:
            logger.warning("An email could not be sent: %s", type(error).__name__)
            if _is_refused_for_good(error):
                _finish(rows, recipient, refused_email=recipient.email)
                continue
            rows.update(failures=F("failures") + 1, failed_at=timezone.now())
            if not isinstance(error, SMTPRecipientsRefused | ValueError):
                break  # The server's trouble, so the others would each wait for it in vain.
        else:
            _finish(rows, recipient, refused_email="")

    failed = Notification.objects.filter(failures__gt=0).order_by("recipient__username")
    if names := list(failed.values_list("recipient__username", flat=True).distinct()):
        raise jobs.Postponed(
            f"The mail server has not taken mail for {', '.join(names)}. It will be tried again."
            " If this lasts, check their addresses and DNWM_EMAIL_URL."
        )


@writing()
def switch(*, on: bool, actor: Actor) -> None:
    user = actor.require(Role.REPORTER)
    if user.wants_mail != on:
        User.objects.filter(pk=user.pk).update(wants_mail=on)
        comment = "On" if on else "Off"
        changelog.record(Action.MAIL_SWITCHED, actor, subject=user.username, comment=comment)


def _audience(entry: ChangeLogEntry) -> QuerySet[User]:
    editors = people.editors()
    if entry.evaluation is None or entry.action == Action.REPORT_RECEIVED:
        return editors
    if entry.action == Action.SUBMITTED:
        contributors = evaluations.contributors(entry.evaluation)
        outsiders = editors.exclude(pk__in=[person.pk for person in contributors])
        return outsiders if outsiders.exists() else editors
    involved = User.objects.filter(pk__in=threads.involvement(entry.evaluation).values("user"))
    return involved | editors if entry.action == Action.RELEASE_STOPPED else involved


def _is_refused_for_good(error: Exception) -> bool:
    replies = error.recipients.values() if isinstance(error, SMTPRecipientsRefused) else ()
    return any(code >= 500 for code, _ in replies)


def _finish(rows: QuerySet[Notification], recipient: User, *, refused_email: str) -> None:
    """The site's status names those whose address stands refused."""
    if recipient.refused_email != refused_email:
        with writing():
            User.objects.filter(pk=recipient.pk).update(refused_email=refused_email)
    rows.delete()


def _needs_job() -> bool:
    unfinished = Job.objects.filter(
        kind=Job.Kind.MAIL, state__in=[Job.State.OWED, Job.State.FAILED]
    )
    return Notification.objects.exists() and not unfinished.exists()


def _is_due(oldest: Notification) -> bool:
    """The wait doubles, because a server that times out may have delivered the message anyway."""
    if oldest.failed_at is None:
        return True
    wait: timedelta = min(FIRST_WAIT * 2 ** min(oldest.failures - 1, 20), LONGEST_WAIT)
    return abs(timezone.now() - oldest.failed_at) >= wait


def _message(recipient: User, entries: list[ChangeLogEntry]) -> EmailMessage:
    news = list(dict.fromkeys(map(_news, entries)))
    site = " ".join(str(publisher.details()["name"]).split())
    context = {
        "site": site,
        "site_url": settings.SITE_URL,
        "news": news[:MOST_LINKS],
        "more": len(news[MOST_LINKS:]),
    }
    headline = news[0][0] if len(news) == 1 else f"{len(news)} updates from the desk"
    # The same on a retry, so that a mailbox can drop a second copy.
    message_id = f"<{entries[-1].time:%Y%m%d%H%M%S%f}.{recipient.pk}@{settings.SITE_HOST}>"
    return EmailMessage(
        subject=f"{headline}: {site}",
        body=render_to_string("desk/news_email.txt", context),
        to=[recipient.email],
        headers={"Message-ID": message_id, "Auto-Submitted": "auto-generated"},
    )


def _news(entry: ChangeLogEntry) -> tuple[str, str]:
    headline, page = NEWS[entry.action]
    return headline, reverse(page, args=[entry.subject or entry.evaluation_id])
