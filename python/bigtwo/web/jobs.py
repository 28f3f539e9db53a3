"""The coach's work, which runs in the background while the page polls its progress."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from typing import TypeAlias

from bigtwo._players import blaming
from bigtwo.web.calls import Json

Progress: TypeAlias = Callable[[float], None]
Work: TypeAlias = Callable[[Progress], object]

_JOBS_KEPT = 32
_SECONDS_TO_WAIT = 0.1
_SECONDS_UNWATCHED = 1.5
"""Longer than a page waits between two requests, even in a background tab."""


class _Job:
    def __init__(self, work: Work, turn: threading.Lock) -> None:
        self.progress, self.asked_at = 0.0, time.monotonic()
        self.result: Future[object] = Future()
        self.is_superseded = False
        # An executor's threads would keep the process alive after Ctrl-C.
        threading.Thread(target=self._run, args=(work, turn), daemon=True).start()

    def _run(self, work: Work, turn: threading.Lock) -> None:
        try:
            while not turn.acquire(timeout=0.1):
                self._advance(0)
            try:
                with blaming("the coach", sparing=CancelledError):
                    found = work(self._advance)
            finally:
                turn.release()
            if self.result.set_running_or_notify_cancel():
                self.result.set_result(found)
        except CancelledError:
            pass
        except Exception as error:
            if self.result.set_running_or_notify_cancel():
                self.result.set_exception(error)

    def _advance(self, share: float) -> None:
        if self.is_superseded and time.monotonic() - self.asked_at > _SECONDS_UNWATCHED:
            self.result.cancel()
        if self.result.cancelled():
            raise CancelledError
        self.progress += share


class Jobs:
    """Runs jobs one at a time. A new job cancels any earlier one that no page is polling."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, _Job] = {}
        self._lock, self._turn = threading.Lock(), threading.Lock()

    def state(self, key: Hashable, work: Work) -> Json:
        """The state of this key's job, which starts if it is new. `result` is null until done."""
        with self._lock:
            if (job := self._jobs.pop(key, None)) is None or job.result.cancelled():
                for earlier in self._jobs.values():
                    earlier.is_superseded = True
                job = _Job(work, self._turn)
            self._jobs[key], job.asked_at = job, time.monotonic()
            if len(self._jobs) > _JOBS_KEPT:
                self._jobs.pop(next(iter(self._jobs))).result.cancel()
        if not wait([job.result], _SECONDS_TO_WAIT).done or job.result.cancelled():
            return {"progress": job.progress, "result": None}
        if job.result.exception():
            with self._lock:
                self._jobs.pop(key, None)
        return {"progress": 1, "result": job.result.result()}
