"""Installs the package into clean environments outside the checkout, and runs the main job.

    python scripts/install_check.py [wheel] [sdist] [git] [lowest]

"wheel" reuses the checkout's release build, and "git" is the last commit. "lowest" is the wheel
with the lowest version of each library that pyproject.toml allows, and runs the tests that use
them. It leaves out the train extra, which is gigabytes. With no argument, all four.
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path

from requirements import CHECKOUT, EXTRAS, NEEDED, UV_INSTALL

SOURCES = ("wheel", "sdist", "git", "lowest")
GAMES = 1_000_000
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

# The tests that depend on numpy, rich, typer and the extras. The other tests would only repeat the
# engine's.
LIBRARY_TESTS = (
    "tests/cli/test_cli.py",
    "tests/envs",
    "tests/runs/test_batch_env.py",
    "tests/runs/test_executors.py",
    "tests/runs/test_export.py",
    "tests/web/test_serve.py",
)


def run(*command: str | Path, folder: Path = CHECKOUT) -> str:
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, text=True, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{done.stdout}failed: {' '.join(map(str, command))}")
    return done.stdout


def wheel(folder: Path) -> Path:
    run(sys.executable, "-m", "maturin", "build", "--release", "--locked", "--out", folder)
    (built,) = folder.glob("*-abi3-*.whl")
    return built


def sdist(folder: Path, maturin: Path) -> Path:
    """Make an sdist and check that it holds every source, which is far quicker than building it."""
    run(maturin, "sdist", "--out", folder)
    (built,) = folder.glob("*.tar.gz")
    with tarfile.open(built) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    sources = run("git", "ls-files", "Cargo.*", "python", "rust").splitlines()
    if missing := sorted(set(sources) - packed):
        sys.exit(f"the sdist lacks {', '.join(missing)}")
    return built


def install(source: str, programs: Path, folder: Path) -> None:
    if source == "git":
        package: str | Path = f"git+{CHECKOUT.as_uri()}"
    else:
        packed = sdist(folder, Path(sys.executable).with_name("maturin"))
        package = packed if source == "sdist" else wheel(folder)
    pip = (programs / "python", "-m", "pip")
    run(*pip, "install", "--quiet", "--no-cache-dir", package, folder=folder)


def check_page(programs: Path, folder: Path) -> None:
    """The installed server gives each of the page's files as the checkout has it, and deals."""
    run(*UV_INSTALL, "--python", programs / "python", *EXTRAS["web"])
    static = "python/bigtwo/web/static"
    files = run("git", "ls-files", static).splitlines()
    command = [str(programs / "bigtwo"), "serve", "--port", "0", "--no-browser", "--data", "data"]
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, text=True, stdout=subprocess.PIPE
    ) as server:
        try:
            if not (server.stdout and (found := re.search("//(.*)/", server.stdout.readline()))):
                sys.exit("bigtwo serve did not start")
            connection = http.client.HTTPConnection(found[1], timeout=60)
            for name in files:
                connection.request("GET", name.replace(static, "/static"))
                if connection.getresponse().read() != (CHECKOUT / name).read_bytes():
                    sys.exit(f"the installed page does not serve {name}")
            table = {"rules": {"preset": "two-player"}, "bots": [None, "neural"]}
            connection.request("POST", "/api/tables", json.dumps(table))
            if len(json.load(connection.getresponse())["cards"]) != 17:
                sys.exit("the installed page dealt no hand")
        finally:
            server.terminate()


def check_lowest(programs: Path, folder: Path) -> None:
    extras = [name for name in EXTRAS if name not in ("dev", "train")]
    libraries = [*NEEDED, *(each for name in extras for each in EXTRAS[name])]
    into = (*UV_INSTALL, "--python", programs / "python")
    run(*into, "--resolution", "lowest-direct", *libraries)
    run(*into, "pytest", "pytest-timeout", wheel(folder))
    sdist(folder, programs / "maturin")
    # These need torch, pandas and polars, which are not among the libraries.
    chosen = "-k", "not dqn and not data_frame"
    pytest = (programs / "python", "-m", "pytest", "-q", "-p", "no:cacheprovider", *chosen)
    print(run(*pytest, *LIBRARY_TESTS), end="")


def check(source: str, folder: Path) -> None:
    is_lowest = source == "lowest"
    venv.create(folder / "env", with_pip=not is_lowest)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    if is_lowest:
        check_lowest(programs, folder)
    else:
        install(source, programs, folder)
    output = run(programs / "bigtwo", "simulate", "--games", str(GAMES), "--json", folder=folder)
    wins = sum(json.loads(output)["wins"])
    if wins != GAMES:
        sys.exit(f"{source}: {wins} winners in {GAMES} games")
    # Its exit code says whether the shipped network wins.
    run(programs / "bigtwo", "compare", "neural", "greedy", "--deals", "100", folder=folder)
    check_page(programs, folder)
    print(f"{source}: installed, played {GAMES:,} games and neural, and served the page")


def main() -> None:
    for source in sys.argv[1:] or SOURCES:
        if source not in SOURCES:
            sys.exit(f"choose from {', '.join(SOURCES)}, not {source!r}")
        with tempfile.TemporaryDirectory() as folder:
            check(source, Path(folder))


if __name__ == "__main__":
    main()
