"""What a process that runs alone makes sure of, since no `serve` did it first."""

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from records.models import Installation


def require_installation() -> None:
    executor = MigrationExecutor(connection)
    behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if behind or not Installation.objects.exists():
        raise CommandError("The database is not ready. Run `dnwm migrate` as its owner first.")
    connection.close()
