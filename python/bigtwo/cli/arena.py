"""`bigtwo arena`: built-in bots and users' own, measured against each other."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, cast

import typer

import bigtwo as bt
from bigtwo._base import counted, printable
from bigtwo._players import PLAYER_FORMS
from bigtwo._runs import load_entrants
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._cluster import executor_at
from bigtwo.cli._measuring import json_interval, players_running
from bigtwo.cli._output import attributes, print_json, progress_bar


def arena(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"One a seat: {PLAYER_FORMS}.")
    ],
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Each is played once by each line-up.")
    ] = 1000,
    seed: _flags.Seed = 0,
    threads: _flags.Threads = 1,
    aim: _flags.Aim = "payoff",
    simulations: _flags.Simulations = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="A new file for a record of every hand.")
    ] = None,
    scheduler: _flags.Scheduler = None,
    as_json: _flags.Json = False,
    seating: Annotated[
        str,
        typer.Option(
            metavar="fair|rotate|all",
            help="Rotate the players, play every order, or rotate only where that is fair.",
        ),
    ] = "fair",
    move_seconds: _flags.MoveSeconds = None,
    export: Annotated[
        str | None, typer.Option(metavar="FILE", help="A new Parquet file for every move.")
    ] = None,
) -> None:
    """Measure players against each other, each in every seat."""
    with players_running(keeps_stdout_clean=as_json), _saying_what_was_kept(save):
        entrants, chosen = load_entrants(players, aim, simulations), chosen_rules(rules, settings)
        with executor_at(scheduler) as executor, progress_bar("Playing", deals) as advance:
            result = bt.arena(
                entrants,
                chosen,
                deals,
                seed,
                threads,
                executor,
                seating=cast(Literal["fair", "rotate", "all"], seating),
                move_seconds=move_seconds,
                save=save,
                export=export,
                progress=advance,
            )
    if as_json:
        print_json(_report(result))
    else:
        print(f"{result}\n\n{counted(result.deals, 'deal')}, {result.hands:,} hands, seed {seed}.")


@contextmanager
def _saying_what_was_kept(path: str | None) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        for note in getattr(error, "__notes__", ()):
            if path is not None and note.startswith(path):
                print(f"bigtwo: {printable(note)}", file=sys.stderr)
        raise


def _report(result: bt.ArenaResult) -> dict[str, Any]:
    players = [
        {
            "name": name,
            "mean_payoff": result.mean_payoff[player],
            "payoff_interval": json_interval(result.payoff_interval[player]),
            "win_rate": result.win_rate[player],
            "win_interval": result.win_interval[player],
            "seconds_per_move": result.seconds_per_move[player],
            "overruns": result.overruns[player],
            "faults": result.faults[player],
        }
        for player, name in enumerate(result.names)
    ]
    report = attributes(result, "deals hands seed") | {"players": players}
    return report | attributes(result, "first_fault rules")
