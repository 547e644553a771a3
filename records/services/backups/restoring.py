"""Loading an archive. It is one transaction, so a failure leaves the installation as it was."""

import json
import secrets
import zipfile
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from records.models import Evaluation, User, triggers
from records.selectors import signing_key
from records.services import bulk, installation, schema
from records.services.backups import archive
from records.services.backups.archive import ArchiveError, Migration

ROW_ERRORS = (DataError, IntegrityError, TypeError, ValidationError)


def restore(path: Path) -> None:
    """Load an archive into the tables that it was made from, then migrate them forward."""
    manifest = archive.read_manifest(path)
    with schema.changing():
        _require_empty()
        if settings.SIGNING_KEY and manifest.signing_key not in ("", settings.SIGNING_KEY):
            raise ArchiveError(
                "DNWM_SIGNING_KEY is not the key that signed this ledger. Set it to `signing_key`"
                " from manifest.json in the archive, or unset it."
            )
        loader = MigrationLoader(connection)
        triggers.drop()
        _executor().migrate([(app, None) for app in loader.migrated_apps])
        _executor().migrate(_newest(loader, manifest.migrations))
        _load_tables(path, archive.models(loader, manifest.migrations))
        call_command("migrate", verbosity=0, skip_checks=True)
        if manifest.signing_key and not settings.SIGNING_KEY:
            _adopt_key(manifest.signing_key)


def _require_empty() -> None:
    tables = connection.introspection.table_names()
    if any(m._meta.db_table in tables and m.objects.exists() for m in (User, Evaluation)):
        raise ArchiveError(
            "This installation already has people or evaluations. Restore into a new one: set"
            " DNWM_DATA_DIR to an empty folder, and any DATABASE_URL to an empty database."
        )


def _executor() -> MigrationExecutor:
    """A new one for each step, because it reads only once which migrations are applied."""
    return MigrationExecutor(connection, schema.run_deferred_checks)


def _newest(loader: MigrationLoader, applied: list[Migration]) -> list[Migration]:
    """Each app's last migration. Asking Django for an earlier one too would mean going back."""
    return [
        key
        for key in applied
        if not any(
            c.key[0] == key[0] and c.key in applied for c in loader.graph.node_map[key].children
        )
    ]


def _load_tables(path: Path, models: list[type[Model]]) -> None:
    try:
        with zipfile.ZipFile(path) as tables:
            for model in models:
                _load(tables, model)
        connection.check_constraints()
    except (*archive.ZIP_ERRORS, *ROW_ERRORS):
        raise ArchiveError(f"{path} is damaged. Nothing was restored.") from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _load(tables: zipfile.ZipFile, model: type[Model]) -> None:
    database = transaction.get_connection()
    by_name = {field.attname: field for field in model._meta.fields}
    with tables.open(archive.member_name(model)) as lines:
        fields = [by_name[name] for name in json.loads(lines.readline())]
        rows = (
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            for line in lines
        )
        bulk.insert(model, [str(field.column) for field in fields], rows)


def _adopt_key(key: str) -> None:
    """A different key is set aside, since it may be the only copy of another register's."""
    if signing_key.configured() not in ("", key):
        file = settings.SIGNING_KEY_FILE
        file.rename(file.with_suffix(f".replaced-{secrets.token_hex(4)}"))
    installation.save_signing_key(key)
