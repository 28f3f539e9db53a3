"""`arena`: a fair measure of players, who each play every seat of every deal."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import reduce
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

import numpy as np

from bigtwo._base.checks import checked_seed, checked_threads, one_for_each_seat, whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.text import quoted
from bigtwo._core import derive_seed
from bigtwo._hand.game import Game
from bigtwo._players.bots import Bot, Played, Player, as_player, play_games, seeded_for_seat
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._runs.arena_result import ArenaResult, Sums
from bigtwo._runs.executors import Work, in_chunks
from bigtwo._runs.simulate import largest_chunk

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_DEALS = 10**12

_DEALS_KEPT_AT_ONCE = 16
_T = TypeVar("_T")


def arena(
    players: Iterable[str | Player],
    rules: RulesLike = "standard",
    deals: int = 1000,
    seed: int = 0,
    threads: int = 1,
    executor: Executor | None = None,
) -> ArenaResult:
    """Play each deal once for each rotation of `players` through the seats.

    A player is a built-in bot, its name, or any callable from a `View` to a move. One that raises
    or moves illegally stops the run, with an error that says how to repeat that hand. `threads`
    serves a line-up of built-in bots; an `executor` spreads any line-up over its workers.
    """
    contest = Contest.checked(players, rules, deals, seed, threads)
    with closing(contest.chunks(executor)) as chunks:
        return contest.result(reduce(Tally.plus, (chunk.tally for chunk in chunks)))


class Tally(NamedTuple):
    """Totals over some deals, in the order of the line-up."""

    payoffs: list[Sums]
    wins: list[Sums]
    seconds: list[float]
    moves: list[int]

    @classmethod
    def empty(cls, players: int) -> Self:
        return cls([Sums()] * players, [Sums()] * players, [0.0] * players, [0] * players)

    @property
    def deals(self) -> int:
        return self.wins[0].deals

    def plus(self, other: Tally) -> Tally:
        return Tally(
            list(map(Sums.plus, self.payoffs, other.payoffs)),
            list(map(Sums.plus, self.wins, other.wins)),
            np.add(self.seconds, other.seconds).tolist(),
            np.add(self.moves, other.moves).tolist(),
        )


class Chunk(NamedTuple):
    tally: Tally
    games: list[tuple[Game, tuple[str, ...]]]
    """Each hand with the names by seat, if the contest keeps them."""


@dataclass(frozen=True)
class Contest:
    """The checked settings of an arena. Any of its deals can be played alone, anywhere."""

    rules: Rules
    players: tuple[Player, ...]
    names: tuple[str, ...]
    deals: int
    seed: int
    threads: int
    keeps_games: bool = False

    @classmethod
    def checked(
        cls, players: Iterable[str | Player], rules: RulesLike, deals: int, seed: int, threads: int
    ) -> Self:
        rules = as_rules(rules)
        line_up = tuple(map(as_player, one_for_each_seat("players", players, rules.players)))
        names, deals = tuple(map(_name, line_up)), whole("deals", deals, 1, MAX_DEALS)
        return cls(rules, line_up, names, deals, checked_seed(seed), checked_threads(threads))

    def chunks(
        self, executor: Executor | None, play: Work[Chunk] | None = None
    ) -> Generator[Chunk, None, None]:
        """All the deals, in order. `play` stands in for this contest's own."""
        threads = self.threads if self._native_bots() else 1
        # A chunk holds the results of every rotation.
        largest = _DEALS_KEPT_AT_ONCE if self.keeps_games else largest_chunk(threads) // 2
        return in_chunks(
            play or self.play,
            range(self.deals),
            largest=largest,
            threads=threads,
            executor=executor,
        )

    def play(self, start: int, stop: int) -> Chunk:
        shifts = range(len(self.players))
        if bots := self._native_bots():
            settings = self.seed, start, stop, self.threads
            played = [play_games(self.rules, _seated(bots, by), *settings, True) for by in shifts]
            return Chunk(_tally(played), [])
        tables = [_Table(self, shift) for shift in shifts]
        games = []
        for deal in range(start, stop):
            for table in tables:
                game = table.play(deal)
                if self.keeps_games:
                    games.append((game, table.names))
        return Chunk(_tally([table.played() for table in tables]), games)

    def result(self, tally: Tally) -> ArenaResult:
        hands = len(self.players)
        win_intervals = (wins.interval(hands) for wins in tally.wins)
        times = zip(tally.seconds, tally.moves, strict=True)
        return ArenaResult(
            self.rules,
            tally.deals,
            self.seed,
            self.names,
            mean_payoff=tuple(payoffs.mean(hands) for payoffs in tally.payoffs),
            payoff_interval=tuple(payoffs.interval(hands) for payoffs in tally.payoffs),
            win_rate=tuple(wins.mean(hands) for wins in tally.wins),
            win_interval=tuple((max(low, 0.0), min(high, 1.0)) for low, high in win_intervals),
            seconds_per_move=tuple(seconds / max(moves, 1) for seconds, moves in times),
        )

    def _native_bots(self) -> list[Bot] | None:
        """The line-up, if native code can play it."""
        bots = [player for player in self.players if isinstance(player, Bot)]
        return bots if len(bots) == len(self.players) and not self.keeps_games else None


