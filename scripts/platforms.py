"""Builds a wheel for another platform or Python, installs it there, and runs the tests.

    python scripts/platforms.py windows|arm|newest|free-threaded|lowest [ARGUMENTS OF PYTEST]
    python scripts/platforms.py macos              type-checks the crates for Apple silicon
    python scripts/platforms.py arm-instructions   counts those of a hand, with and without NEON

CONTRIBUTING.md says what each covers and needs.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import toolchains
from requirements import EXTRAS, NEEDED, UV_INSTALL, install_each
from toolchains import ARM, FOLDER, LINUX, MACOS, WINDOWS, Command, from_conda, run

PYTEST = "pytest", "pytest-timeout", "pytest-xdist", "httpx", "psutil"
AGAIN = "--reinstall-package", "bigtwo"  # Each build has the same version.
QEMU = "qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu"
# Under Wine, Python cannot start if its output is a file.
WINE = "bash", "-o", "pipefail", "-c", 'wine "$@" 2>&1 | cat', "wine"

# What depends on the system: files, locks, pipes, processes and ports. The rest is slow under Wine.
WINDOWS_TESTS = (
    "tests/base/test_files.py",
    "tests/cli/test_cli.py",
    "tests/cli/test_cli_play.py::test_a_match_has_one_writer_and_sigterm_leaves_only_its_file",
    "tests/cli/test_cli_play.py::test_a_mistake_changes_no_file",
    "tests/players/test_program.py",
    "tests/records/test_autosave.py",
    "tests/web/test_serve.py",
    "tests/web/test_store.py",
)

# What depends on the processor: moves, the solver, seeded results, and threads' order of memory.
ARM_TESTS = (
    "tests/hand/test_conformance.py",
    "tests/hand/test_deal.py",
    "tests/hand/test_search.py",
    "tests/match/test_threads.py",
    "tests/package/test_releases.py",
    "tests/records/test_records_format_1.py",
)

# Rust's library gets its random numbers from this, which Wine has only from 8.14.
BCRYPT_PRIMITIVES = """
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
"""


def extras(*names: str) -> list[str]:
    return [each for name in names for each in EXTRAS[name]]


def pytest(python: Command, arguments: Sequence[str], environment: Mapping[str, str] = {}) -> None:
    options = "-q", "-rfEs", "-p", "no:cacheprovider", "--dist", "loadfile"
    workers = "--numprocesses", "auto", "--maxprocesses", "4"
    run(*python, "-m", "pytest", *options, *workers, *arguments, environment=environment)


def check_results(
    python: Command, paths: Sequence[str], environment: Mapping[str, str] = {}
) -> None:
    """That Python gets this machine's results, on each of those CPU paths. "" is the one chosen."""
    script, folder = "tests/fingerprint.py", FOLDER / "host"
    wheel = toolchains.build_wheel("host", LINUX)
    run(*UV_INSTALL, "--python", sys.executable, "--target", folder, "--no-deps", *AGAIN, wheel)
    here = run(sys.executable, script, environment={"PYTHONPATH": str(folder)}, is_read=True)
    for path in paths:
        there = run(*python, script, environment={**environment, "BIGTWO_CPU": path}, is_read=True)
        if there.split()[1:] != here.split()[1:] or not there.startswith(path):
            sys.exit(f"{script} printed {there.strip()} there, and {here.strip()} here")
        print(f"{there.split()[0]}: the same results as on this machine", flush=True)


