"""`bigtwo tournament`: ratings for any number of players."""

from typing import Annotated, Any

import typer

import bigtwo as bt
from bigtwo._players import PLAYER_FORMS
from bigtwo._runs import load_entrants
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._cluster import executor_at
from bigtwo.cli._measuring import json_interval, players_running
from bigtwo.cli._output import attributes, print_json, progress_bar


def tournament(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"Two or more: {PLAYER_FORMS}.")
    ],
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    deals: Annotated[int, typer.Option(metavar="N", help="Every pair plays each.")] = 1000,
    seed: _flags.Seed = 0,
    threads: _flags.Threads = 1,
    aim: _flags.Aim = "payoff",
    simulations: _flags.Simulations = None,
    move_seconds: _flags.MoveSeconds = None,
    save: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Kept up to date. The same command goes on from it."),
    ] = None,
    scheduler: _flags.Scheduler = None,
    as_json: _flags.Json = False,
) -> None:
    """Rate players in points a hand, by playing every pair on the same deals."""
    with players_running(keeps_stdout_clean=as_json):
        entrants, chosen = load_entrants(players, aim, simulations), chosen_rules(rules, settings)
        with executor_at(scheduler) as executor, progress_bar("Playing", deals) as advance:
            result = bt.tournament(
                entrants,
                chosen,
                deals,
                seed,
                threads,
                executor,
                move_seconds=move_seconds,
                save=save,
                progress=advance,
            )
    if as_json:
        print_json(_report(result))
    else:
        print(result)


def _report(result: bt.Tournament) -> dict[str, Any]:
    players = [
        {
            "name": name,
            "rating": result.ratings[name],
            "interval": json_interval(result.intervals[name]),
            "overruns": result.overruns[name],
            "faults": result.faults[name],
        }
        for name in result.names
    ]
    report = attributes(result, "deals hands seed") | {"players": players}
    return report | {"matrix": result.matrix.tolist()} | attributes(result, "first_fault rules")
