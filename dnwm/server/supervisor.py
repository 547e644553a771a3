"""Child processes that are restarted when they die, and that do not outlive this one."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from dnwm.server.processes import STOP_SECONDS

logger = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Child:
    def __init__(self, name: str, *arguments: str) -> None:
        self.name = name
        self.command = [sys.executable, "-P", "-m", "dnwm.server.processes", name, *arguments]
        self.process = self._start()

    def has_exited(self) -> bool:
        return self.process.poll() is not None

    def revive(self) -> None:
        if self.has_exited():
            logger.warning(
                "The %s process exited with status %s. Starting it again.",
                self.name,
                self.process.returncode,
            )
            self.kill()
            self.process = self._start()

    def kill(self) -> None:
        """End its descendants too. macOS answers PermissionError for a group of zombies."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def _start(self) -> subprocess.Popen[bytes]:
        # It watches the pipe to learn of our death. Its own session keeps Ctrl-C for us alone.
        return subprocess.Popen(self.command, stdin=subprocess.PIPE, start_new_session=True)


@contextmanager
def running(commands: Sequence[Sequence[str]]) -> Iterator[list[Child]]:
    children: list[Child] = []
    try:
        children.extend(Child(*command) for command in commands)
        yield children
    finally:
        _stop(children)


def _stop(children: Sequence[Child]) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(deadline - time.monotonic())
        child.kill()
