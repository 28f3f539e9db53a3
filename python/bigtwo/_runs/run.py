"""The processes of a run's programs, kept from chunk to chunk since they are slow to start."""

from __future__ import annotations

import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias
from weakref import WeakValueDictionary

from bigtwo._base.threads import start_thread
from bigtwo._players.program import Conversation, end_conversations

Conversations: TypeAlias = dict[tuple[int, int], Conversation]
"""By line-up and seat."""

# A worker is not told when a run has ended, so it ends the programs that are idle for this long.
_IDLE_SECONDS = 1.0


class _AbandonedError(Exception):
    """The run has ended while a thread was still playing for it."""


class Run:
    """What the chunks of one run share in one process. It unpickles as that process's own `Run`."""

    def __init__(self, key: str | None = None) -> None:
        self._key = key or secrets.token_hex()
        self._lock = threading.Lock()
        self._lent: dict[int, Conversations] = {}
        self._idle: dict[threading.Timer, Conversations] = {}
        self._is_over = False
        _runs[self._key, os.getpid()] = self

    @contextmanager
    def still_on(self) -> Iterator[None]:
        """`end` waits for this block, and so finds any process that it starts."""
        with self._lock:
            if self._is_over:
                raise _AbandonedError
            yield

    @contextmanager
    def conversations(self) -> Iterator[Conversations]:
        """Lend one chunk a dict of conversations, to which it adds any that it needs."""
        lent: Conversations = {}
        with self._lock:
            if self._idle:
                timer, lent = self._idle.popitem()
                timer.cancel()
            self._lent[id(lent)] = lent
        try:
            yield lent
        except BaseException:
            end_conversations(lent.values(), grace=0)
            raise
        with self._lock:
            # Once the run is over, the conversations stay in `_lent`, for `end` to stop.
            if not self._is_over and self._lent.pop(id(lent)):
                timer = threading.Timer(_IDLE_SECONDS, lambda: self._retire(timer))
                timer.daemon = False  # Else Python might exit before the programs are killed.
                self._idle[timer] = lent
                start_thread(timer)

    def _retire(self, timer: threading.Timer) -> None:
        with self._lock:
            idle = self._idle.pop(timer, {})
        end_conversations(idle.values())

    def end(self, grace: float) -> None:
        """Ends the processes here: those in use at once, the others after `grace` seconds."""
        self._is_over = True
        with self._lock:
            idle, self._idle = self._idle, {}
            busy = [each for lent in self._lent.values() for each in [*lent.values()]]
        for timer in idle:
            timer.cancel()
        end_conversations(busy, grace=0)
        end_conversations([each for kept in idle.values() for each in kept.values()], grace)

    def __reduce__(self) -> tuple[Callable[[str], Run], tuple[str]]:
        return _run_here, (self._key,)


_runs: WeakValueDictionary[tuple[str, int], Run] = WeakValueDictionary()


def _run_here(key: str) -> Run:
    return _runs.get((key, os.getpid())) or Run(key)
