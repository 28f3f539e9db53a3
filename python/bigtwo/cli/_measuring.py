"""What the commands that run users' players share."""

import ctypes
import math
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout


def players_running(*, keeps_stdout_clean: bool) -> AbstractContextManager[None]:
    """A block in which users' players load and play."""
    return stdout_to_stderr() if keeps_stdout_clean else nullcontext()


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Redirect standard output to standard error, for Python, C code and child processes."""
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
