import secrets
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from records.models import Installation
from records.services import ledger, sources
from records.services.lock import writing


@writing()
def install() -> None:
    """Begin the ledger and register the first sources, once.

    This is not a migration, so that `restore` can find a migrated database still empty.
    """
    if Installation.objects.exists():
        ledger.require_signing_key()
        return
    # The random part tells apart registers that began at the same address, such as localhost.
    ledger.begin(f"{urlsplit(settings.SITE_URL).hostname}/dnwm/{secrets.token_hex(6)}")
    sources.seed()


def require() -> None:
    """Stop a command that was pointed at the wrong folder or database."""
    migrated = Installation._meta.db_table in connection.introspection.table_names()
    if not (migrated and Installation.objects.exists()):
        raise ImproperlyConfigured(
            f"No register has been started with the data folder {settings.DATA_DIR}."
            " Check DNWM_DATA_DIR and DATABASE_URL."
        )
