"""PostgreSQL samples each column for its planner, and redaction cannot reach those samples."""

from django.apps import apps
from django.db import connection, models

from records.models.fields import JSONText

_STORAGE = {"p": "PLAIN", "e": "EXTERNAL", "m": "MAIN", "x": "EXTENDED"}


def switch_off() -> None:
    """Keep no samples of typed text. The triggers must be off, since they name these columns."""
    if connection.vendor != "postgresql":
        return
    connection.check_constraints()  # A table with checks pending cannot be altered.
    with connection.cursor() as cursor:
        for table, column, kind, storage in _sampled():
            # Setting a column's type to what it is already drops the samples taken so far.
            # It also resets how the column is stored, so that is set again.
            alter = f"ALTER COLUMN {connection.ops.quote_name(column)}"
            cursor.execute(
                f"ALTER TABLE {table} {alter} SET STATISTICS 0, {alter} TYPE {kind},"
                f" {alter} SET STORAGE {_STORAGE[storage]}"
            )


def _sampled() -> list[tuple[str, str, str, str]]:
    typed = {
        (model._meta.db_table, field.column)
        for model in apps.get_app_config("records").get_models()
        for field in model._meta.fields
        if isinstance(field, models.TextField | models.BinaryField | JSONText)
    }
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname, attname, format_type(atttypid, atttypmod), attstorage"
            " FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid"
            " WHERE pg_table_is_visible(attrelid) AND attstattarget IS DISTINCT FROM 0"
        )
        return [row for row in cursor.fetchall() if row[:2] in typed]
