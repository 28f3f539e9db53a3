"""Installs what pyproject.toml asks for into this Python's environment. The Makefile runs it.

python scripts/requirements.py needed    what builds and runs the package
python scripts/requirements.py extras    every extra, and a browser, as far as they can be had
"""

import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
NEEDED: list[str] = PYPROJECT["build-system"]["requires"] + PYPROJECT["project"]["dependencies"]
EXTRAS: dict[str, list[str]] = PYPROJECT["project"]["optional-dependencies"]

# uv unpacks large wheels several times as fast as pip, and can choose the lowest versions.
UV_INSTALL = (sys.executable, "-m", "uv", "pip", "install", "--quiet", "--only-binary", ":all:")


def succeeds(*command: str) -> bool:
    return subprocess.run(command).returncode == 0


def install_needed() -> None:
    if importlib.util.find_spec("pip") is None:
        subprocess.run([sys.executable, "-m", "ensurepip"], check=True)
    if not succeeds(sys.executable, "-m", "pip", "install", "--quiet", *NEEDED, "uv"):
        sys.exit(1)


def install_each(requirements: list[str], python: str | Path, *options: str) -> list[str]:
    """Installs those that have a wheel for this platform, and returns the others."""
    install = (*UV_INSTALL, "--python", str(python), *options)
    if succeeds(*install, *requirements):
        return []
    return [each for each in requirements if not succeeds(*install, each)]


def install_from_debian(*packages: str) -> bool:
    """Only as root, and on a system that has apt."""
    apt = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o=Dpkg::Use-Pty=0")
    return (
        shutil.which("apt-get") is not None
        and os.geteuid() == 0
        and succeeds(*apt, "update")
        and succeeds(*apt, "install", "--no-install-recommends", *packages)
    )


def install_chromium() -> bool:
    """The system's own if it has one or we may install it, and otherwise Playwright's."""
    if shutil.which("chromium") or (install_from_debian("chromium") and shutil.which("chromium")):
        return True
    return succeeds(sys.executable, "-m", "playwright", "install", "chromium")


def install_extras() -> None:
    missing = install_each(
        sorted({each for extra in EXTRAS.values() for each in extra}), sys.executable
    )
    if not install_chromium():
        missing.append("Chromium")
    if missing:
        sys.exit(f"could not install {', '.join(missing)}: the tests that need them cannot run")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["needed"]:
            install_needed()
        case ["extras"]:
            install_extras()
        case _:
            sys.exit(__doc__)
