"""Django's SQLite backend, made to stop when its files are deleted, moved or replaced.

SQLite itself carries on writing to the open file, which no later start will find.
"""

import json
import os
from collections.abc import Iterable
from typing import Any

from django.db.backends.sqlite3 import base

from records.outages import Unavailable

# In the environment, so that a child process that starts later expects the same files.
PINNED = "_DNWM_DATABASE_FILES"

Files = dict[str, list[int] | None]


class DatabaseWrapper(base.DatabaseWrapper):
    files: Files

    def pin_files(self, *, with_log: bool) -> None:
        """Have every later connection, here or in a child process, insist on today's files.

        The log is deleted when the last connection closes, so pin it only if this one stays open.
        """
        self.ensure_connection()
        files = self.files if with_log else _identify([self.settings_dict["NAME"]])
        os.environ[PINNED] = json.dumps(files)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # Before connecting, which would create an empty database in place of a missing one.
        _require_same(json.loads(os.environ.get(PINNED, "{}")))
        connection = super().get_new_connection(conn_params)
        # A read opens the log, which a new database does not have yet.
        connection.execute("PRAGMA schema_version")
        name = self.settings_dict["NAME"]
        self.files = _identify([name, f"{os.path.realpath(name)}-wal"])
        return connection

    def create_cursor(self, name: Any = None) -> Any:
        _require_same(self.files)
        return super().create_cursor(name)

    def commit(self) -> None:
        super().commit()
        _require_same(self.files)


def _identify(paths: Iterable[str]) -> Files:
    files: Files = {}
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116  # A Path costs more than the call.
            files[path] = [status.st_dev, status.st_ino]
        except OSError:
            files[path] = None
    return files


def _require_same(files: Files) -> None:
    if _identify(files) != files:
        raise Unavailable(
            "The database's files were deleted, moved or replaced while the site was running."
            " An admin must stop dnwm, put the data folder in place and start it again."
        )
