"""A child process that answers in lines, with limits on its time, its output and its lifetime."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO
from weakref import WeakSet

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import printable, quoted
from bigtwo._base.threads import LONGEST_WAIT_SECONDS, start_thread

if sys.platform == "win32":
    from bigtwo._players.group_windows import ProcessGroup
else:
    from bigtwo._players.group_posix import ProcessGroup

MAX_ANSWER_BYTES = 4096
_STDERR_BYTES = 1000
_SECONDS_TO_DIE = 0.2


class FaultError(BigTwoError):
    """A program has exited, or broken the protocol."""


class OverrunError(FaultError):
    """A program has not answered in time."""


class Process:
    """A thread serves each pipe, since Windows cannot wait on one with a timeout."""

    def __init__(self, command: Sequence[str], folder: str) -> None:
        self._group = ProcessGroup(command, folder)
        self._child = child = self._group.leader
        self._to_write: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[str | FaultError | None] = SimpleQueue()
        self._questions = 0
        self._stderr = b""
        self.is_killed = False
        """Also true in a forked copy, which must neither use nor kill its parent's program."""
        _processes.add(self)
        self._listener = Thread(target=self._keep_stderr, args=[child.stderr], daemon=True)
        pipes = [
            (child.stdout, Thread(target=self._read, args=[child.stdout], daemon=True)),
            (child.stdin, Thread(target=self._write, args=[child.stdin], daemon=True)),
            (child.stderr, self._listener),
        ]
        try:
            self._group.watch()
            for _, thread in pipes:
                start_thread(thread)
        except BaseException:
            self.kill()
            for pipe, thread in pipes:
                if pipe and thread.ident is None:  # A thread that has started closes its own.
                    pipe.close()
            raise

    @property
    def is_new(self) -> bool:
        return not self._questions

    def tell(self, line: str) -> None:
        self._to_write.put(line.encode() + b"\n")

    def ask(self, line: str, seconds: float) -> str:
        self._questions += 1
        self.tell(line)
        answer = self._next_answer(seconds)
        if answer is None:
            code = self.wait(_SECONDS_TO_DIE)
            if code is None:
                raise FaultError("closed its standard output")
            raise FaultError(f"ended with code {code}" if code >= 0 else f"died of signal {-code}")
        if isinstance(answer, FaultError):
            raise answer
        return answer

    def _next_answer(self, seconds: float) -> str | FaultError | None:
        deadline, left = time.monotonic() + seconds, seconds
        while left > 0:
            with suppress(Empty):
                return self._answers.get(timeout=min(left, LONGEST_WAIT_SECONDS))
            left = deadline - time.monotonic()
        raise OverrunError(f"gave no answer in {seconds:g} s")

    def close_stdin(self) -> None:
        self._to_write.put(None)

    def wait(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)
        return self._child.returncode

    def kill(self) -> None:
        if not self.is_killed:
            self._group.kill()
            self.is_killed = True
            self.close_stdin()
        self._child.wait()

    def _disown(self) -> None:
        """After a fork: drop the inherited pipes, so that the parent can close them."""
        self.is_killed = True
        with open(os.devnull, "wb") as devnull:
            for pipe in self._child.stdin, self._group.lifeline:
                # Not `close`, which would flush the parent's half-written message a second time.
                if pipe and not pipe.closed:
                    os.dup2(devnull.fileno(), pipe.fileno(), inheritable=False)

    def last_words(self) -> str:
        """The end of the standard error of a process that has been killed."""
        self._listener.join(_SECONDS_TO_DIE)
        lines = self._stderr.decode(errors="replace").strip().splitlines()
        return "\n".join(map(printable, lines))

    def _write(self, pipe: IO[bytes]) -> None:
        # A program that has stopped reading is reported when its answer is due.
        with suppress(OSError), pipe:
            for line in iter(self._to_write.get, None):
                pipe.write(line)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        answered = 0
        with pipe:
            while line := pipe.readline(MAX_ANSWER_BYTES + 1):
                text, answered = line.decode(errors="replace").strip(), answered + 1
                if len(line) > MAX_ANSWER_BYTES:
                    self._answers.put(FaultError(f"wrote a line of over {MAX_ANSWER_BYTES} bytes"))
                    return
                if answered > self._questions:
                    self._answers.put(FaultError(f"wrote {quoted(text)} when no move was due"))
                    return
                self._answers.put(text)
        self._answers.put(None)

    def _keep_stderr(self, pipe: IO[bytes]) -> None:
        with pipe:
            while written := os.read(pipe.fileno(), 65536):
                self._stderr = (self._stderr + written)[-_STDERR_BYTES:]


_processes: WeakSet[Process] = WeakSet()


def _disown_all() -> None:
    for process in _processes:
        process._disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
