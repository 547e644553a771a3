"""Writing an archive, in such a way that one that is stopped leaves nothing behind."""

import json
import os
import shutil
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import IO

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from records.domain.exports.export import timestamp
from records.models import Heartbeat
from records.selectors import signing_key
from records.selectors.snapshot import snapshot
from records.services import heartbeats
from records.services.backups import archive
from records.services.backups.archive import ArchiveError, Manifest, Migration

BATCH = 1000


def back_up(path: Path) -> Manifest:
    # If the installation has lost its key, the archive being replaced may hold the only copy.
    keys = filter(signing_key.is_ours, [signing_key.configured(), _earlier_key(path)])
    # This file has no name, so the system deletes it however the process ends.
    with tempfile.TemporaryFile(dir=path.parent) as tables:
        manifest = Manifest(
            format="dnwm-backup-1",
            made_at=timestamp(timezone.now()),
            migrations=_write_tables(tables),
            signing_key=next(keys, ""),
        )
        _put_in_place(tables, manifest, path)
    heartbeats.record(Heartbeat.Name.BACKUP)
    return manifest


def _earlier_key(path: Path) -> str:
    """The key in the archive that is about to be replaced. No other kind of file may be."""
    if not (path.exists() and path.stat().st_size):
        return ""
    try:
        return archive.read_manifest(path).signing_key
    except ArchiveError:
        detail = f"{path} exists and is not an earlier backup. Choose another name."
        raise ArchiveError(detail) from None


def _write_tables(file: IO[bytes]) -> list[Migration]:
    """Returns the migrations that made the tables."""
    with snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        loader = MigrationLoader(connection)
        applied = sorted(set(loader.applied_migrations) & set(loader.graph.nodes))
        for model in archive.models(loader, applied):
            with out.open(archive.member_name(model), "w", force_zip64=True) as table:
                table.writelines(_dump(model))
    return applied


def _put_in_place(tables: IO[bytes], manifest: Manifest, path: Path) -> None:
    """Moved there whole, so that a failure spoils no earlier backup. The key goes in last."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".dnwm-backup-") as folder:
        draft = Path(folder) / path.name
        with draft.open("w+b") as file:
            tables.seek(0)
            shutil.copyfileobj(tables, file)
            _sync(file)
            with zipfile.ZipFile(file, "a") as out:
                out.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
            _sync(file)
        draft.replace(path)


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file)


def _dump(model: type[Model]) -> Iterator[bytes]:
    """The names of the columns, then each row."""
    names = [field.attname for field in model._meta.fields]
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    yield f"{encode(names)}\n".encode()
    rows = model._base_manager.order_by("pk").values_list(*names)
    key = names.index(model._meta.pk.attname)
    batch = list(rows[:BATCH])
    while batch:
        yield "".join(f"{encode(row)}\n" for row in batch).encode()
        batch = list(rows.filter(pk__gt=batch[-1][key])[:BATCH])


def _as_text(value: date | bytes) -> str:
    # Django's own encoder would cut microseconds to milliseconds.
    return value.isoformat() if isinstance(value, date) else b64encode(value).decode()
