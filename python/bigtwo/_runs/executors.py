"""Long work cut into chunks, which run here or on any `concurrent.futures.Executor`."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from bigtwo._base.threads import LONGEST_WAIT_SECONDS, no_thread
from bigtwo._core import Cancellation

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_T = TypeVar("_T")
Work: TypeAlias = Callable[[int, int], _T]
"""Does the items from `start` up to `stop`. It must pickle to reach another process."""

MOST_IN_FLIGHT = 512
_FIRST_IN_FLIGHT = 8
_CHUNK_SECONDS = 1.0
_MOST_GROWTH = 32
_FEWEST_TASKS = 64


def in_chunks(
    work: Work[_T],
    items: range,
    *,
    largest: int,
    threads: int = 1,
    executor: Executor | None = None,
    items_in_flight: int | None = None,
    smallest: int = 1,
) -> Generator[_T, None, None]:
    """The results of `work` on successive parts of `items`, in order.

    An item may take a microsecond or a minute, so chunks start small and grow with the measured
    speed, up to `largest`. A caller's result must not depend on the chunk sizes. `items_in_flight`
    limits the items that are submitted and not yet read, to bound memory.
    """
    # A few items for each of the work's own threads, so that they finish at about the same time.
    smallest = max(smallest, 1 if threads == 1 else 4 * threads)
    if executor is None:
        return _here(work, _Cutter(items, smallest, largest))
    _check_executor(executor)
    largest = min(largest, len(items) // _FEWEST_TASKS)
    return _on(executor, work, _Cutter(items, smallest, largest), items_in_flight or len(items))


@contextmanager
def thread_pool(threads: int) -> Iterator[Executor]:
    """A pool that shuts down without waiting, since `in_chunks` cancels its work."""
    from concurrent.futures import ThreadPoolExecutor
    from threading import Event

    pool, all_started = ThreadPoolExecutor(threads), Event()
    try:
        # All start now, so that a lack of memory shows before any work is under way.
        try:
            for _ in range(threads):
                pool.submit(all_started.wait)
        except RuntimeError:
            raise no_thread() from None
        finally:
            all_started.set()
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Cutter:
    """Cuts off chunks that should take `_CHUNK_SECONDS`, going by those that have been timed."""

    def __init__(self, items: range, smallest: int, largest: int) -> None:
        self.left = items
        self._size = self._smallest = smallest
        self._largest = largest

    def cut(self) -> tuple[int, int]:
        chunk, self.left = self.left[: self._size], self.left[self._size :]
        return chunk.start, chunk.stop

    def learn(self, size: int, seconds: float) -> None:
        growth = _CHUNK_SECONDS / max(seconds, _CHUNK_SECONDS / _MOST_GROWTH)
        self._size = max(self._smallest, min(int(size * growth), self._largest))


class _Timed(Generic[_T]):
    """Work that gives its result, its number of items and the seconds that it took."""

    def __init__(self, work: Work[_T], cancellation: Cancellation | None = None) -> None:
        self._work, self._cancellation = work, cancellation

    def __call__(self, start: int, stop: int) -> tuple[_T, int, float]:
        began, work = perf_counter(), partial(self._work, start, stop)
        result = work() if self._cancellation is None else self._cancellation.run(work)
        return result, stop - start, perf_counter() - began

    def __dask_tokenize__(self) -> str:
        """Stop Dask from merging equal tasks, since a user's player may not be deterministic."""
        return secrets.token_hex()


def _here(work: Work[_T], cutter: _Cutter) -> Generator[_T, None, None]:
    while cutter.left:
        result, size, seconds = _Timed(work)(*cutter.cut())
        cutter.learn(size, seconds)
        yield result


def _on(
    executor: Executor, work: Work[_T], cutter: _Cutter, most_items: int
) -> Generator[_T, None, None]:
    pending: deque[Future[tuple[_T, int, float]]] = deque()
    # The window opens gradually, or it would fill with the first, tiny chunks.
    window, first_unread = _FIRST_IN_FLIGHT, cutter.left.start
    cancellation = Cancellation()
    try:
        while cutter.left or pending:
            while cutter.left and len(pending) < window:
                if cutter.left.start - first_unread >= most_items:
                    break
                pending.append(executor.submit(_Timed(work, cancellation), *cutter.cut()))
            result, size, seconds = _result(pending[0])
            pending.popleft()
            cutter.learn(size, seconds)
            window, first_unread = min(window + 1, MOST_IN_FLIGHT), first_unread + size
            yield result
    finally:
        for future in pending:
            future.cancel()
        cancellation.cancel()


def _result(future: Future[_T]) -> _T:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(LONGEST_WAIT_SECONDS)
    return future.result()


def _check_executor(executor: object) -> None:
    from concurrent.futures import Executor  # It loads `logging`, which most runs never need.

    if not isinstance(executor, Executor):
        hint = "; give its get_executor()" if hasattr(executor, "get_executor") else ""
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}{hint}"
        )
