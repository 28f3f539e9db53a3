"""What the commands that run users' players share."""

import ctypes
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout

import typer


class _Terminated(BaseException):
    """SIGTERM has come."""


def _terminate(number: int, frame: object) -> None:
    raise _Terminated


@contextmanager
def players_running(*, keeps_stdout_clean: bool) -> Iterator[None]:
    """A block in which users' players load and play."""
    try:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                # Unwinding ends the players' processes, which a plain SIGTERM would leave running.
                before = signal.signal(signal.SIGTERM, _terminate)
                stack.callback(signal.signal, signal.SIGTERM, before)
            if keeps_stdout_clean:
                stack.enter_context(stdout_to_stderr())
            yield
    except _Terminated:
        raise typer.Exit(128 + signal.SIGTERM) from None


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """All that is written to standard output, by Python, by C or by a child, goes to the other."""
    sys.stdout.flush()
    stdout = os.dup(1)
    try:
        os.dup2(2, 1)
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(stdout, 1)
        os.close(stdout)


def json_interval(interval: tuple[float, float]) -> list[float | None]:
    """JSON has no infinity, so an open end is null."""
    return [end if math.isfinite(end) else None for end in interval]
