"""Atomic writes, and file locks between processes."""

import errno
import hashlib
import os
import platform
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from glob import escape, glob
from typing import BinaryIO

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import quoted

_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3)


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
    exists, target = os.path.exists(path), _target(path)
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = f"{_draft_prefix(target)}{secrets.token_hex(8)}.tmp"
    with naming(path, draft), _locked(draft), ExitStack() as stack:
        stack.callback(_remove, draft)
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
def reserved(path: str | os.PathLike[str], wait: float = 0) -> Iterator[None]:
    """Lock `path` for this block. If it is locked already, wait `wait` seconds and then raise.

    It also removes the temporary files that killed processes have left in the same folder.
    """
    path = checked_path(path)
    if is_stream(path):
        yield
        return
    target = _target(path)
    stem = _beside(target, _digest(os.path.normcase(os.path.basename(target))))
    with ExitStack() as stack:
        with naming(path, stem):
            if not stack.enter_context(_locked(stem, wait)):
                raise BigTwoError(f"{path} is being written by another process: use another file")
        for draft in glob(f"{escape(_draft_prefix(target))}*.tmp"):
            with suppress(OSError), _locked(draft) as is_abandoned:
                if is_abandoned:
                    os.remove(draft)
        yield


@contextmanager
def naming(path: str, stand_in: str | None = None) -> Iterator[None]:
    """Put `path` in the error of a failed write, or of a path that starts with `stand_in`."""
    try:
        yield
    except OSError as error:
        is_stand_in = stand_in is not None and str(error.filename).startswith(stand_in)
        if is_stand_in if error.filename else error.errno in _WRITE_ERRORS:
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
    """Refuse to replace a file that is not empty. Call it after the path is `reserved`."""
    if os.path.isfile(path) and os.path.getsize(path):
        raise BigTwoError(f"{path} exists: {other_way}, or write to a new file")


def is_stream(path: str) -> bool:
    """Whether it is a pipe or a device."""
    return os.path.exists(path) and not os.path.isfile(path)


def _target(path: str) -> str:
    """The real path. Its folder must exist, since filelock would make a missing one."""
    target = os.path.realpath(path)
    with naming(path, folder := os.path.dirname(target)):
        if not stat.S_ISDIR(os.stat(folder).st_mode):
            raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), path)
    return target


def _beside(target: str, ending: str) -> str:
    return os.path.join(os.path.dirname(target), f".bigtwo-{ending}")


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def _draft_prefix(target: str) -> str:
    # Some network file systems keep locks per machine, so a machine removes only its own drafts.
    return _beside(target, f"{_digest(platform.node())}-")


@contextmanager
def _locked(stem: str, wait: float = 0) -> Iterator[bool]:
    """Whether the lock of this name was free. If so, it is held until the block or process ends."""
    import filelock  # Slow to load.

    lock: filelock.BaseFileLock = filelock.FileLock(f"{stem}.lock", timeout=wait)
    with ExitStack() as stack:
        with suppress(filelock.Timeout):
            try:
                stack.enter_context(lock)
            except OSError as error:
                if error.errno != errno.ENOLCK:
                    raise
                # NFS without a lock service. A soft lock is a file that names its holder.
                _remove(lock.lock_file)
                stack.enter_context(lock := filelock.SoftFileLock(f"{stem}.pid", timeout=wait))
            else:
                # On Unix filelock leaves its file behind. Removing it is safe, since filelock
                # refuses a lock on a removed file.
                stack.callback(_remove, lock.lock_file)
        yield lock.is_locked


def _remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)
