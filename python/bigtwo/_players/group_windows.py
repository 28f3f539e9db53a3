"""A program and all its descendant processes, on Windows: a job object.

A launcher, such as a `.cmd` file, runs the real program as its child, so killing it is not enough.
"""

import ctypes
import errno
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from ctypes import wintypes
from itertools import product
from subprocess import PIPE, Popen

from bigtwo._base.text import quoted

assert sys.platform == "win32"

_CREATE_SUSPENDED, _CREATE_NEW_PROCESS_GROUP = 0x4, 0x200
_EXTENDED_LIMIT_INFORMATION, _LIMIT_KILL_ON_JOB_CLOSE = 9, 0x2000
_BATCH_ENDINGS = ".bat", ".cmd"
_ENDINGS = ".com", ".exe", *_BATCH_ENDINGS
_READ_BY_CMD = re.compile(r'["%&<>^|\r\n]')

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_resume = ctypes.WinDLL("ntdll").NtResumeProcess  # Popen closes the handle of the first thread.


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64-bit Windows."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("others", ctypes.c_int64 * 15),
    )


class ProcessGroup:
    lifeline = None

    def __init__(self, command: Sequence[str], folder: str) -> None:
        program, *arguments = command
        words = [_located(program, folder), *arguments]
        _check_batch_file(words)
        self._jobs: list[wintypes.HANDLE] = []
        # Suspended, so that it starts nothing outside the job; in a new group, to escape Ctrl-C.
        flags = _CREATE_SUSPENDED | _CREATE_NEW_PROCESS_GROUP
        self.leader = Popen(
            words, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, creationflags=flags
        )

    def watch(self) -> None:
        """Lets the program run. From now on the group dies when this process does."""
        job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        self._jobs.append(job)
        limits = _Limits(flags=_LIMIT_KILL_ON_JOB_CLOSE)
        where = ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, *where))
        process = wintypes.HANDLE(self.leader._handle)  # type: ignore[attr-defined]
        _checked(_kernel.AssignProcessToJobObject(job, process))
        _resume(process)

    def kill(self) -> None:
        self.leader.kill()
        # Two threads may kill at once. Only one may close the handle, since handles are reused.
        with suppress(IndexError):
            _kernel.CloseHandle(self._jobs.pop())


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _located(program: str, folder: str) -> str:
    """The file that a prompt in `folder` would run.

    Windows itself looks beside the base Python first, ignores `folder`, and tries only `.exe`.
    `shutil.which` prefers the current folder, and before Python 3.12 adds no ending to `./bot`.
    """
    places = [folder] if os.path.dirname(program) else [folder, *os.get_exec_path()]
    endings = [""] if program.lower().endswith(_ENDINGS) else _ENDINGS
    for place, ending in product(places, endings):
        if os.path.isfile(path := os.path.join(folder, place, program + ending)):
            return os.path.normpath(path)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), program)


def _check_batch_file(words: Sequence[str]) -> None:
    """Refuse special characters in a batch file's command: cmd.exe cannot quote them safely."""
    if words[0].lower().endswith(_BATCH_ENDINGS) and (found := _READ_BY_CMD.search("".join(words))):
        raise OSError(f"Windows would read the {quoted(found[0])} in a batch file's command")
