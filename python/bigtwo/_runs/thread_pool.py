"""Threads for the runs that Python plays a move at a time."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, ParamSpec, TypeVar

from bigtwo._base.threads import start_thread

_P = ParamSpec("_P")
_T = TypeVar("_T")


class DaemonPool(Executor):
    """Python waits for a `ThreadPoolExecutor` at exit, and no Ctrl-C reaches a search there."""

    def __init__(self, threads: int) -> None:
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], object]] | None] = SimpleQueue()
        # All start now, so that a lack of memory shows before any work is under way.
        try:
            for _ in range(threads):
                start_thread(Thread(target=self._work, daemon=True))
        except BaseException:
            self.shutdown()
            raise

    def submit(self, work: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        future: Future[_T] = Future()
        self._tasks.put((future, partial(work, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = False, *, cancel_futures: bool = False) -> None:
        """Each thread leaves once it has nothing to do. This never waits for that."""
        self._tasks.put(None)

    def _work(self) -> None:
        for future, task in iter(self._tasks.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except BaseException as error:
                    future.set_exception(error)
        self.shutdown()  # For the next thread.