def windows(arguments: Sequence[str]) -> None:
    gcc = "x86_64-w64-mingw32-gcc"
    toolchains.need_from_debian("wine", "wine64", "gcc-mingw-w64-x86-64")
    prefix = from_conda("windows", "python=3.11", system="win-64")
    wheel = toolchains.build_wheel("windows", WINDOWS)
    (source := prefix / "bcryptprimitives.c").write_text(BCRYPT_PRIMITIVES)
    run(gcc, "-shared", "-o", source.with_suffix(".dll"), source)
    run(gcc, "-o", shedder := prefix / "shedder.exe", "examples/shedder.c")
    wine = {
        "WINEPREFIX": str(FOLDER / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",  # No downloads and no menus.
        "WINEPATH": f"{prefix};{prefix / 'Library' / 'bin'}",
        "LC_ALL": "C.UTF-8",  # For the names of files. Windows' own code page stays 1252.
        "SHEDDER": str(shedder),
    }
    # As users have it, where python.exe is only a launcher.
    if not (programs := prefix / "venv" / "Scripts").exists():
        run(*WINE, prefix / "python.exe", "-m", "venv", programs.parent, environment=wine)
    python = *WINE, programs / "python.exe"
    libraries = extras("dask", "gymnasium", "parquet", "pettingzoo", "web")
    where = "--target", prefix / "venv/Lib/site-packages", "--python-version", "3.11"
    # A later numpy calls functions that Wine 8 lacks.
    libraries += *NEEDED, *PYTEST, "numpy<2.1"
    run(*UV_INSTALL, *where, "--python-platform", "x86_64-pc-windows-msvc", *libraries)
    again = "--quiet", "--no-index", "--no-deps", "--force-reinstall"
    run(*python, "-m", "pip", "install", *again, wheel, environment=wine)
    run(*WINE, programs / "bigtwo.exe", "simulate", environment=wine)
    check_results(python, [""], wine)
    # Under Wine 8, Python's ProcessPoolExecutor hangs as it reads its own wake-up pipe.
    hangs = "--deselect", "tests/runs/test_executors.py::test_a_process_pool_gives_the_same_numbers"
    pytest(python, [*hangs, *(arguments or WINDOWS_TESTS)], wine)


def need_qemu() -> None:
    toolchains.need_from_debian(
        "qemu-user-static", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"
    )


def arm(arguments: Sequence[str]) -> None:
    need_qemu()
    runner = {"CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER": " ".join(QEMU)}
    kernels = *toolchains.cargo_options(ARM, "dev"), "--package", "bigtwo-core", "--lib", "cpu::"
    run("cargo", "test", *kernels, environment=toolchains.rust() | runner)
    prefix = from_conda("arm", "python=3.11", system="linux-aarch64")
    # This becomes `sys.executable`, so that the tests can start Python without binfmt_misc.
    python = prefix / "bin" / "python-under-qemu"
    python.write_text(f'#!/bin/sh\nexec {" ".join(QEMU)} -0 "$0" "${{0%/*}}/python3.11" "$@"\n')
    python.chmod(0o755)
    where = "--target", prefix / "lib/python3.11/site-packages", "--python-version", "3.11"
    wheel = *AGAIN, toolchains.build_wheel("arm", ARM)
    run(*UV_INSTALL, *where, "--python-platform", "aarch64-manylinux_2_28", *PYTEST, *wheel)
    check_results([python], ["neon", "plain"])
    pytest([python], arguments or ARM_TESTS)


def arm_instructions(arguments: Sequence[str]) -> None:
    need_qemu()
    example = "--package", "bigtwo-batch", "--example", "fingerprint"
    options = *toolchains.cargo_options(ARM, "release"), *example
    run("cargo", "build", *options, environment=toolchains.rust())
    program = FOLDER / "build" / ARM / "release" / "examples" / "fingerprint"

    def count(work: str, hands: int, path: str) -> int:
        """qemu logs a line for each instruction."""
        settings = {"QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1", "BIGTWO_CPU": path}
        command = *QEMU, "-d", "exec,nochain", program, work, str(hands)
        with subprocess.Popen(
            command, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as qemu:
            return sum(1 for _ in qemu.stderr or ())

    for work, hands in ("random", 200), ("observations", 20), ("neural", 4):
        for path in "plain", "neon":
            each = (count(work, 2 * hands, path) - count(work, hands, path)) // hands
            print(f"{work}, {path}: {each:,} instructions a hand", flush=True)


def macos(arguments: Sequence[str]) -> None:
    options = "--quiet", "--locked", "--workspace", "--target", MACOS
    run("cargo", "check", *options, environment=toolchains.rust())
    print(f"The crates type-check for {MACOS}.")


def with_wheel(name: str, python: str) -> Path:
    """That Python from conda-forge, with the package but not yet its libraries."""
    program = from_conda(name, python) / "bin" / "python"
    # Every Python with a GIL gets the one abi3 wheel, so its build is not repeated.
    own_abi = ["--interpreter", str(program)] if name == "free-threaded" else []
    wheel = toolchains.build_wheel(name, LINUX, *own_abi)
    run(*UV_INSTALL, "--python", program, "--no-deps", *AGAIN, wheel)
    return program


def newest(arguments: Sequence[str]) -> None:
    python = with_wheel("newest", "python=3.15")
    run(*UV_INSTALL, "--python", python, "--upgrade", *NEEDED, *PYTEST)
    install_each(extras(*EXTRAS), python, "--upgrade")
    pytest([python], ["-Werror", *arguments])


def free_threaded(arguments: Sequence[str]) -> None:
    python = with_wheel("free-threaded", "python=3.14.*=*_cp314t")
    run(*UV_INSTALL, "--python", python, *NEEDED, *PYTEST, *extras("web"))
    # Python warns when a module turns the GIL back on.
    pytest([python], ["-Werror", *(arguments or ["-k", "thread or sheet_files"])])


def lowest(arguments: Sequence[str]) -> None:
    python = with_wheel("lowest", "python=3.11")
    libraries = *NEEDED, *extras(*EXTRAS.keys() - {"dev"})
    run(*UV_INSTALL, "--python", python, "--resolution", "lowest-direct", "--upgrade", *libraries)
    run(*UV_INSTALL, "--python", python, *PYTEST, "playwright")
    # The lowest Typer warns of a newer Click, and the lowest PettingZoo's check of any Dict space.
    theirs = "-Wignore:'click.:DeprecationWarning", "-Wignore:::pettingzoo.test.api_test"
    pytest([python], ["-Werror", *theirs, *arguments])


JOBS: dict[str, Callable[[Sequence[str]], None]] = {
    job.__name__.replace("_", "-"): job
    for job in (windows, arm, arm_instructions, macos, newest, free_threaded, lowest)
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    toolchains.check_host()
    JOBS[sys.argv[1]](sys.argv[2:])
