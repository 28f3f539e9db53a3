"""The standard streams, which may be closed, full, or short of some characters."""

import errno
import io
import os
import sys

from bigtwo import BigTwoError


def prepare() -> None:
    """Make all three safe to use. Python leaves None in place of one that was closed."""
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        raise BigTwoError("standard output is closed")
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            stream.reconfigure(errors="replace")


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone, which Windows reports as EINVAL."""
    is_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_on_windows and error.filename is None)


def drop_unwritable_output() -> bool:
    """Whether standard output has failed. If so, Python's last flush is spared the same error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return True
    return False
