"""`--scheduler`: running a command's work on a Dask cluster."""

from __future__ import annotations

import importlib
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from bigtwo._base.errors import BigTwoError

if TYPE_CHECKING:
    from concurrent.futures import Executor

SchedulerOption: TypeAlias = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster there."),
]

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
            yield client.get_executor(pure=False)
        except (BigTwoError, OSError):
            raise
        except Exception as error:  # Dask's failures share no base class.
            reason = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise BigTwoError(f"the cluster at {address} failed: {reason}") from error


def _connected(address: str) -> Any:
    if not address:
        raise BigTwoError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise BigTwoError("--scheduler needs Dask: pip install 'bigtwo[dask]'") from None
    import asyncio  # Slow to load, and only a cluster needs it.

    # Dask logs a traceback for each failure that it also raises.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
    try:
        # Its client would wait for ever on a port that accepts a call and then says nothing.
        kind = asyncio.run(asyncio.wait_for(_kind_of_server(distributed, address), CONNECT_SECONDS))
        if kind == "Scheduler":
            return distributed.Client(address, set_as_default=False)
        reason = f"that is a {kind}"
    except TimeoutError:
        reason = f"gave up after {CONNECT_SECONDS:g} seconds"
    except Exception as error:
        reason = str(error) or type(error).__name__
    raise BigTwoError(f"no Dask scheduler answers at {address}: {reason}")


async def _kind_of_server(distributed: ModuleType, address: str) -> object:
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as server:
        return (await server.identity())["type"]
