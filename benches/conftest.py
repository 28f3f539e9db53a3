"""Times each workload in turn with its baseline, and prints the ratios of this one run."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import median

import pytest

ROWS = []


@pytest.fixture(scope="session")
def yardstick(tmp_path_factory):
    """A function that runs the yardstick, and gives its games, turns or leads a second."""
    program = tmp_path_factory.mktemp("yardstick") / "yardstick"
    source = Path(__file__).with_name("yardstick.rs")
    subprocess.run(["rustc", "-O", "--edition", "2021", source, "-o", program], check=True)

    def rate(unit):
        figures = json.loads(subprocess.check_output([program, "50000"]))
        figures["turns_per_s"] = figures["games_per_s"] * figures["turns_per_game"]
        return figures[f"{unit}_per_s"]

    return rate


def rate_of(workload):
    began = time.perf_counter()
    return workload.run() / (time.perf_counter() - began)


@contextmanager
def on_one_core():
    """Keeps this process and the yardstick on one core, since virtual cores differ in speed."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@pytest.fixture
def compare(benchmark, yardstick):
    """Times a workload against another, or against the yardstick's "games", "turns" or "leads".

    A shared machine's speed drifts, so each round has a baseline of its own, measured just before
    it. The ratio reported is the median of the rounds' ratios.
    """

    def run(name, workload, baseline, target, rounds=9):
        rates, baselines = [], []

        def time_baseline():
            baselines.append(
                yardstick(baseline) if isinstance(baseline, str) else rate_of(baseline)
            )

        pins = isinstance(baseline, str) and hasattr(os, "sched_setaffinity")
        with on_one_core() if pins else nullcontext():
            benchmark.pedantic(
                lambda: rates.append(rate_of(workload)), setup=time_baseline, rounds=rounds
            )
        ratio = median(rate / base for rate, base in zip(rates, baselines, strict=True))
        ROWS.append((name, median(rates), workload.unit, median(baselines), ratio, target))

    return run


@pytest.fixture
def share(benchmark):
    """Counts how many of some tasks a workload gets done. The ratio is that share."""

    def run(name, workload, tasks, target):
        done = benchmark.pedantic(workload.run, rounds=1)
        ROWS.append((name, done, f"{workload.unit} in all", tasks, done / tasks, target))

    return run


@pytest.fixture
def figure(benchmark):
    """Reports what a function returns, such as the mean size of a batch."""

    def run(name, measure, target):
        found = benchmark.pedantic(measure, rounds=1)
        ROWS.append((name, 0, "", 0, found, target))

    return run


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write(f"\n{'work / baseline':<52}{'a second':>12}{'baseline':>26}{'ratio':>10}{'target':>10}")
    for name, rate, unit, baseline, ratio, target in ROWS:
        verdict = "" if ratio >= target else "  short"
        speeds = f"{rate:>12,.0f} {unit:<13}{baseline:>12,.0f}" if rate else " " * 38
        write(f"{name:<52}{speeds}{ratio:>10.3g}{target:>10.3g}{verdict}")
