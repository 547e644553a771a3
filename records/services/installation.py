import os
import secrets
from base64 import b64encode
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from records.models import Installation
from records.services import ledger, sources
from records.services.lock import writing


@writing()
def install() -> None:
    """Make a signing key, begin the ledger and register the first sources, once.

    This is not a migration, so that `restore` can find a migrated database still empty.
    """
    if Installation.objects.exists():
        return
    if not settings.SIGNING_KEY and not settings.SIGNING_KEY_FILE.exists():
        save_signing_key(b64encode(secrets.token_bytes(32)).decode())
    # The random part tells apart registers that began at the same address, such as localhost.
    ledger.begin(f"{urlsplit(settings.SITE_URL).hostname}/dnwm/{secrets.token_hex(6)}")
    sources.seed()


def save_signing_key(key: str) -> None:
    """Moved into place whole, and on the disk before anything is signed with it."""
    draft = settings.SIGNING_KEY_FILE.with_suffix(".new")
    with draft.open("w") as file:
        file.write(f"{key}\n")
        file.flush()
        os.fsync(file)
    draft.replace(settings.SIGNING_KEY_FILE)


def require() -> None:
    """Stop a command that was pointed at the wrong folder or database."""
    migrated = Installation._meta.db_table in connection.introspection.table_names()
    if not (migrated and Installation.objects.exists()):
        raise ImproperlyConfigured(
            f"No register has been started with the data folder {settings.DATA_DIR}."
            " Check DNWM_DATA_DIR and DATABASE_URL."
        )
