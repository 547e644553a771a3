"""Changing the tables, which needs the triggers off."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from records.services.lock import locked


@contextmanager
def changing() -> Iterator[None]:
    """One transaction, so that no other connection sees the triggers off and no failure leaves it.

    SQLite can switch off its foreign keys, as altering a table needs, only outside a transaction.
    Django still checks them at the end of each migration.
    """
    with connection.constraint_checks_disabled(), locked():
        yield


def run_deferred_checks(*progress: object) -> None:
    """Call between migrations: PostgreSQL will not alter a table whose rows have checks pending."""
    if connection.vendor == "postgresql":
        connection.check_constraints()
