"""`bigtwo compare`: whether one player is better than another, with an exit code that says so."""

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
    rules: RulesOption = "standard",
    settings: SetOption = None,
    deals: Annotated[int, typer.Option(metavar="N", help="Both play each in every seat.")] = 1000,
    sequential: Annotated[
        bool, typer.Option("--sequential", help="Stop as soon as the answer is clear.")
    ] = False,
    seed: SeedOption = 0,
    threads: ThreadsOption = 1,
    aim: AimOption = "payoff",
    simulations: SimulationsOption = None,
    move_seconds: MoveSecondsOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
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
        print_json(_report(result))
    else:
        print(result)
    if not result.is_better:
        raise typer.Exit(_NOT_BETTER)


def _report(result: bt.Comparison) -> dict[str, Any]:
    keys = "names mean_payoff difference p_value is_better sequential deals hands seed"
    report = {key: getattr(result, key) for key in f"{keys} overruns faults first_fault".split()}
    return report | {"interval": json_interval(result.interval), "rules": result.rules.to_dict()}
