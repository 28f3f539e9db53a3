"""`arena`: a fair measure of players, who each play every seat of every deal."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.checks import checked_progress, one_for_each_seat, one_of
from bigtwo._base.files import check_is_new, reserved
from bigtwo._base.text import counted, printable
from bigtwo._match.sheet import checked_names
from bigtwo._players.bots import Player
from bigtwo._records.format import Record
from bigtwo._records.store import write_while_played
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.scoring import payoff_range
from bigtwo._runs.contest import Chunk, Contest, checked_deals, originals, rotations
from bigtwo._runs.entrants import as_entrant
from bigtwo._runs.estimates import Interval, Sums, estimate, win_rate
from bigtwo._runs.export import exported
from bigtwo._runs.referee import Lapses
from bigtwo._runs.shown import Shown, lapse_notes, points, points_range

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_PAYOFFS_KEPT = 32_000_000


@dataclass(frozen=True, repr=False)
class ArenaResult(Shown):
    """What `arena` gives. Each tuple is in the order of the players; intervals are 95%.

    `==` ignores `seconds_per_move`, `payoffs`, `overruns` and `first_fault`.
    """

    rules: Rules
    deals: int
    seed: int
    names: tuple[str, ...]
    """No two are alike: the second "greedy" is "greedy#2"."""
    mean_payoff: tuple[float, ...]
    payoff_interval: tuple[Interval, ...]
    win_rate: tuple[float, ...]
    win_interval: tuple[Interval, ...]
    seconds_per_move: tuple[float, ...] = field(compare=False)
    line_ups: tuple[tuple[int, ...], ...]
    """For each line-up, the number of the player in each seat."""
    payoffs: NDArray[np.int64] | None = field(compare=False)
    """(deals, line-ups, players); None where that would be over 32,000,000 numbers."""
    overruns: tuple[int, ...] = field(compare=False)
    """The moves that took longer than `move_seconds`."""
    faults: tuple[int, ...]
    """The hands forfeited by an error or an illegal move, under `move_seconds`."""
    first_fault: str | None = field(compare=False)

    @property
    def hands(self) -> int:
        """Each deal is played once by each line-up."""
        return self.deals * len(self.line_ups)

    def to_dict(self) -> dict[str, list[Any]]:
        """Columns for pandas or polars, with a row for each player."""
        return {
            "name": list(self.names),
            "mean_payoff": list(self.mean_payoff),
            "payoff_low": [low for low, _ in self.payoff_interval],
            "payoff_high": [high for _, high in self.payoff_interval],
            "win_rate": list(self.win_rate),
            "win_low": [low for low, _ in self.win_interval],
            "win_high": [high for _, high in self.win_interval],
            "seconds_per_move": list(self.seconds_per_move),
            "overruns": list(self.overruns),
            "faults": list(self.faults),
        }

    def __repr__(self) -> str:
        payoffs = zip(self.names, self.mean_payoff, strict=True)
        summary = ", ".join(f"{name!r} {points(payoff)}" for name, payoff in payoffs)
        return f"<ArenaResult: {counted(self.deals, 'deal')}, {summary}>"

    def _rows(self) -> list[list[str]]:
        return [["player", "payoff", "95% interval", "wins", "95% interval", "time a move"]] + [
            [
                name,
                points(self.mean_payoff[player]),
                points_range(self.payoff_interval[player]),
                f"{self.win_rate[player]:.1%}",
                "{:.1%} to {:.1%}".format(*self.win_interval[player]),
                _duration(self.seconds_per_move[player]),
            ]
            for player, name in enumerate(self.names)
        ]

    def _notes(self) -> list[str]:
        return lapse_notes(self.names, self.overruns, self.faults, self.first_fault)


def arena(
    players: Iterable[str | Player],
    rules: RulesLike = "standard",
    deals: int = 1000,
    seed: int = 0,
    threads: int = 1,
    executor: Executor | None = None,
    *,
    seating: Literal["fair", "rotate", "all"] = "fair",
    move_seconds: float | None = None,
    save: str | os.PathLike[str] | None = None,
    export: str | os.PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
) -> ArenaResult:
    """Play each deal with each player in every seat.

    Args:
        players: One for each seat: a built-in bot or its name, a `Network`, a `Batched`, a
            `Program`, or any callable from a `View` to a move.
        rules: The rules, or a preset's name.
        deals: The number of deals. Deal i is game i of `simulate` with the same seed.
        seed: Fixes the deals, and the moves of the built-in bots.
        threads: The threads to play on. Only built-in bots and programs use them.
        executor: Any `concurrent.futures.Executor`, to spread the deals over.
        seating: "rotate" keeps the order round the table, and "all" plays every order. "fair" is
            "rotate" for two players, or for one against copies of another, and else "all".
        move_seconds: The time limit for a move. If it is set, a player that fails forfeits the
            hand, and the result counts such faults and the moves that were late.
        save: A new file for a record of every hand. A run that is stopped keeps those so far.
        export: A new Parquet file for every deal and move.
        progress: Is called now and then with the number of deals played since its last call.

    Raises:
        BigTwoError: If an argument is out of range, a file to write is not empty, or a player
            fails. The message then says how to repeat that hand.
        IllegalMoveError: If a player makes an illegal move.
    """
    rules = as_rules(rules)
    entrants = [*map(as_entrant, one_for_each_seat("players", players, rules.players))]
    order, all_deals = tuple(range(rules.players)), checked_deals(deals)
    seating_name = one_of("seating", seating, ("fair", "rotate", "all"))
    most_copies = max(Counter(originals([each.load() for each in entrants])).values())
    is_all = seating_name == "all" or (seating_name == "fair" and most_copies < rules.players - 1)
    line_ups = permutations(order) if is_all else rotations(order)
    contest = Contest.checked(rules, entrants, line_ups, seed, threads, move_seconds)
    contest = replace(contest, is_recorded=save is not None or export is not None)
    totals, advance = _Totals(contest, len(all_deals)), checked_progress(progress)

    if save is not None:
        by_seat = map(contest.names_by_seat, range(len(contest.line_ups)))
        names = [checked_names(each, rules.players) for each in by_seat]

    def records() -> Iterator[Record]:
        for chunk in chunks:
            totals.add(chunk)
            recorded, first = sorted(chunk.recorded.items()), chunk.deals.start
            for line_up, played in recorded if export is not None else ():
                more = _line_up_columns(contest, line_up, len(chunk.deals))
                append(contest.seed, first, played, **more)
            if save is not None:
                games = (played.games(rules, contest.seed, first) for _, played in recorded)
                for one_deal in zip(*games, strict=True):
                    yield from map(Record, one_deal, names)
            advance(len(chunk.deals))

    with ExitStack() as stack:
        for path in save, export:
            if path is not None:
                stack.enter_context(reserved(path))
                check_is_new(os.fsdecode(path))
        if export is not None:
            settings = {"rules": rules.to_dict(), "seed": str(contest.seed)}
            append = stack.enter_context(exported(export, settings))
        chunks = stack.enter_context(closing(contest.chunks(all_deals, executor)))
        if save is None:
            list(records())
        else:
            write_while_played(os.fsdecode(save), records())
    return totals.result()


def _line_up_columns(contest: Contest, line_up: int, deals: int) -> dict[str, Any]:
    names = enumerate(contest.names_by_seat(line_up))
    players = {f"player_{seat}": [printable(name)] * deals for seat, name in names}
    return {"line_up": np.full(deals, line_up, np.int8), **players}


class _Totals:
    """Totals by player over the chunks so far."""

    def __init__(self, contest: Contest, deals: int) -> None:
        self._contest, players = contest, len(contest.entrants)
        self._seats = np.argsort(contest.line_ups, axis=1)
        self._payoffs, self._wins = [Sums()] * players, [Sums()] * players
        self._seconds, self._moves = np.zeros(players), np.zeros(players, np.int64)
        self._lapses = Lapses.none(players)
        self._by_deal = None
        if deals * self._seats.size <= MAX_PAYOFFS_KEPT:
            self._by_deal = np.empty((deals, *self._seats.shape), np.int64)

    def add(self, chunk: Chunk) -> None:
        line_ups = np.arange(len(self._seats))
        for player, seats in enumerate(self._seats.T):
            payoffs, wins = chunk.payoffs[:, line_ups, seats], chunk.winners == seats
            self._payoffs[player] = self._payoffs[player].plus(Sums.of(payoffs.sum(axis=1)))
            self._wins[player] = self._wins[player].plus(Sums.of(wins.sum(axis=1)))
            if self._by_deal is not None:
                self._by_deal[chunk.deals.start : chunk.deals.stop, :, player] = payoffs
        self._seconds += chunk.seconds
        self._moves += chunk.moves
        self._lapses = self._lapses.plus(chunk.lapses)

    def result(self) -> ArenaResult:
        contest, hands = self._contest, len(self._seats)
        is_one_bot = contest.are_one_bot(range(len(contest.entrants)))
        bounds = None if is_one_bot else payoff_range(contest.rules)
        payoffs = [estimate(sums, hands, bounds) for sums in self._payoffs]
        wins = [
            estimate(sums, hands, None) if is_one_bot else win_rate(sums, *self._seats.shape)
            for sums in self._wins
        ]
        return ArenaResult(
            contest.rules,
            self._wins[0].deals,
            contest.seed,
            contest.names,
            mean_payoff=tuple(each.mean for each in payoffs),
            payoff_interval=tuple(each.interval for each in payoffs),
            win_rate=tuple(each.mean for each in wins),
            win_interval=tuple((max(low, 0.0), min(high, 1.0)) for _, (low, high), _ in wins),
            seconds_per_move=tuple((self._seconds / np.maximum(self._moves, 1)).tolist()),
            line_ups=contest.line_ups,
            payoffs=self._by_deal,
            **self._lapses._asdict(),
        )


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.2f} {unit}"
