"""A test whose optional library is missing is skipped, unless NO_SKIPS is set, as it is in CI."""

import os
import shutil
import signal
from pathlib import Path

import pytest

OPTIONAL_MODULES = {
    *("dask", "distributed", "gymnasium", "open_spiel", "pettingzoo", "pyspiel"),
    *("pandas", "polars", "psutil", "pyarrow"),
    *("safetensors", "sb3_contrib", "torch", "tree"),
    *("httpx", "playwright", "starlette", "uvicorn"),
}


def pytest_configure():
    # Under nohup or in a shell's background these are ignored, and child processes inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


def missing_module(error):
    """The optional library whose absence led to this error, if one did."""
    while error is not None:
        if isinstance(error, ModuleNotFoundError):
            name = (error.name or "").partition(".")[0]
            if name in OPTIONAL_MODULES:
                return name
        error = error.__cause__
    return None


def settled(report, call, path):
    if os.environ.get("NO_SKIPS"):
        if report.skipped and not hasattr(report, "wasxfail"):
            report.outcome, report.longrepr = "failed", f"NO_SKIPS is set: {report.longrepr[2]}"
    elif report.failed and call.excinfo and (name := missing_module(call.excinfo.value)):
        report.outcome, report.longrepr = "skipped", (str(path), 1, f"needs {name}")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    return settled(report, report.call, collector.path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    is_for_another_platform = any(mark.args[0] for mark in item.iter_markers("skipif"))
    return report if is_for_another_platform else settled(report, call, item.path)


@pytest.fixture(scope="module")
def chromium():
    """A real browser: the system's, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        if not (program or Path(playwright.chromium.executable_path).exists()):
            pytest.skip("needs Chromium")
        with playwright.chromium.launch(executable_path=program) as browser:
            yield browser
