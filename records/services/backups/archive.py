"""The archive is a zip file: `manifest.json`, and one file of JSON Lines for each table."""

import zipfile
import zlib
from pathlib import Path
from typing import Literal

from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from pydantic import BaseModel

MANIFEST = "manifest.json"
# Django makes the first two again, and the others are not meant to last.
LEFT_OUT = (
    "auth_",
    "django_content_type",
    "django_session",
    "records_formsubmission",
    "records_heartbeat",
    "records_notification",
    "records_previewlink",
    "records_stamp",
    "records_tally",
)
# What zipfile raises for damage. RuntimeError is for a flag or a version that it does not support.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)

Migration = tuple[str, str]


class Manifest(BaseModel):
    format: Literal["dnwm-backup-1"]
    made_at: str
    migrations: list[Migration]
    signing_key: str


class ArchiveError(Exception):
    """The message says what to do."""


def read_manifest(path: Path) -> Manifest:
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
        except ZIP_ERRORS:
            raise ArchiveError(f"{path} is not a dnwm backup, or was cut short.") from None
        try:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        except ZIP_ERRORS:
            detail = f"{path} is damaged, or is not a backup that this version of dnwm can read."
            raise ArchiveError(detail) from None
    if not set(manifest.migrations) <= set(MigrationLoader(None).disk_migrations):
        raise ArchiveError(f"{path} was made by a newer dnwm. Upgrade this one first.")
    return manifest


def models(loader: MigrationLoader, applied: list[Migration]) -> list[type[Model]]:
    """The models as those migrations left them, whatever the code says today."""
    state = loader.graph.make_state(applied, real_apps=loader.unmigrated_apps)
    return [
        each for each in state.apps.get_models() if not each._meta.db_table.startswith(LEFT_OUT)
    ]


def member_name(model: type[Model]) -> str:
    return f"{model._meta.db_table}.jsonl"
