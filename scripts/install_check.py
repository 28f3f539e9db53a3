"""Installs the package into clean environments outside the checkout, and runs the main job.

    python scripts/install_check.py [wheel] [sdist] [git]

"wheel" is one built from the sdist, and "git" is the last commit. With no argument, all three.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SOURCES = ("wheel", "sdist", "git")
GAMES = 1_000_000


def run(*command: str | Path, folder: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def requirement(source: str, python: Path, folder: Path) -> str | Path:
    if source == "git":
        return f"git+{CHECKOUT.as_uri()}"
    run(sys.executable, "-m", "maturin", "sdist", "--out", folder, folder=CHECKOUT)
    (sdist,) = folder.glob("*.tar.gz")
    if source == "sdist":
        return sdist
    run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", sdist, folder=folder)
    (wheel,) = folder.glob("*-abi3-*.whl")
    return wheel


def check(source: str, folder: Path) -> None:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    python = programs / "python"
    package = requirement(source, python, folder)
    run(python, "-m", "pip", "install", "--quiet", "--no-cache-dir", package, folder=folder)
    output = run(programs / "bigtwo", "simulate", "--games", str(GAMES), "--json", folder=folder)
    wins = sum(json.loads(output)["wins"])
    if wins != GAMES:
        sys.exit(f"{source}: {wins} winners in {GAMES} games")
    print(f"{source}: installed, and played {GAMES:,} games")


def main() -> None:
    for source in sys.argv[1:] or SOURCES:
        if source not in SOURCES:
            sys.exit(f"choose from {', '.join(SOURCES)}, not {source!r}")
        with tempfile.TemporaryDirectory() as folder:
            check(source, Path(folder))


if __name__ == "__main__":
    main()
