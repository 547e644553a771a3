"""Inserting many rows. `bulk_create` spends longer building its statement than running it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from django.db import connection
from django.db.models import Model

BATCH = 1000


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The values must already be as the database takes them."""
    table = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})"
            remaining = iter(rows)
            while batch := list(islice(remaining, BATCH)):
                cursor.executemany(statement, batch)  # type: ignore[arg-type]
