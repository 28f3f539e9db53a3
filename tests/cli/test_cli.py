"""What holds for every command: errors, pipes, signals and terminals."""

import errno
import io
import os
import platform
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from command_line import data, mistake, output, started

import bigtwo as bt
from bigtwo.cli import _COMMANDS, main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a terminal or POSIX signals")


def test_the_version_is_the_packages():
    assert output("--version") == f"bigtwo {bt.__version__}\n"


@pytest.mark.parametrize("command", _COMMANDS)
def test_each_command_is_listed_and_has_help(command):
    assert f"\n  {command} " in output("")
    assert output(f"{command} --help").startswith(f"Usage: bigtwo {command} ")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("simulat", "simulat"),
        ("simulate --game 5", "--games"),
        ("simulate --games many", "--games"),
        ("simulate --games", "--games"),
        ("simulate --seed -1", "seed must be from 0"),
        ("simulate --threads 9999", "threads must be from 1"),
        ("simulate --rules taiwn", "did you mean 'taiwan'"),
        ("simulate --rules missing.toml", "missing.toml: cannot read"),
        ("simulate --set jokers", "option=value"),
        ("simulate --set flush=no --set players=9", "players"),
        ("simulate --set preset=taiwan", "give it as the rules"),
        ("replay ''", "'' is not a file's name"),
        ("play --save ''", "'' is not a file's name"),
        ("moves", "bigtwo moves --help"),
        ("moves '3D 1Z'", "1Z"),
        ("arena greedy greedy greedy greedy --save no/such/folder", "bigtwo: no/such/folder: "),
        ("rules '[bold]\x1b[2J.toml'", "[bold]\\x1b[2J.toml"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_2(line, reason):
    assert reason in mistake(line)


@pytest.mark.parametrize("comma", [",", ", ", " ", "，", "、"])
def test_a_list_may_be_parted_by_any_comma(comma):
    line = f"simulate --rules two-player --games 1 --bots 'greedy{comma}random'"
    assert data(line)["bots"] == ["greedy", "random"]
    line = "house-rule --seed 3 --category"
    assert output(f"{line} 'play{comma}forfeits'") == output(f"{line} play --category forfeits")


def test_train_says_that_an_intel_mac_has_no_pytorch(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    assert "no wheel for Intel Macs" in mistake("train run")


# On Windows, any locale has such a code page.
WITHOUT_UTF_8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_pipes_are_in_utf_8_whatever_the_locale(mark):
    line = "score --names 阿明,小華 --rules two-player"
    # Python reads arguments by the locale too, though not on Windows.
    script = f"import bigtwo.cli; bigtwo.cli.main({line.split()!a})"
    out = subprocess.check_output(
        [sys.executable, "-c", script],
        input=f"{mark}０ ４\n".encode(),
        env=os.environ | WITHOUT_UTF_8,
    )
    assert "小華 pays 阿明 4." in out.decode()


def test_the_library_does_not_load_the_command_line():
    script = "import sys, bigtwo; print({'typer', 'rich', 'distributed'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("line", ["--version", "rules", "rules standard --toml"])
def test_a_closed_pipe_ends_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    with started(line, stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, capsys):
    class ClosedPipe(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", ClosedPipe())
    monkeypatch.setattr(sys, "platform", "linux")
    assert main(["--version"]) == 2
    assert "Invalid argument" in capsys.readouterr().err
    monkeypatch.setattr(sys, "platform", "win32")
    assert (main(["--version"]), capsys.readouterr().err) == (1, "")


@posix_only
@pytest.mark.parametrize(
    ("closed", "code", "message"),
    [(0, 0, b""), (1, 2, b"bigtwo: standard output is closed\n"), (2, 0, b"")],
)
def test_a_stream_may_be_closed_from_the_start(closed, code, message):
    with started("simulate --games 10", preexec_fn=lambda: os.close(closed)) as process:
        assert (process.communicate()[1], process.returncode) == (message, code)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_standard_output_is_named():
    buffered = {"PYTHONUNBUFFERED": ""}
    with open("/dev/full", "w") as full, started("--version", buffered, stdout=full) as process:
        (error,) = process.stderr.read().splitlines()
        assert error == b"bigtwo: standard output: No space left on device"
        assert process.wait() == 2


def test_a_command_loads_no_other():
    script = "import sys, bigtwo.cli; bigtwo.cli.main(['moves', '3D']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    modules = (command.replace("-", "_") for command in _COMMANDS)
    assert [name for name in modules if f"bigtwo.cli.{name}" in loaded] == ["moves"]


def on_a_terminal(line, interrupt_at=None, **environment):
    """The exit code, and all that the command drew."""
    ours, theirs = os.openpty()
    drawn = b""
    with started(line, {"TERM": "xterm"} | environment, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while more := os.read(ours, 4096):
                drawn += more
                if interrupt_at and interrupt_at in drawn:
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
    os.close(ours)
    return process.returncode, drawn


@posix_only
def test_ctrl_c_ends_a_long_run_quietly_and_restores_the_cursor():
    # The bar shows the time left once games are under way.
    code, drawn = on_a_terminal("simulate --games 50000000", interrupt_at=b"0:")
    assert code == 130
    assert b"Traceback" not in drawn
    assert b"\x1b[?25h" in drawn


@posix_only
def test_a_terminal_that_closes_ends_a_long_run_as_ctrl_c_does():
    ours, theirs = os.openpty()
    line, drawn = "simulate --games 50000000", b""
    with started(line, {"TERM": "xterm"}, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        while b"0:" not in drawn:
            drawn += os.read(ours, 4096)
        os.close(ours)
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 129


@posix_only
def test_a_terminal_gets_suits_in_colour_unless_it_cannot_show_them():
    red, diamond = b"31m", "10♦".encode()
    _, drawn = on_a_terminal("moves TD", PYTHONIOENCODING="utf-8")
    assert red + diamond in drawn
    _, drawn = on_a_terminal("moves TD", PYTHONIOENCODING="utf-8", NO_COLOR="1")
    assert diamond in drawn
    assert red not in drawn
    _, drawn = on_a_terminal("moves TD", PYTHONIOENCODING="ascii")
    assert red + b"TD" in drawn


@posix_only
def test_a_progress_bar_draws_on_a_terminal_that_is_not_utf_8():
    code, drawn = on_a_terminal("simulate --games 1000", PYTHONIOENCODING="ascii")
    assert (code, drawn.isascii(), b"Playing" in drawn) == (0, True, True)
