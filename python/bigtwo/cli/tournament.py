"""`bigtwo tournament`: ratings for any number of players."""

from typing import Annotated, Any

import typer

import bigtwo as bt
from bigtwo._players import PLAYER_FORMS
from bigtwo._runs import load_entrants
from bigtwo.cli._cluster import SchedulerOption, executor_at
from bigtwo.cli._measuring import MoveSecondsOption, json_interval, players_running
from bigtwo.cli._rules_arguments import chosen_rules
from bigtwo.cli._shared import (
    AimOption,
    JsonOption,
    RulesOption,
    SeedOption,
    SetOption,
    SimulationsOption,
    ThreadsOption,
    print_json,
    progress_bar,
)


def tournament(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"Two or more: {PLAYER_FORMS}.")
    ],
    rules: RulesOption = "standard",
    settings: SetOption = None,
    deals: Annotated[int, typer.Option(metavar="N", help="Every pair plays each.")] = 1000,
    seed: SeedOption = 0,
    threads: ThreadsOption = 1,
    aim: AimOption = "payoff",
    simulations: SimulationsOption = None,
    move_seconds: MoveSecondsOption = None,
    save: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Kept up to date. The same command goes on from it."),
    ] = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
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
    return {
        "deals": result.deals,
        "hands": result.hands,
        "seed": result.seed,
        "players": players,
        "matrix": result.matrix.tolist(),
        "first_fault": result.first_fault,
        "rules": result.rules.to_dict(),
    }
