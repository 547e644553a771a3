"""The file cache, made fit to hold rate limits."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.filebased import FileBasedCache

TIDY_EVERY = 60


class FileCache(FileBasedCache):
    """allauth builds its locks on `add`, which in Django's version two processes can both win."""

    def __init__(self, folder: str, params: dict[str, Any]) -> None:
        super().__init__(folder, params)
        self.folder = Path(folder)

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        with self._alone():
            if self.has_key(key, version):
                return False
            super().set(key, value, timeout, version)
            return True

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        with self._alone():
            super().set(key, value, timeout, version)

    def _cull(self) -> None:
        """Drop only what has expired. Django drops at random, so a flood would lift a limit."""
        marker = self.folder / "tidied"
        if marker.exists() and abs(time.time() - marker.stat().st_mtime) < TIDY_EVERY:
            return
        marker.touch()
        for path in self.folder.glob(f"*{self.cache_suffix}"):
            with suppress(FileNotFoundError), path.open("rb") as file:
                self._is_expired(file)  # type: ignore[attr-defined]  # Deletes it if so.

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with (self.folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
