"""The processes of a run's programs, kept from chunk to chunk since they are slow to start."""

from __future__ import annotations

import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias
from weakref import WeakValueDictionary

from bigtwo._players.program import Conversation, end_conversations

Conversations: TypeAlias = dict[tuple[int, int], Conversation]
"""By player, and by which of its seats at one table."""

# A worker is not told when a run has ended, so it ends what no chunk has asked for in this time.
_IDLE_SECONDS = 1.0


class _AbandonedError(Exception):
    """The run has ended while a thread was still playing for it."""


class Run:
    """What the chunks of one run share in one process. It pickles as the one at the other end."""

    def __init__(self, key: str | None = None) -> None:
        self._key = key or secrets.token_hex()
        self._lock = threading.Lock()
        self._lent: dict[int, Conversations] = {}
        self._idle: dict[threading.Timer, Conversations] = {}
        self._is_over = False
        _runs[self._key, os.getpid()] = self

    def check_is_on(self) -> None:
        if self._is_over:
            raise _AbandonedError

    @contextmanager
    def conversations(self) -> Iterator[Conversations]:
        """A set for one chunk alone, which adds to it those that it needs."""
        lent: Conversations = {}
        with self._lock:
            if self._idle:
                timer, lent = self._idle.popitem()
                timer.cancel()
            self._lent[id(lent)] = lent
        is_kept = False
        try:
            yield lent
            is_kept = True
        finally:
            with self._lock:
                del self._lent[id(lent)]
                if is_kept := is_kept and bool(lent) and not self._is_over:
                    timer = threading.Timer(_IDLE_SECONDS, lambda: self._retire(timer))
                    self._idle[timer] = lent
                    timer.start()
            if not is_kept:
                end_conversations(lent.values(), grace=0)

    def _retire(self, timer: threading.Timer) -> None:
        with self._lock:
            idle = self._idle.pop(timer, {})
        end_conversations(idle.values())

    def end(self, grace: float) -> None:
        """Ends the processes here: those in use at once, the others after `grace` seconds."""
        with self._lock:
            self._is_over = True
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
