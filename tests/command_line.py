"""Running the `bigtwo` command in tests."""

import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

from bigtwo.cli import main


def run(line):
    """The exit code, standard output and standard error of a command line, run in this process."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = main(shlex.split(line))
    return code, out.getvalue(), err.getvalue()


def output(line):
    code, out, err = run(line)
    assert (code, err) == (0, "")
    return out


def data(line):
    return json.loads(output(f"{line} --json"))


def mistake(line):
    """The one line that a mistake gets."""
    code, out, err = run(line)
    assert (code, out) == (2, "")
    assert err.startswith("bigtwo: ")
    assert err.count("\n") == 1
    return err


def started(line, environment=(), **streams):
    """The command in a process of its own."""
    inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    return subprocess.Popen(
        [sys.executable, "-m", "bigtwo", *shlex.split(line)],
        env=inherited | dict(environment),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
    )
