"""What a process makes sure of before it takes any work."""

from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor

from dnwm.backends.sqlite3.base import DatabaseWrapper as SQLite
from records.models import Installation, triggers
from records.selectors.status import UNPROTECTED


def require_installation() -> None:
    executor = MigrationExecutor(connection)
    behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if behind or not Installation.objects.exists():
        raise CommandError("The database is not ready. Run `dnwm migrate` as its owner first.")


def prepare_to_run_alone() -> None:
    require_installation()
    if triggers.missing():
        raise CommandError(UNPROTECTED)
    if isinstance(database := connections[DEFAULT_DB_ALIAS], SQLite):
        database.pin_files(with_log=False)
    # The web server forks, and a connection must not be shared with a child.
    connection.close()


def prepare_to_supervise() -> None:
    """SQLite's connection stays open, so that its log lasts as long as `serve` does."""
    if isinstance(database := connections[DEFAULT_DB_ALIAS], SQLite):
        database.pin_files(with_log=True)
    else:
        connection.close()
