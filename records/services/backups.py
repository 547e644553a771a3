"""One archive of an installation, which any later version can restore on either database.

It is a zip file: `manifest.json`, and one file of JSON Lines for each table.
"""

import json
import os
import tempfile
import zipfile
import zlib
from base64 import b64encode
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Literal

from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone
from pydantic import BaseModel

from records.domain.export import timestamp
from records.models import Evaluation, User, triggers
from records.selectors import signing_key as keys
from records.selectors.snapshot import snapshot
from records.services import bulk

MANIFEST = "manifest.json"
BATCH = 1000
# Django makes the first two again, and the others are not meant to last.
LEFT_OUT = (
    "auth_",
    "django_content_type",
    "django_session",
    "records_formsubmission",
    "records_heartbeat",
    "records_tally",
)

Migration = tuple[str, str]


class Manifest(BaseModel):
    format: Literal["dnwm-backup-1"]
    made_at: str
    migrations: list[Migration]
    signing_key: str


class ArchiveError(Exception):
    """The message says what to do."""


def back_up(path: Path) -> None:
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise ArchiveError(f"{path} exists and is not an earlier backup. Choose another name.")
    # Written beside its place and moved there whole, so that a failure spoils no earlier backup.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        with snapshot(), zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
            loader = MigrationLoader(connection)
            applied = sorted(set(loader.applied_migrations) & set(loader.graph.nodes))
            manifest = Manifest(
                format="dnwm-backup-1",
                made_at=timestamp(timezone.now()),
                migrations=applied,
                signing_key="" if keys.problem() else keys.configured(),
            )
            out.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            for model in _models(loader, applied):
                with out.open(_member(model), "w", force_zip64=True) as table:
                    table.writelines(_dump(model))
        with draft.open("rb") as file:
            os.fsync(file)
        draft.replace(path)


def signing_key(path: Path) -> str:
    """The key in an archive that this version can restore."""
    with _open(path) as archive:
        return _manifest(archive).signing_key


def require_empty() -> None:
    tables = connection.introspection.table_names()
    if any(m._meta.db_table in tables and m.objects.exists() for m in (User, Evaluation)):
        raise ArchiveError(
            "This installation already has people or evaluations. Restore into a new one: set"
            " DNWM_DATA_DIR to an empty folder, and any DATABASE_URL to an empty database."
        )


def restore(path: Path) -> None:
    """Load an archive into the tables that it was made from, then migrate them forward."""
    require_empty()
    with _open(path) as archive:
        loader, applied = MigrationLoader(connection), _manifest(archive).migrations
        triggers.drop()
        MigrationExecutor(connection).migrate([(app, None) for app in loader.migrated_apps])
        MigrationExecutor(connection).migrate(_newest(loader, applied))
        models = _models(loader, applied)
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                for model in models:
                    _load(archive, model)
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, IntegrityError):
            raise ArchiveError(f"{path} is damaged. Nothing was restored.") from None
    call_command(migrate.Command(), verbosity=0, skip_checks=True)


def _open(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise ArchiveError(f"{path} is not a dnwm backup, or was cut short.") from None


def _is_backup(path: Path) -> bool:
    """A workbook or a Word document is a zip file too."""
    try:
        with _open(path) as archive:
            _manifest(archive)
    except ArchiveError:
        return False
    return True


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        detail = f"{archive.filename} is not a backup that this version of dnwm can read."
        raise ArchiveError(detail) from None
    if not set(manifest.migrations) <= set(MigrationLoader(None).disk_migrations):
        raise ArchiveError(f"{archive.filename} was made by a newer dnwm. Upgrade this one first.")
    return manifest


def _newest(loader: MigrationLoader, applied: list[Migration]) -> list[Migration]:
    """Each app's last migration. Asking Django for an earlier one too would mean going back."""
    return [
        key
        for key in applied
        if not any(
            c.key[0] == key[0] and c.key in applied for c in loader.graph.node_map[key].children
        )
    ]


def _models(loader: MigrationLoader, applied: list[Migration]) -> list[type[Model]]:
    """The models as those migrations left them, whatever the code says today."""
    models = loader.graph.make_state(applied, real_apps=loader.unmigrated_apps).apps.get_models()
    return [model for model in models if not model._meta.db_table.startswith(LEFT_OUT)]


def _member(model: type[Model]) -> str:
    return f"{model._meta.db_table}.jsonl"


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


def _load(archive: zipfile.ZipFile, model: type[Model]) -> None:
    database = transaction.get_connection()
    by_name = {field.attname: field for field in model._meta.fields}
    with archive.open(_member(model)) as lines:
        fields = [by_name[name] for name in json.loads(lines.readline())]
        rows = (
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            for line in lines
        )
        bulk.insert(model, [str(field.column) for field in fields], rows)
