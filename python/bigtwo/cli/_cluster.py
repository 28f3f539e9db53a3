"""`--scheduler`: running a command's work on a Dask cluster."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from bigtwo import BigTwoError
from bigtwo._base import require

CONNECT_SECONDS = 5.0


@contextmanager
def executor_at(address: str | None) -> Iterator[Executor | None]:
    """The executor of the cluster at `address`; with no address, None."""
    if address is None:
        yield None
        return
    with _connected(address.strip()) as client:
        if not client.nthreads():
            print("bigtwo: waiting for the cluster to get a worker", file=sys.stderr)
        try:
            yield client.get_executor()
        except (BigTwoError, OSError):
            raise
        except Exception as error:  # Dask's failures share no base class.
            reason = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise BigTwoError(f"the cluster at {address} failed: {reason}") from error


def _connected(address: str) -> Any:
    if not address:
        raise BigTwoError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    distributed = require("distributed", "dask")
    from multiprocessing.pool import ThreadPool  # Slow to load, and only a cluster needs it.

    # Dask logs a traceback for each failure that it also raises.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)

    def connect() -> Any:
        # A client that is given a bad address hangs when it is collected, so check that first.
        distributed.comm.resolve_address(address)
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)

    try:
        # The client's own timeout misses a port that accepts a call and then says nothing.
        with ThreadPool(1) as pool:
            return pool.apply_async(connect).get(CONNECT_SECONDS)
    except Exception as error:
        reason = str(error) or f"gave up after {CONNECT_SECONDS:g} seconds"
        raise BigTwoError(f"no Dask scheduler answers at {address}: {reason}") from None