def _name(player: Player) -> str:
    name = getattr(player, "name", None)
    return name if isinstance(name, str) else getattr(player, "__name__", type(player).__name__)


def _seated(line_up: Sequence[_T], shift: int) -> tuple[_T, ...]:
    """By seat, when player i sits `shift` seats after seat i."""
    return tuple(line_up[seat - shift] for seat in range(len(line_up)))


def _tally(by_shift: Sequence[Played]) -> Tally:
    tally = Tally([], [], [], [])
    for player in range(len(by_shift)):
        sittings = [(run, (player + shift) % len(by_shift)) for shift, run in enumerate(by_shift)]
        tally.payoffs.append(Sums.of(np.sum([run.payoffs[:, s] for run, s in sittings], axis=0)))
        tally.wins.append(Sums.of(np.sum([run.winner == s for run, s in sittings], axis=0)))
        tally.seconds.append(sum(float(run.seconds[s]) for run, s in sittings))
        tally.moves.append(sum(int(run.moves[s]) for run, s in sittings))
    return tally


class _Table:
    """One rotation of a line-up, played in Python just as `play_games` would play it."""

    def __init__(self, contest: Contest, shift: int) -> None:
        self.names = _seated(contest.names, shift)
        self._rules, self._seed = contest.rules, contest.seed
        self._players = _seated(contest.players, shift)
        self._turns: list[int] = []
        self._winners: list[int] = []
        self._payoffs: list[tuple[int, ...]] = []
        self._seconds = [0.0] * len(self.names)
        self._moves = [0] * len(self.names)

    def play(self, deal: int) -> Game:
        game_seed = derive_seed(self._seed, deal)
        game, players = Game(self._rules, game_seed), self._seeded(game_seed)
        turns = 0
        while (seat := game.to_move) is not None:
            view, began = game.view(), perf_counter()
            try:
                move = players[seat](view)
            except (Exception, SystemExit) as error:
                fault = f"raised {type(error).__name__}: {error}"
                raise BigTwoError(self._report(fault, game, deal)) from error
            self._seconds[seat] += perf_counter() - began
            self._moves[seat] += 1
            try:
                game.play(move)
            except (BigTwoError, TypeError) as error:
                fault = f"made the illegal move {quoted(move)}: {error}"
                raise IllegalMoveError(self._report(fault, game, deal)) from None
            turns += 1
        outcome = game.outcome
        assert outcome is not None
        self._turns.append(turns)
        self._winners.append(-1 if outcome.winner is None else outcome.winner)
        self._payoffs.append(self._rules.score(outcome).payoffs)
        return game

    def played(self) -> Played:
        return Played(
            np.array(self._turns, np.int32),
            np.array(self._winners, np.int8),
            np.array(self._payoffs, np.int64),
            np.array(self._seconds),
            np.array(self._moves, np.int64),
        )

    def _seeded(self, game_seed: int) -> list[Player]:
        return [seeded_for_seat(each, game_seed, seat) for seat, each in enumerate(self._players)]

    def _report(self, fault: str, game: Game, deal: int) -> str:
        seat, game_seed = game.to_move, derive_seed(self._seed, deal)
        assert seat is not None
        seats = ", ".join(
            repr(player) if isinstance(player, Bot) else name
            for player, name in zip(self._seeded(game_seed), self.names, strict=True)
        )
        return (
            f"{self.names[seat]} in seat {seat} {fault} (turn {len(game.history) + 1} of deal"
            f" {deal + 1}). To repeat it, play Game(rules, seed={game_seed}) with the seats {seats}"
        )
