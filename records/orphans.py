"""Keeping a child process from outliving its parent."""

import multiprocessing
import os
import threading
from multiprocessing.connection import wait


def exit_with_parent() -> None:
    """For a child that `multiprocessing` started."""
    if parent := multiprocessing.parent_process():
        exit_when_closed(parent.sentinel)


def exit_when_closed(pipe: int) -> None:
    """The system closes the parent's end of a pipe however the parent dies, `kill -9` included."""

    def watch() -> None:
        wait([pipe])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
