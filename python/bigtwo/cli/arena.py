"""`bigtwo arena`: built-in bots and users' own, measured against each other."""

import importlib
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, cast

import typer

import bigtwo as bt
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import counted, fold_name, listed, quoted, suggestion
from bigtwo._players.bots import Aim, Player
from bigtwo._records.format import Record
from bigtwo._records.store import write_records
from bigtwo._runs.arena import Chunk, Contest, Tally
from bigtwo._runs.arena_result import HEADERS, ArenaResult
from bigtwo.cli._cluster import SchedulerOption, executor_at
from bigtwo.cli._rules_arguments import chosen_rules
from bigtwo.cli._shared import (
    AimOption,
    JsonOption,
    RulesOption,
    SeedOption,
    SetOption,
    SimulationsOption,
    ThreadsOption,
    check_is_new,
    make_console,
    plain_table,
    print_json,
    progress_bar,
)


def arena(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER", help=f"One a seat: {listed([*bt.BOTS, 'module:function'])}."
        ),
    ],
    rules: RulesOption = "standard",
    settings: SetOption = None,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Each is played once for each rotation.")
    ] = 1000,
    seed: SeedOption = 0,
    threads: ThreadsOption = 1,
    aim: AimOption = "payoff",
    simulations: SimulationsOption = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="A new file for a record of every hand.")
    ] = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure players against each other, rotated through the seats."""
    if save is not None:
        check_is_new(save)
    line_up = partial(_line_up, players, cast(Aim, aim), simulations, os.getcwd())
    # What a user's bot prints must not end up in the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        contest = Contest.checked(line_up(), chosen_rules(rules, settings), deals, seed, threads)
        names = tuple(name if ":" in name else fold_name(name) for name in players)
        contest = replace(contest, names=names, keeps_games=save is not None)
        # Workers import a user's bot by its name, so it need not pickle.
        play = partial(_play, replace(contest, players=()), line_up) if scheduler else None
        with (
            executor_at(scheduler) as executor,
            progress_bar("Playing", deals) as advance,
            closing(contest.chunks(executor, play)) as chunks,
        ):
            result = contest.result(_tallied(contest, chunks, advance, save))
    if as_json:
        print_json(_report(result))
    else:
        make_console().print(plain_table(HEADERS, result._rows()))
        print(f"\n{counted(result.deals, 'deal')}, {result.hands:,} hands, seed {result.seed}.")


def _line_up(names: list[str], aim: Aim, simulations: int | None, folder: str) -> list[Player]:
    bt.bot("expert", aim=aim, simulations=simulations)  # Checked even if no player uses them.
    return [
        _imported(name, folder) if ":" in name else _built_in(name, aim, simulations)
        for name in names
    ]


def _built_in(name: str, aim: Aim, simulations: int | None) -> Player:
    if fold_name(name) not in bt.BOTS:
        raise BigTwoError(
            f"a player is {listed([*bt.BOTS, 'module:function'])},"
            f" not {quoted(name)}{suggestion(name, bt.BOTS)}"
        )
    name = fold_name(name)
    return bt.bot(name, aim=aim, simulations=simulations if name == "expert" else None)


def _imported(name: str, folder: str) -> Player:
    module, _, attribute = name.rpartition(":")
    if not (module and attribute):
        raise BigTwoError(f"a bot of your own is module:function, not {quoted(name)}")
    if module.endswith(".py"):
        path = Path(folder, module)
        folder, module = str(path.parent), path.stem
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        player: Player = attrgetter(attribute)(importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise BigTwoError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not callable(player):
        raise BigTwoError(f"{name} must be callable, not {type(player).__name__}")
    return player


def _play(contest: Contest, line_up: Callable[[], list[Player]], start: int, stop: int) -> Chunk:
    return replace(contest, players=tuple(line_up())).play(start, stop)


def _tallied(
    contest: Contest, chunks: Iterator[Chunk], advance: Callable[[int], None], save: str | None
) -> Tally:
    total = Tally.empty(len(contest.players))

    def records() -> Iterator[Record]:
        nonlocal total
        for chunk in chunks:
            total = total.plus(chunk.tally)
            advance(chunk.tally.deals)
            yield from (Record(game, names) for game, names in chunk.games)

    if save is None:
        list(records())
    else:
        write_records(save, records())
    return total


def _report(result: ArenaResult) -> dict[str, Any]:
    players = [
        {
            "name": name,
            "mean_payoff": result.mean_payoff[player],
            "payoff_interval": [
                end if math.isfinite(end) else None for end in result.payoff_interval[player]
            ],
            "win_rate": result.win_rate[player],
            "win_interval": result.win_interval[player],
            "seconds_per_move": result.seconds_per_move[player],
        }
        for player, name in enumerate(result.names)
    ]
    return {
        "deals": result.deals,
        "hands": result.hands,
        "seed": result.seed,
        "players": players,
        "rules": result.rules.to_dict(),
    }
