"""Remembering which forms have acted. The primary key settles a race, so no lock is needed."""

import time
from datetime import timedelta

from django.utils import timezone

from records.models import ChangeLogEntry, FormSubmission, Interface, User

KEPT_FOR = timedelta(days=14)
# Shorter than a password confirmation lasts, so that the next confirmation is never a repeat.
SAME_ANSWERS_WITHIN = timedelta(minutes=10)
WAIT_SECONDS = 30.0


def claim(digest: str) -> FormSubmission | None:
    """None if this request may act. Otherwise the earlier submission, once it has finished.

    One that has no result even then failed or was cut off, and may or may not have acted.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        earlier, is_first = FormSubmission.objects.get_or_create(digest=digest)
        if is_first:
            return None
        age = (timezone.now() - earlier.received_at).total_seconds()
        if earlier.finished_at or age > WAIT_SECONDS or time.monotonic() > deadline:
            return earlier
        time.sleep(0.05)


def with_same_answers(answers_digest: str, user: User | None) -> FormSubmission | None:
    """A recent submission of these answers, if nobody has touched what it changed since.

    After Back, a browser loads a new page and puts the old answers into it. But a draft that was
    returned meanwhile is rightly submitted again with the very same answers.
    """
    recent = FormSubmission.objects.filter(
        answers_digest=answers_digest, finished_at__gt=timezone.now() - SAME_ANSWERS_WITHIN
    )
    earlier = recent.order_by("finished_at").last()
    if earlier is None:
        return None
    log = ChangeLogEntry.objects.exclude(interface=Interface.WORKER).order_by("pk")
    entry = log.filter(user=user, time__range=(earlier.received_at, earlier.finished_at)).last()
    if entry is None:
        return None
    since = log.filter(pk__gt=entry.pk, evaluation=entry.evaluation_id)
    if entry.evaluation_id is None:
        since = since.filter(subject=entry.subject)
    return None if since.exists() else earlier


def finish(digest: str, *, result_path: str = "", answers_digest: str = "") -> None:
    FormSubmission.objects.filter(digest=digest).update(
        finished_at=timezone.now(), result_path=result_path, answers_digest=answers_digest
    )


def release(digest: str) -> None:
    """The form did not act, so it may be sent again."""
    FormSubmission.objects.filter(digest=digest).delete()


def forget_expired() -> None:
    expired = FormSubmission.objects.filter(received_at__lt=timezone.now() - KEPT_FOR)
    # Looking first spares SQLite's write lock, which the sweep would otherwise take every time.
    if expired.exists():
        expired.delete()
