"""Django's PostgreSQL backend, with less work for each read."""

import select
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper


class DatabaseWrapper(base.DatabaseWrapper):
    def is_usable(self) -> bool:
        """A server that ends a session says so or hangs up, so a silent socket needs no query."""
        if self.connection is None or self.connection.closed:
            return False
        watch = select.poll()
        watch.register(self.connection.fileno(), select.POLLIN)
        return (not self.errors_occurred and not watch.poll(0)) or super().is_usable()

    def prepared_cursor(self) -> CursorWrapper:
        """Django's own cursor has each query planned afresh, and its bytes sent as hexadecimal."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        with self.wrap_database_errors:
            cursor: Any = psycopg.Cursor(self.connection)
        cursor.format = psycopg.pq.Format.BINARY
        return (self.make_debug_cursor if self.queries_logged else self.make_cursor)(cursor)
