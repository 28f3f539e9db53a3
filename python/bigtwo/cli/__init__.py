"""The `bigtwo` command. Its commands and flags are public; the modules here are not."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bigtwo import __version__
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import printable
from bigtwo.cli import analyze, arena, bench, moves, play, replay, rules, simulate, solve

__all__ = ["main"]

_MISTAKE, _CLOSED_PIPE, _INTERRUPTED = 2, 1, 130

# Typer does not export it, and takes it from click or from its own copy according to its version.
_UsageError: type[Exception] = typer.BadParameter.__bases__[0]

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    simulate.simulate,
    arena.arena,
    play.play,
    replay.replay,
    rules.rules,
    rules.house_rule,
    moves.moves,
    analyze.analyze,
    solve.solve,
    bench.bench,
):
    app.command()(_command)


@app.callback(invoke_without_command=True)
def _bigtwo(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Big Two: simulate, play and study it under any table's rules."""
    if version or context.invoked_subcommand is None:
        print(f"bigtwo {__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's, and return its exit code."""
    _survive_any_encoding()
    try:
        code = typer.main.get_command(app).main(arguments, "bigtwo", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except (BigTwoError, OSError, MemoryError, _UsageError) as error:
        print(f"bigtwo: {printable(' '.join(_reason(error).split()))}", file=sys.stderr)
        return _MISTAKE
    return code if isinstance(code, int) else 0


def _reason(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if format_message := getattr(error, "format_message", None):
        context = getattr(error, "ctx", None)
        return f"{format_message()} (see {context.command_path if context else 'bigtwo'} --help)"
    return str(error)


def _survive_any_encoding() -> None:
    """Text that the terminal's encoding lacks is shown or read as a stand-in, not an error."""
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "replace":
            stream.reconfigure(errors="replace")
