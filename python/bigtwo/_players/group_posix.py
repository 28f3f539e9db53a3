"""A program and all its descendant processes, on Linux and macOS."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import IO

assert sys.platform != "win32"

# Reads a pipe that closes when this process ends, even by SIGKILL, then kills process group $1.
_WATCHDOG = ("/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$1"', "bigtwo-watchdog")


class ProcessGroup:
    def __init__(self, command: Sequence[str], folder: str) -> None:
        self.leader = Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, start_new_session=True
        )
        self._watchdog: Popen[bytes] | None = None

    def watch(self) -> None:
        """From now on the group dies when this process does."""
        self._watchdog = Popen(
            [*_WATCHDOG, str(self.leader.pid)],
            bufsize=0,
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,  # Out of reach of the terminal's signals.
        )

    @property
    def lifeline(self) -> IO[bytes] | None:
        """The pipe whose closing kills the group."""
        return None if self._watchdog is None else self._watchdog.stdin

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.leader.pid, signal.SIGKILL)
        if self._watchdog is not None:
            with self._watchdog:
                self._watchdog.kill()
