"""The `bigtwo` command. Its commands and flags are public; the modules here are not."""

import importlib
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from bigtwo import BigTwoError, __version__
from bigtwo._base import printable
from bigtwo.cli import _streams

__all__ = ["main"]

# Each command, in the order of the help, and the module here that has the function of its name.
_COMMANDS = {
    "simulate": "simulate",
    "arena": "arena",
    "compare": "compare",
    "tournament": "tournament",
    "bot": "bot",
    "train": "train",
    "play": "play",
    "serve": "serve",
    "replay": "replay",
    "score": "score",
    "review": "review",
    "rules": "rules",
    "house-rule": "house_rule",
    "moves": "moves",
    "analyze": "analyze",
    "solve": "solve",
    "bench": "bench",
}

_MISTAKE, _CLOSED_PIPE, _INTERRUPTED = 2, 1, 130

# Typer does not export it, and takes it from click or from its own copy according to its version.
_UsageError: type[Exception] = typer.BadParameter.__bases__[0]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's, and return its exit code."""
    # Only the command that runs is loaded, so that each new one leaves start-up as quick as it was.
    named = _COMMANDS.keys() & (sys.argv[1:] if arguments is None else arguments)[:1]
    try:
        _streams.prepare()
        command = typer.main.get_command(_app(named or _COMMANDS))
        code = command.main(arguments, "bigtwo", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except OSError as error:
        is_output = _streams.drop_unwritable_output()
        if _streams.is_closed_pipe(error):
            return _CLOSED_PIPE
        if is_output and error.filename is None:
            error.filename = "standard output"
        return _report(error)
    except (BigTwoError, MemoryError, _UsageError) as error:
        return _report(error)
    return code if isinstance(code, int) else 0


def _app(commands: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_bigtwo)
    for name in commands:
        module = importlib.import_module(f"{__name__}.{_COMMANDS[name]}")
        app.command(name)(getattr(module, name.replace("-", "_")))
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
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if format_message := getattr(error, "format_message", None):
        context = getattr(error, "ctx", None)
        return f"{format_message()} (see {context.command_path if context else 'bigtwo'} --help)"
    return str(error)
