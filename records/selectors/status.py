"""What a person must know about the installation. The desk, its own page and `check` show it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.template.defaultfilters import filesizeformat, pluralize
from django.utils import timezone
from django.utils.timesince import timesince

from records.models import ChangeLogEntry, Heartbeat, Job, triggers
from records.selectors import disk, people, signing_key

# The scheduler and a worker each give a sign of life every ten seconds.
SILENT_AFTER = timedelta(minutes=1)
STUCK_AFTER = timedelta(minutes=2)
LOW_DISK = 200 * 2**20
UNPROTECTED = (
    "History is not protected, because database triggers are missing or switched off. Nothing is"
    " served until an admin runs `dnwm migrate` as the owner of the tables."
)


@dataclass(frozen=True, slots=True)
class Finding:
    """Any member of staff may see `text`, so it quotes no record and no path."""

    subject: str
    is_ok: bool
    text: str


def report() -> list[Finding]:
    last = dict(Heartbeat.objects.values_list("name", "time"))
    return [
        _process(
            "Scheduler",
            last.get(Heartbeat.Name.SCHEDULER),
            "Until it runs, interrupted jobs do not resume and old uploads are not deleted.",
        ),
        _process(
            "Worker",
            last.get(Heartbeat.Name.WORKER),
            "Check that a worker, the broker and the scheduler are running.",
        ),
        _jobs(),
        *([_mail()] if settings.SENDS_EMAIL else []),
        _clean_up(),
        free_disk(),
        key(),
        _triggers(),
        _backup(last.get(Heartbeat.Name.BACKUP)),
    ]


def problems() -> list[Finding]:
    return [finding for finding in report() if not finding.is_ok]


def unfinished_jobs() -> QuerySet[Job]:
    """Tallies are left out: each is private to its owner, who sees how it is going."""
    rows = Job.objects.filter(state__in=[Job.State.OWED, Job.State.FAILED])
    return rows.exclude(kind=Job.Kind.TALLY).order_by("pk")


def free_disk() -> Finding:
    folders = {disk.database_folder(), settings.DATA_DIR, settings.UPLOAD_DIR}
    free = min((disk.free(folder) for folder in folders if folder.is_dir()), default=0)
    wanted = max(LOW_DISK, disk.needed_to_scrub())
    if free < wanted:
        advice = f"Make room for at least {filesizeformat(wanted)}."
        return Finding("Disk", False, f"Only {filesizeformat(free)} is free. {advice}")
    return Finding("Disk", True, f"{filesizeformat(free)} is free.")


def key() -> Finding:
    problem = signing_key.problem()
    return Finding("Signing key", not problem, problem or "It is the one that began the ledger.")


def _process(subject: str, last: datetime | None, advice: str) -> Finding:
    if last is None:
        return Finding(subject, False, f"It has given no sign of life. {advice}")
    seen = f"Its last sign of life was {_ago(last)}."
    # In either direction, because a clock that is set back puts an old sign in the future.
    if abs(timezone.now() - last) > SILENT_AFTER:
        return Finding(subject, False, f"{seen} {advice}")
    return Finding(subject, True, seen)


def _stuck_jobs() -> QuerySet[Job]:
    """Those whose last attempt failed, or that no worker has held for a while."""
    abandoned = Q(leased_until__lt=timezone.now() - STUCK_AFTER)
    return unfinished_jobs().filter(abandoned | ~Q(error=""))


def _jobs() -> Finding:
    if count := _stuck_jobs().exclude(kind=Job.Kind.SCRUB).count():
        return Finding("Jobs", False, f"{count:,} {pluralize(count, 'job is,jobs are')} stuck.")
    return Finding("Jobs", True, "None is stuck.")


def _mail() -> Finding:
    refused = people.reachable_by_mail().filter(refused_email=F("email")).order_by("username")
    if names := ", ".join(refused.values_list("username", flat=True)):
        advice = "If an address is wrong, its owner can change it. If not, check DNWM_EMAIL_URL."
        return Finding("Mail", False, f"Mail for {names} was refused, and is dropped. {advice}")
    return Finding("Mail", True, "No address stands refused.")


def _clean_up() -> Finding:
    subject = "Clean-up after redaction"
    if job := _stuck_jobs().filter(kind=Job.Kind.SCRUB).last():
        cause = job.error or "No worker has taken the job."
        return Finding(subject, False, f"Erased text may still be in the database's files. {cause}")
    is_running = unfinished_jobs().filter(kind=Job.Kind.SCRUB).exists()
    return Finding(subject, True, "One is under way." if is_running else "None is waiting.")


def _triggers() -> Finding:
    if triggers.missing():
        return Finding("Triggers", False, UNPROTECTED)
    return Finding("Triggers", True, "They keep history append-only.")


def _backup(last: datetime | None) -> Finding:
    text = f"The last was made {_ago(last)}." if last else "None has been made here."
    since = last or ChangeLogEntry.objects.order_by("pk").values_list("time", flat=True).first()
    days = 0 if settings.DEMO else settings.BACKUP_DAYS
    if days and since and (timezone.now() - since).days >= days:
        return Finding("Backup", False, f"{text} Run `dnwm backup`.")
    return Finding("Backup", True, text)


def _ago(time: datetime) -> str:
    seconds = int((timezone.now() - time).total_seconds())
    if seconds < -SILENT_AFTER.total_seconds():
        return "at a time that this host's clock has not reached"
    return "under a minute ago" if seconds < 60 else f"{timesince(time, depth=1)} ago"
