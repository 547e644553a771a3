"""Queries that are compiled once. The ORM takes far longer to build one than SQLite to run it."""

from collections.abc import Callable
from typing import Any

from django.db import connection
from django.db.models import Expression, QuerySet

Prepared = Callable[..., list[tuple[Any, ...]]]


class Argument(Expression):
    """A placeholder in a filter, for the argument at this position."""

    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    def as_sql(self, compiler: object, connection: object) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def prepare(rows: QuerySet[Any, Any]) -> Prepared:
    """The rows come as the database gives them, with none of the fields' conversions."""
    sql, parameters = rows.query.sql_with_params()

    def run(*values: str | int) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(
                sql, [values[p.position] if isinstance(p, Argument) else p for p in parameters]
            )
            return list(cursor.fetchall())

    return run
