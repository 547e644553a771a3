from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from records.models import Stamp

_ADVISORY_KEY = int.from_bytes(b"dnwm")


@contextmanager
def writing() -> Iterator[None]:
    """A change to the register. The new stamp tells every process to drop the pages it has kept."""
    with locked():
        yield
        Stamp(pk=1).save()


@contextmanager
def locked() -> Iterator[None]:
    """A transaction that holds the register's one write lock from its start.

    With a single lock, taken first, writers cannot deadlock and ledger indexes follow commit
    order. Readers never wait for it. SQLite's IMMEDIATE transactions already behave this way.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_KEY])
        yield
