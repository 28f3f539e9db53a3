"""`bigtwo compare`: whether one player is better than another, with an exit code that says so."""

from typing import Annotated

import typer

import bigtwo as bt
from bigtwo._players import PLAYER_FORMS
from bigtwo._runs import load_entrants
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._cluster import executor_at
from bigtwo.cli._measuring import json_interval, players_running
from bigtwo.cli._output import attributes, print_json, progress_bar

_NOT_BETTER = 1


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help=f"The player on trial: {PLAYER_FORMS}.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The player that it has to beat.")],
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PLAYER",
            help="Who fills the other seats; by default heuristic. Give one, or one for each.",
        ),
    ] = None,
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    deals: Annotated[int, typer.Option(metavar="N", help="Both play each in every seat.")] = 1000,
    sequential: Annotated[
        bool, typer.Option("--sequential", help="Stop as soon as the answer is clear.")
    ] = False,
    seed: _flags.Seed = 0,
    threads: _flags.Threads = 1,
    aim: _flags.Aim = "payoff",
    simulations: _flags.Simulations = None,
    move_seconds: _flags.MoveSeconds = None,
    scheduler: _flags.Scheduler = None,
    as_json: _flags.Json = False,
) -> None:
    """Test whether A is better than B. The exit code is 0 if it is, and else 1."""
    with players_running(keeps_stdout_clean=as_json):
        first, second, *others = load_entrants([a, b, *(field or ["heuristic"])], aim, simulations)
        chosen = chosen_rules(rules, settings)
        with executor_at(scheduler) as executor, progress_bar("Playing", deals) as advance:
            result = bt.compare(
                first,
                second,
                others,
                chosen,
                deals,
                seed,
                threads,
                executor,
                sequential=sequential,
                move_seconds=move_seconds,
                progress=advance,
            )
    if as_json:
        report = attributes(result, "names mean_payoff difference p_value is_better sequential")
        report |= attributes(result, "deals hands seed overruns faults first_fault")
        print_json(report | {"interval": json_interval(result.interval), "rules": result.rules})
    else:
        print(result)
    if not result.is_better:
        raise typer.Exit(_NOT_BETTER)
