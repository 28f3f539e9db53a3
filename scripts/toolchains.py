"""Sets up compilers, emulators and Pythons in target/platforms, and builds with them."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from requirements import CHECKOUT, install_from_debian

FOLDER = CHECKOUT / "target" / "platforms"
LINUX = "x86_64-unknown-linux-gnu"
ARM = "aarch64-unknown-linux-gnu"
WINDOWS = "x86_64-pc-windows-gnu"
MACOS = "aarch64-apple-darwin"

Command = Sequence[str | Path]


def run(*command: str | Path, environment: Mapping[str, str] = {}, is_read: bool = False) -> str:
    """Runs a command in the checkout, and exits if it fails."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command,
        cwd=CHECKOUT,
        env={**inherited, **environment},
        text=True,
        stdout=subprocess.PIPE if is_read else None,
    )
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return done.stdout


def check_host() -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("this runs on Linux on x86-64: elsewhere, `make test` tests the machine itself")
    if not shutil.which("micromamba"):
        sys.exit("this needs micromamba on the PATH, to install Rust and Python from conda-forge")


def need_from_debian(*packages: str) -> None:
    needs = f"this needs Debian's packages: sudo apt-get install {' '.join(packages)}"
    if not shutil.which("dpkg"):
        sys.exit(needs)
    is_installed = subprocess.run(["dpkg", "-s", *packages], capture_output=True).returncode == 0
    if not (is_installed or install_from_debian(*packages)):
        sys.exit(needs)


def from_conda(name: str, *packages: str, system: str = "linux-64") -> Path:
    """A folder with these packages, which is kept until they change."""
    prefix, wanted = FOLDER / name, " ".join(packages)
    mark = prefix / "installed.txt"
    if not (mark.exists() and mark.read_text() == wanted):
        shutil.rmtree(prefix, ignore_errors=True)
        channel = "--override-channels", "--channel", "conda-forge", "--platform", system
        run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, *channel, *packages)
        mark.write_text(wanted)
    return prefix


def rust() -> dict[str, str]:
    """The environment of a Rust that has every target, and leaves the user's own as it is."""
    packages = "rust", "rust-src", f"rust-std-{ARM}", f"rust-std-{MACOS}"
    prefix = from_conda("rust", *(f"{each}=1.94" for each in packages))
    return {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "CARGO_TARGET_DIR": str(FOLDER / "build"),
        "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER": "cc",
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": "aarch64-linux-gnu-gcc",
        "RUSTC_BOOTSTRAP": "1",  # For -Zbuild-std.
    }


def cargo_options(target: str, profile: str = "quick") -> list[str]:
    # conda-forge has no standard library for MinGW.
    own_library = ["-Zbuild-std"] if target == WINDOWS else []
    return ["--quiet", "--locked", "--profile", profile, "--target", target, *own_library]


def build_wheel(name: str, target: str, *options: str | Path) -> Path:
    out = FOLDER / "wheels" / name
    shutil.rmtree(out, ignore_errors=True)
    maturin = Path(sys.executable).with_name("maturin"), "build", "--auditwheel", "skip"
    run(*maturin, *cargo_options(target), "--out", out, *options, environment=rust())
    (wheel,) = out.glob("*.whl")
    return wheel
