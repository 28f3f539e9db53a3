"""`bigtwo simulate`: any number of hands, kept only as totals or streamed to a file."""

from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from time import perf_counter
from typing import Annotated, Any, Self

import numpy as np
import typer

from bigtwo._base import check_is_new, counted, reserved, whole
from bigtwo._players import split_players
from bigtwo._runs import Batch, Played, exported, in_chunks, load_entrants
from bigtwo.cli import _flags
from bigtwo.cli._arguments import chosen_rules
from bigtwo.cli._cluster import executor_at
from bigtwo.cli._measuring import players_running
from bigtwo.cli._output import figure, make_console, plain_table, print_json, progress_bar

MAX_GAMES = 10**15


def simulate(
    rules: _flags.Rules = "standard",
    settings: _flags.Set = None,
    games: Annotated[int, typer.Option(metavar="N", help="Hands to play.")] = 100_000,
    bots: Annotated[
        str, typer.Option(metavar="PLAYER[,PLAYER...]", help="One for all seats, or one a seat.")
    ] = "random",
    seed: _flags.Seed = 0,
    threads: _flags.Threads = 1,
    scheduler: _flags.Scheduler = None,
    export: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write every deal and move to a new Parquet file."),
    ] = None,
    as_json: _flags.Json = False,
) -> None:
    """Play many hands between bots, and show who won and how fast."""
    chosen, all_games = chosen_rules(rules, settings), range(whole("games", games, 1, MAX_GAMES))
    with ExitStack() as stack:
        stack.enter_context(players_running(keeps_stdout_clean=as_json))
        players = load_entrants(split_players(bots), "payoff", None)
        seated = players[0] if len(players) == 1 else players
        batch = Batch.checked(chosen, seated, seed, threads, export is not None)
        executor = stack.enter_context(executor_at(scheduler))
        advance, began = stack.enter_context(progress_bar("Playing", games)), perf_counter()
        if export is not None:
            parts = _exporting(batch, all_games, executor, export)
        elif executor is None:
            parts = (_Totals.of(played) for played in batch.chunks(all_games))
        else:
            work, fewest = partial(_totals_of, batch), batch.fewest_games(is_shared=True)
            parts = in_chunks(
                work, all_games, smallest=fewest, largest=games, threads=threads, executor=executor
            )
        with closing(parts):
            totals = _Totals(0, 0, [0] * len(batch.bots), [0] * len(batch.bots))
            for part in parts:
                totals += part
                advance(part.games)
        seconds = perf_counter() - began
    (print_json if as_json else _show)(_report(batch, totals, seconds))


@dataclass(frozen=True)
class _Totals:
    """Totals as Python integers, which cannot overflow."""

    games: int
    turns: int
    wins: list[int]
    payoffs: list[int]

    @classmethod
    def of(cls, played: Played) -> Self:
        seats = range(played.payoffs.shape[1])
        return cls(
            len(played.turns),
            int(played.turns.sum(dtype=np.int64)),
            [int(np.count_nonzero(played.winner == seat)) for seat in seats],
            [int(played.payoffs[:, seat].sum()) for seat in seats],
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.games + other.games,
            self.turns + other.turns,
            list(map(add, self.wins, other.wins)),
            list(map(add, self.payoffs, other.payoffs)),
        )


def _totals_of(batch: Batch, start: int, stop: int) -> _Totals:
    """A worker's task: it may be long, since only totals come back."""
    return reduce(add, map(_Totals.of, batch.chunks(range(start, stop))))


def _exporting(
    batch: Batch, games: range, executor: Executor | None, path: str
) -> Generator[_Totals, None, None]:
    bots = [bot.name for bot in batch.bots]
    settings, first = {"rules": batch.rules.to_dict(), "seed": str(batch.seed), "bots": bots}, 0
    with reserved(path):
        check_is_new(path)
        with exported(path, settings) as append, closing(batch.chunks(games, executor)) as chunks:
            for played in chunks:
                append(batch.seed, first, played)
                first += len(played.turns)
                yield _Totals.of(played)


def _report(batch: Batch, totals: _Totals, seconds: float) -> dict[str, Any]:
    games = totals.games
    return {
        "games": games,
        "seed": batch.seed,
        "threads": batch.threads,
        "bots": [bot.name for bot in batch.bots],
        "wins": totals.wins,
        "no_winner": games - sum(totals.wins),
        "win_rate": [wins / games for wins in totals.wins],
        "mean_payoff": [payoff / games for payoff in totals.payoffs],
        "mean_turns": totals.turns / games,
        "seconds": seconds,
        "games_per_second": games / seconds,
        "turns_per_second": totals.turns / seconds,
        "rules": batch.rules,
    }


def _show(report: dict[str, Any]) -> None:
    console = make_console()
    by_seat = zip(
        *(report[key] for key in ("bots", "wins", "win_rate", "mean_payoff")), strict=True
    )
    rows = [
        (str(seat), bot, f"{wins:,}", f"{rate:.2%}", f"{payoff:+,.3f}")
        for seat, (bot, wins, rate, payoff) in enumerate(by_seat)
    ]
    headers = "seat", "bot", "wins", "win rate", "mean payoff"
    console.print(plain_table(headers, rows, text_columns=2))
    print()
    if report["no_winner"]:
        print(f"No winner in {counted(report['no_winner'], 'game')}.")
    print(f"{counted(report['games'], 'game')}, {report['mean_turns']:.1f} turns on average.")
    print(
        f"{report['seconds']:.2f} s: {figure(report['games_per_second'])} games and"
        f" {figure(report['turns_per_second'])} turns a second."
    )
