"""`simulate`: many hands between built-in bots, dealt and played natively."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from bigtwo import _core
from bigtwo._base.checks import checked_seed, checked_threads, sequence, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._players.bots import Bot, Played, as_bot, play_games
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._runs.executors import in_chunks

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

MAX_GAMES = 10**9

_GAMES_A_THREAD = 24_000
# This bounds memory, and keeps a chunk's sum of even the largest payoffs within 64 bits.
_LARGEST_CHUNK = 128_000
_WORKING_BYTES = 100_000_000
_WORKING_BYTES_A_GAME = 300
_GAMES_IN_FLIGHT = 600_000


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What `simulate` gives: arrays with a row for each game."""

    __module__ = "bigtwo"

    rules: Rules
    seed: int
    turns: NDArray[np.int32]
    """(games,): the number of moves, passes included."""
    winner: NDArray[np.int8]
    """(games,): the seat that went out first, or -1."""
    payoffs: NDArray[np.int64]
    """(games, players)"""

    def game_seed(self, index: int) -> int:
        """The seed with which `Game(rules, seed=...)` deals that game again."""
        return _core.derive_seed(self.seed, whole("index", index, 0, len(self) - 1))

    def __len__(self) -> int:
        return len(self.turns)

    def __repr__(self) -> str:
        seats = range(self.rules.players)
        wins = "/".join(f"{np.count_nonzero(self.winner == seat):,}" for seat in seats)
        return f"<Simulation: {len(self):,} games, seed {self.seed}, wins {wins}>"


@dataclass(frozen=True)
class Batch:
    """The checked settings of a simulation. Any part of it can be played alone, anywhere."""

    rules: Rules
    bots: tuple[Bot, ...]
    seed: int
    threads: int

    @classmethod
    def checked(
        cls, rules: RulesLike, bots: str | Bot | Iterable[str | Bot], seed: int, threads: int
    ) -> Self:
        rules = as_rules(rules)
        if isinstance(bots, str) or not isinstance(bots, Iterable):
            seated = (as_bot(bots),) * rules.players
        else:
            seated = tuple(map(as_bot, sequence("bots", bots, "bots, one for each seat")))
        if len(seated) != rules.players:
            raise BigTwoError(
                f"give one bot for all seats or one for each of {rules.players}, not {len(seated)}"
            )
        return cls(rules, seated, checked_seed(seed), checked_threads(threads))

    def play(self, start: int, stop: int) -> Played:
        return play_games(self.rules, self.bots, self.seed, start, stop, self.threads)

    def chunks(
        self, games: range, executor: Executor | None = None
    ) -> Generator[Played, None, None]:
        return in_chunks(
            self.play,
            games,
            largest=largest_chunk(self.threads),
            threads=self.threads,
            executor=executor,
            items_in_flight=_GAMES_IN_FLIGHT,
        )


def largest_chunk(threads: int) -> int:
    """The most games to play natively at once."""
    return min(_GAMES_A_THREAD * threads, _LARGEST_CHUNK)


def simulate(
    rules: RulesLike = "standard",
    games: int = 100_000,
    bots: str | Bot | Iterable[str | Bot] = "random",
    seed: int = 0,
    threads: int = 1,
    executor: Executor | None = None,
) -> Simulation:
    """Deal, play and score `games` hands between built-in bots: one for all seats, or one a seat.

    Game i depends on `seed` and i alone, so no result depends on `threads` or `executor`. With an
    executor, each of its tasks plays on `threads` threads.
    """
    batch = Batch.checked(rules, bots, seed, threads)
    games = whole("games", games, 0, MAX_GAMES)
    run = _allocated(batch, games)
    start = 0
    with closing(batch.chunks(range(games), executor)) as chunks:
        for played in chunks:
            rows = slice(start, start + len(played.turns))
            run.turns[rows], run.winner[rows] = played.turns, played.winner
            run.payoffs[rows] = played.payoffs
            start = rows.stop
    return run


def _allocated(batch: Batch, games: int) -> Simulation:
    players = batch.rules.players
    try:
        turns, winner = np.empty(games, np.int32), np.empty(games, np.int8)
        # Seat by seat, as scoring gives them: quicker to fill, and to sum over games.
        payoffs = np.empty((games, players), np.int64, order="F")
        # Native code cannot recover from a failed allocation, so try for its room as well.
        np.empty(min(games * _WORKING_BYTES_A_GAME, _WORKING_BYTES), np.uint8)
    except MemoryError:
        megabytes = games * (4 + 1 + 8 * players) / 1e6
        raise BigTwoError(
            f"there is no memory for the results of {games:,} games ({megabytes:,.0f} MB);"
            " play fewer at a time, or use `bigtwo simulate`, which keeps only totals"
        ) from None
    return Simulation(batch.rules, batch.seed, turns, winner, payoffs)
