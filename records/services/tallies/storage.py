"""A tally's folder. Files are numbered, so that no name from outside becomes a path."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from records.domain.refusals import NotFound
from records.models import Job, Tally
from records.selectors import tallies
from records.selectors.tallies import LIFETIME, Upload, Work
from records.services.tallies import expiry


def store(tally_id: str, files: Sequence[File[Any]]) -> None:
    storage = FileSystemStorage(tallies.folder(tally_id), directory_permissions_mode=0o700)
    for number, file in enumerate(files):
        storage.save(str(number), file)


def paths(upload: Upload) -> dict[str, Path]:
    folder = tallies.folder(upload.id)
    return {name: folder / str(number) for number, name in enumerate(upload.work.names)}


def save(tally_id: str, work: Work) -> None:
    """Moved into place whole, because pages read it without a lock."""
    path = tallies.work_file(tally_id)
    written = path.with_suffix(".new")
    written.write_text(work.model_dump_json(), encoding="utf-8")
    written.replace(path)


@contextmanager
def locked(rows: QuerySet[Tally]) -> Iterator[Upload]:
    """The tally's row is also the lock on its folder, for every host that shares it."""
    with transaction.atomic():
        upload = tallies.first(rows.select_for_update())
        if upload is None:
            raise NotFound(tallies.GONE)
        yield upload


def delete_files(upload: Upload) -> None:
    for path in paths(upload).values():
        path.unlink(missing_ok=True)


def delete(tally_id: str) -> None:
    # The sweep comes back for anything that could not be deleted now.
    shutil.rmtree(tallies.folder(tally_id), ignore_errors=True)


def forget_expired() -> None:
    """The files go first and by their own age, so that they go even while the database is down."""
    expiry.delete_old_files()
    cutoff = timezone.now() - LIFETIME
    for tally_id in list(Tally.objects.filter(created_at__lte=cutoff).values_list("pk", flat=True)):
        delete(tally_id)
        Tally.objects.filter(pk=tally_id).delete()
    Job.objects.filter(kind=Job.Kind.TALLY, tally=None, created_at__lte=cutoff).delete()
