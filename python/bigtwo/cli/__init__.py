"""The `bigtwo` command. Its commands and flags are public; the modules here are not."""

import errno
import importlib
import io
import os
import signal
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Annotated, TextIO

import typer

from bigtwo import BigTwoError, __version__
from bigtwo._base import printable
from bigtwo._players import raised_where

__all__ = ["main"]

# In the order of the help. Each is a module here, with a function of the same name.
_COMMANDS = (
    *("simulate", "arena", "compare", "tournament", "bot", "train"),
    *("play", "serve", "replay", "score", "review", "rules", "house-rule"),
    *("moves", "analyze", "solve", "bench"),
)

_MISTAKE, _CLOSED_PIPE, _INTERRUPTED = 2, 1, 130
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's, and return its exit code."""
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        """Act as Ctrl-C does, so that a command saves its work and removes its temporary files."""
        is_hangup = number != signal.SIGTERM
        is_repeated_hangup = is_hangup and number in received
        received.append(number)
        if is_hangup:
            _drop_closed_terminal()
        if not is_repeated_hangup:  # A terminal that closes may send two.
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for each in (
            _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ()
        ):
            if signal.getsignal(each) == signal.SIG_DFL:
                stack.callback(signal.signal, each, signal.signal(each, interrupt))
        code = _run(arguments)
    return 128 + received[0] if received else code


def _run(arguments: Sequence[str] | None) -> int:
    # Only the command that runs is loaded, so that start-up does not slow as commands are added.
    named = set(_COMMANDS).intersection((sys.argv[1:] if arguments is None else arguments)[:1])
    try:
        _prepare_streams()
        command = typer.main.get_command(_app(named or _COMMANDS))
        code = command.main(arguments, "bigtwo", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except OSError as error:
        is_output = _drop_unwritable_output()
        if _is_closed_pipe(error):
            return _CLOSED_PIPE
        if is_output and error.filename is None:
            error.filename = "standard output"
        return _report(error)
    except (BigTwoError, MemoryError, typer.TyperException) as error:
        return _report(error)
    except Exception as error:
        if not raised_where(error):
            raise
        return _report(error)
    return code if isinstance(code, int) else 0


def _app(commands: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_bigtwo)
    for command in commands:
        name = command.replace("-", "_")
        app.command(command)(getattr(importlib.import_module(f"{__name__}.{name}"), name))
    return app


def _bigtwo(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Big Two: simulate, play and study it under any table's rules."""
    if version or context.invoked_subcommand is None:
        print(f"bigtwo {__version__}" if version else context.get_help())
        raise typer.Exit


def _report(error: Exception) -> int:
    print(f"bigtwo: {printable(' '.join(_reason(error).split()))}", file=sys.stderr)
    return _MISTAKE


def _reason(error: Exception) -> str:
    if not isinstance(error, BigTwoError) and (where := raised_where(error)):
        return f"{type(error).__name__}: {error} ({where})"
    if isinstance(error, MemoryError) and not isinstance(error, BigTwoError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "bigtwo"
        return f"{error.format_message()} (see {command} --help)"
    return str(error)


def _prepare_streams() -> None:
    """Set up the standard streams. Python leaves None in place of one that was closed."""
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        raise BigTwoError("standard output is closed")
    # PowerShell may start a pipe with a byte-order mark.
    _set_encoding(sys.stdin, "utf-8-sig", "replace")
    _set_encoding(sys.stdout, "utf-8", "replace")
    _set_encoding(sys.stderr, "utf-8", "backslashreplace")


def _set_encoding(stream: TextIO, encoding: str, errors: str) -> None:
    """Set the encoding unless it is a terminal, since a pipe's code page may lack the suits."""
    if isinstance(stream, io.TextIOWrapper):
        if stream.isatty() or os.environ.get("PYTHONIOENCODING"):
            encoding = stream.encoding
        # A stream that has been read from refuses any `reconfigure`.
        if (stream.encoding, stream.errors) != (encoding, errors):
            stream.reconfigure(encoding=encoding, errors=errors)


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone, which Windows reports as EINVAL."""
    is_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_on_windows and error.filename is None)


def _drop_closed_terminal() -> None:
    """Send a closed terminal to null, or a progress bar's `OSError` would hide the interrupt."""
    for descriptor in 1, 2:
        try:
            os.write(descriptor, b"")
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _drop_unwritable_output() -> bool:
    """Whether standard output has failed. If so, it goes to null, so the flush at exit works."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return True
    return False
