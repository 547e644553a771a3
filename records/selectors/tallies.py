"""Uploaded result files on their way to becoming counts. Only their owner sees them.

Whatever is read from the files is kept in a folder with them, and goes when they do. A database
would keep it in its free pages, logs and backups.
"""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel

from records.domain.problems import Problem
from records.domain.refusals import NotFound
from records.models import Interface, Job, Tally, User
from records.tally.feedback import Doubt, Preview

# Short of the hour that is promised, to leave time for a sweep that waits behind other work.
LIFETIME = timedelta(minutes=55)
# How long after a job was queued a page waits for it, rather than show its progress.
SHORT_WAIT = timedelta(seconds=3)
FOLDER_PREFIX = "tally-"
GONE = (
    "There is no such tally. Uploads are deleted within an hour, and only the person who made "
    "one can see it."
)
STOPPED = Problem(
    "",
    "stopped",
    "The worker could not finish reading the files. Try again with fewer or smaller files, or "
    "count them on your own machine with dnwm tally. If it keeps happening, tell an admin.",
)


class Task(StrEnum):
    FIND_TABLES = "find_tables"
    FIND_VALUES = "find_values"
    COUNT = "count"


class Table(BaseModel):
    """A file, or one sheet or JSON key of it."""

    file: str
    rows: str | None
    columns: list[str]
    # Those of the columns that come from a list inside each row.
    lists: list[str] = []
    # Those that seem to tell several experiments apart.
    settings: list[str] = []


class Layout(BaseModel):
    """The columns chosen for tables that are alike. `tables` are places in `Work.tables`."""

    tables: list[int]
    scores: list[str]
    truth: str | None = None
    # The table that has the truth column, if that is in another file.
    truth_table: int | None = None
    condition: str | None = None
    id: list[str] | Literal["row"] | None = None
    control_kind: str | None = None
    filters: list[str] = []

    @property
    def label_columns(self) -> list[str]:
        """The only columns whose values may be shown."""
        return list(dict.fromkeys(filter(None, (self.truth, self.condition, *self.filters))))

    @property
    def own_label_columns(self) -> list[str]:
        return self.label_columns[self.truth_table is not None :]


class Work(BaseModel):
    """All that is known so far, in the order that it is learnt."""

    names: list[str]
    encoding: str | None = None
    tables: list[Table] = []
    layouts: list[Layout] = []
    # By table, column and value, the number of rows.
    values: dict[int, dict[str, dict[str, int]]] = {}
    # By table, which of those values share a row, where there are filters.
    combinations: dict[int, list[dict[str, str]]] = {}
    # The words that stand in the columns of scores.
    verdict_words: list[str] = []
    # The names that the mapping's series give, once those are settled.
    conditions: list[str] = []
    mapping: dict[str, Any] = {}
    result: dict[str, Any] | None = None
    preview: Preview = Preview()
    doubts: list[Doubt] = []
    # The drafts that counts went into while the files were kept, by job and chosen draft.
    saved: dict[str, str] = {}
    # What was said on the last step then, to be offered again. The wording is by reason.
    wording: dict[str, str] = {}
    same_examples: bool = False
    counted_by: str | None = None
    errors: list[Problem] = []
    task: Task | None = None
    attempts: int = 0

    @property
    def reasons(self) -> dict[str, int]:
        """Each reason for getting no result, with the number of examples."""
        totals: dict[str, int] = {}
        for condition in self.result["conditions"] if self.result else ():
            for item in condition["unresolved"]:
                totals[item["reason"]] = totals.get(item["reason"], 0) + item["count"]
        return totals


@dataclass(frozen=True, slots=True)
class Upload:
    """A tally with its work."""

    tally: Tally
    work: Work

    @property
    def id(self) -> str:
        return self.tally.pk

    @property
    def expires_at(self) -> datetime:
        return self.tally.created_at + LIFETIME

    @property
    def is_busy(self) -> bool:
        return self.tally.job.state == Job.State.OWED

    @property
    def result(self) -> dict[str, Any] | None:
        return None if self.is_busy else self.work.result

    @property
    def errors(self) -> list[Problem]:
        if self.is_busy:
            return []
        return [STOPPED] if self.work.task else self.work.errors

    @property
    def state(self) -> str:
        return "failed" if self.errors else "done" if self.result else "working"


def current() -> QuerySet[Tally]:
    return Tally.objects.filter(created_at__gt=timezone.now() - LIFETIME)


def owned(tally_id: str, owner: User, interface: Interface) -> QuerySet[Tally]:
    rows = current().filter(owner=owner, interface=interface)
    return rows.filter(pk=tally_id) if tally_id.isalnum() else rows.none()


def get(tally_id: str, owner: User, interface: Interface) -> Upload:
    upload = first(owned(tally_id, owner, interface).select_related("job"))
    if upload is None:
        raise NotFound(GONE)
    return upload


def wait_briefly(upload: Upload) -> Upload:
    """The same tally once its job is done, if that is soon, as it is for any small file."""
    job = Job.objects.filter(pk=upload.tally.job_id, state=Job.State.OWED)
    left = min(SHORT_WAIT, upload.tally.job.created_at + SHORT_WAIT - timezone.now())
    deadline = time.monotonic() + left.total_seconds()
    while time.monotonic() < deadline:
        if not job.exists():
            return get(upload.id, upload.tally.owner, Interface(upload.tally.interface))
        time.sleep(0.02)
    return upload


def first(rows: QuerySet[Tally]) -> Upload | None:
    tally = rows.filter(draft=None).first()
    return _with_work(tally) if tally else None


def accepted_into(tally_id: str, owner: User) -> str | None:
    return owned(tally_id, owner, Interface.WEB).values_list("draft", flat=True).first()


def unfinished(owner: User) -> list[Upload]:
    rows = current().filter(owner=owner, interface=Interface.WEB, draft=None)
    uploads = map(_with_work, rows.select_related("job").order_by("-created_at"))
    return [each for each in uploads if each and (each.is_busy or each.work.tables)]


def folder(tally_id: str) -> Path:
    return Path(settings.UPLOAD_DIR, FOLDER_PREFIX + tally_id)


def work_file(tally_id: str) -> Path:
    return folder(tally_id) / "work.json"


def _with_work(tally: Tally) -> Upload | None:
    try:
        return Upload(tally, Work.model_validate_json(work_file(tally.pk).read_bytes()))
    except FileNotFoundError:
        return None
