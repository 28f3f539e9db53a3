"""Writing a file whole or not at all, and keeping it from other processes meanwhile."""

import errno
import hashlib
import os
import secrets
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import quoted

_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3)

# Each temporary file, with its process: a forked worker must leave its parent's alone.
_temporary_files: dict[str, int] = {}


@contextmanager
def written_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block has ended without an error.

    An `OSError` names `path`. A link is followed, and a pipe or a device is written to directly.
    """
    path = checked_path(path)
    if is_stream(path):
        with naming(path), open(path, "wb") as file:
            yield file
        return
    exists, target = os.path.exists(path), os.path.realpath(path)
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = _beside(target, f"{secrets.token_hex(8)}.tmp")
    with naming(path, draft), _temporary(draft):
        with open(draft, "xb") as file:
            if exists:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        # Windows refuses while another program, such as a virus scanner, has either file open.
        for seconds in _RETRY_SECONDS:
            with suppress(PermissionError):
                os.replace(draft, target)
                return
            time.sleep(seconds)
        os.replace(draft, target)


@contextmanager
def reserved(path: str | os.PathLike[str]) -> Iterator[None]:
    """Keep `path` for this block: any other attempt to reserve it is refused meanwhile."""
    path = checked_path(path)
    target = os.path.realpath(path)
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.basename(target)))).hexdigest()
    lock = _beside(target, f"{name[:16]}.lock")
    with ExitStack() as stack:
        if not is_stream(path):
            with naming(path, lock):
                is_ours = _locked(lock, stack)
            if not is_ours:
                raise BigTwoError(f"{path} is being written by another process: use another file")
        yield


@contextmanager
def naming(path: str, stand_in: str | None = None) -> Iterator[None]:
    """Make a failed write, or any failure of a file that stands in for `path`, name `path`."""
    try:
        yield
    except OSError as error:
        if error.filename == stand_in if error.filename else error.errno in _WRITE_ERRORS:
            raise OSError(error.errno, error.strerror, path) from None
        raise


def checked_path(path: str | os.PathLike[str]) -> str:
    """The path as text, if it can name a file."""
    path = os.fsdecode(path)
    if not path or "\0" in path:
        raise BigTwoError(f"{quoted(path)} is not a file's name")
    if os.path.basename(path) in ("", os.curdir, os.pardir) or os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    return path


def check_is_new(path: str, other_way: str = "delete it") -> None:
    """A run never replaces a file that holds anything. Check this once the path is `reserved`."""
    if os.path.isfile(path) and os.path.getsize(path):
        raise BigTwoError(f"{path} exists: {other_way}, or write to a new file")


def is_stream(path: str) -> bool:
    """Whether it is a pipe or a device."""
    return os.path.exists(path) and not os.path.isfile(path)


def _beside(target: str, ending: str) -> str:
    return os.path.join(os.path.dirname(target), f".bigtwo-{ending}")


def _locked(lock: str, stack: ExitStack) -> bool:
    """Take the lock until the stack closes, if it is free. A process that dies lets go of it."""
    if sys.platform == "win32":
        try:
            stack.callback(os.close, os.open(lock, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))
        except FileExistsError:
            return False
    else:
        import fcntl

        stack.callback(os.close, descriptor := os.open(lock, os.O_CREAT | os.O_RDWR, 0o666))
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Its last holder may have removed the file since we opened it.
            if not os.path.samestat(os.fstat(descriptor), os.stat(lock)):
                return False
        except (BlockingIOError, FileNotFoundError):
            return False
        stack.enter_context(_temporary(lock))
    return True


@contextmanager
def _temporary(path: str) -> Iterator[None]:
    """Remove the file when the block ends, or when a signal would end the process first."""
    is_main = threading.current_thread() is threading.main_thread()
    caught = [each for each in _ENDING_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    try:
        _temporary_files[path] = os.getpid()
        for each in caught if is_main else ():
            signal.signal(each, _clean_up_and_end)
        yield
    finally:
        with suppress(OSError):
            os.remove(path)
        _temporary_files.pop(path, None)
        for each in caught if is_main else ():
            if signal.getsignal(each) is _clean_up_and_end:
                signal.signal(each, signal.SIG_DFL)


def _clean_up_and_end(number: int, frame: object) -> None:
    for path, process in list(_temporary_files.items()):
        if process == os.getpid():
            with suppress(OSError):
                os.remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
