"""`bigtwo bench`: this machine's speed at the main kinds of work."""

import os
import platform
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Annotated

import typer

from bigtwo import BigTwoError, __version__, _core
from bigtwo._base import MAX_THREADS, checked_threads
from bigtwo.cli import _flags, _workloads
from bigtwo.cli._output import figure, make_console, plain_table, print_json, progress_bar
from bigtwo.cli._workloads import Workload

MAX_SECONDS = 3600


def bench(
    threads: Annotated[
        int | None,
        typer.Option(metavar="N", help="For the threaded simulation. By default, every CPU."),
    ] = None,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="How long to repeat each kind of work.")
    ] = 0.3,
    as_json: _flags.Json = False,
) -> None:
    """Measure this machine on the main kinds of work."""
    threads = min(_usable_cpus(), MAX_THREADS) if threads is None else checked_threads(threads)
    if not 0 <= seconds <= MAX_SECONDS:
        raise BigTwoError(f"seconds must be from 0 to {MAX_SECONDS:,}, not {seconds}")
    works = _works(threads)
    rates = []
    with progress_bar("Measuring", len(works)) as advance:
        for name, used, set_up in works:
            workload = set_up()
            rates.append((name, used, _best_rate(workload, seconds), workload.unit))
            advance(1)

    python, cpu_path = platform.python_version(), _core.cpu_path()
    if as_json:
        keys = "work", "threads", "per_second", "unit"
        results = [dict(zip(keys, rate, strict=True)) for rate in rates]
        print_json(
            {"version": __version__, "python": python, "cpu_path": cpu_path, "results": results}
        )
        return
    print(f"bigtwo {__version__}, Python {python}, {platform.machine()}, CPU path: {cpu_path}\n")
    rows = [(name, unit, str(used), figure(rate)) for name, used, rate, unit in rates]
    make_console().print(plain_table(("work", "unit", "threads", "a second"), rows, text_columns=2))


def _works(threads: int) -> list[tuple[str, int, Callable[[], Workload]]]:
    simulations = [
        (
            "simulate",
            used,
            partial(_workloads.simulate, games=100_000 * min(used, 16), threads=used),
        )
        for used in sorted({1, threads})
    ]
    return [
        *simulations,
        ("moves_batch", 1, _workloads.moves_batch),
        ("beats_batch", 1, _workloads.beats_batch),
        ("python_loop", 1, _workloads.python_loop),
        ("batch_env", 1, _workloads.batch_env),
        ("partition_batch", 1, _workloads.partition_batch),
        ("sample_batch", 1, _workloads.sample_batch),
        ("solve", 1, partial(_workloads.solve, deals=5)),
    ]


def _best_rate(workload: Workload, seconds: float) -> float:
    """The fastest of repeated runs, since other programs can only slow a run."""
    deadline, best = perf_counter() + seconds, 0.0
    while True:
        began = perf_counter()
        units = workload.run()
        ended = perf_counter()
        best = max(best, units / (ended - began))
        if ended >= deadline:
            return best


def _usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
