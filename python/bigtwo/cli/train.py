"""`bigtwo train`: weights for the bots neural and master."""

from __future__ import annotations

import platform
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bigtwo import BigTwoError
from bigtwo._base import one_of, printable, quoted
from bigtwo._players import SEARCHING_BOTS, Player, is_built_in, load_players, name_of
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._output import print_json, progress_bar

if TYPE_CHECKING:
    from bigtwo.train import Report

_IMITATED_HANDS, _WIDTH = 40_000, 128


def train(
    folder: Annotated[
        str, typer.Argument(metavar="FOLDER", help="For the weights, the log and the checkpoint.")
    ],
    hands: Annotated[
        int, typer.Option(metavar="N", help="Hands to play in all, resumed or not.")
    ] = 1_000_000,
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="A preset or a rules file; by default a mixture."),
    ] = None,
    settings: _flags.Set = None,
    aim: Annotated[
        str | None, typer.Option(metavar="payoff|win", help="What to play for; by default both.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="Play only this player, to exploit it.")
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="neural|FILE", help="Begin from these weights.")
    ] = None,
    imitate: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"First hands in which to imitate expert: {_IMITATED_HANDS}, or 0 with --start.",
        ),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Units in the wide layers: {_WIDTH}, or those of --start."),
    ] = None,
    every: Annotated[
        int, typer.Option(metavar="N", help="Hands from one checkpoint to the next.")
    ] = 100_000,
    seed: _flags.Seed = 0,
    threads: _flags.Threads = 1,
    device: Annotated[
        str, typer.Option(metavar="NAME", help="auto, or one of PyTorch's: cpu, cuda, cuda:1.")
    ] = "auto",
    as_json: _flags.Json = False,
) -> None:
    """Train weights for the bots neural and master. The same command resumes a run."""
    if not folder.strip() or "\0" in folder:
        raise BigTwoError(f"{quoted(folder)} is not a folder's name")
    is_mixture = rules is None and not settings
    chosen = None if is_mixture else chosen_rules("standard" if rules is None else rules, settings)
    aim = None if aim is None else one_of("aim", aim, ("payoff", "win"))
    opponent = None if against is None else _opponent(against)
    if imitate is None:
        imitate = _IMITATED_HANDS if start is None else 0

    if (sys.platform, platform.machine()) == ("darwin", "x86_64") and not find_spec("torch"):
        raise BigTwoError(
            "training needs PyTorch 2.6 or later, which has no wheel for Intel Macs: train on"
            " another machine, or with an arm64 Python if this Mac has Apple silicon"
        )
    from bigtwo.train import Settings, opened_run

    if width is None and start is None:
        width = _WIDTH
    kept = Settings(chosen, aim, opponent, start, imitate, width, every, seed)
    with opened_run(Path(folder), kept, hands, threads, device) as run:
        if run.hands and not as_json:
            print(f"Resuming after {run.hands:,} hands.", flush=True)
        with progress_bar("Training", max(hands - run.hands, 0)) as advance:
            for report in run.train(advance, _warn):
                if not as_json:
                    print(_line(report, name_of(run.opponent)), flush=True)
    if as_json:
        log = [report._asdict() for report in run.reports]
        print_json({"weights": str(run.folder.weights), "hands": run.hands, "log": log})
    else:
        print(f"The weights are in {printable(str(run.folder.weights))}")


def _warn(message: str) -> None:
    print(f"bigtwo: {printable(message)}", file=sys.stderr, flush=True)


def _opponent(text: str) -> Player:
    (player,) = load_players([text])
    if is_built_in(player) and player.name in SEARCHING_BOTS:
        raise BigTwoError(f"--against takes a player that does not search, not {quoted(text)}")
    return player


def _line(report: Report, opponent: str) -> str:
    line = (
        f"{report.hands:,} hands, {report.seconds:,.0f} s: {report.payoff:+.2f} a hand against"
        f" {opponent} ({report.payoff_low:+.2f} to {report.payoff_high:+.2f}),"
        f" {report.win_rate:.1%} wins"
    )
    if report.gain is not None:
        line += (
            f", {report.gain:+.2f} on the last report"
            f" ({report.gain_low:+.2f} to {report.gain_high:+.2f})"
        )
    return line
