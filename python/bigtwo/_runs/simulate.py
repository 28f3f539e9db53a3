"""`simulate`: many hands between built-in bots, dealt and played natively."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.arrays import no_memory
from bigtwo._base.checks import checked_seed, checked_threads, flag, whole
from bigtwo._base.types import Masks
from bigtwo._core import game_seeds
from bigtwo._players.bots import Bot, native_bot
from bigtwo._players.rollout import bots_by_seat
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._runs.executors import in_chunks

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GAMES = 10**9

_GAMES_A_THREAD = 24_000
# This bounds memory, and keeps a chunk's sum of even the largest payoffs within 64 bits.
_LARGEST_CHUNK = 128_000
_GAMES_IN_FLIGHT = 600_000
# A recorded game takes some twenty times the room, and Ctrl-C waits while a chunk is exported.
_LARGEST_RECORDED_CHUNK = 16_000
_RECORDED_GAMES_IN_FLIGHT = 200_000


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What `simulate` gives: arrays with a row for each game.

    Attributes:
        rules: The rules that were played.
        seed: The seed of the run.
        turns: (games,): the number of moves, passes included.
        winner: (games,): the seat that went out first, or -1.
        payoffs: (games, players)
        hands: (games, players): the cards dealt, as masks. It and the rest are None unless the run
            was recorded.
        moves: Game i had the moves `moves[offsets[i]:offsets[i + 1]]`, as masks with a pass as 0.
        seats: The seat that made each move.
        offsets: (games + 1,)
    """

    rules: Rules
    seed: int
    turns: NDArray[np.int32]
    winner: NDArray[np.int8]
    payoffs: NDArray[np.int64]
    hands: Masks | None = None
    moves: Masks | None = None
    seats: NDArray[np.int8] | None = None
    offsets: NDArray[np.int64] | None = None

    def game_seed(self, index: int) -> int:
        """The seed with which `Game(rules, seed=...)` deals that game again."""
        return _core.derive_seed(self.seed, whole("index", index, 0, len(self) - 1))

    def to_dict(self) -> dict[str, Any]:
        """Columns with a row for each game, which pandas and polars take as they are.

        They are `game`, `seed`, `turns`, `winner`, and `payoff_0` and on by seat. A recorded run
        adds `hand_0` and on, and `moves` and `seats` with an array in each row.
        """
        columns = game_columns(self.seed, 0, self.turns, self.winner, self.payoffs, self.hands)
        for name, turns in ("moves", self.moves), ("seats", self.seats):
            if turns is not None and self.offsets is not None:
                columns[name] = [turns[start:end] for start, end in pairwise(self.offsets.tolist())]
        return columns

    def __len__(self) -> int:
        return len(self.turns)

    def __repr__(self) -> str:
        seats = range(self.rules.players)
        wins = "/".join(f"{np.count_nonzero(self.winner == seat):,}" for seat in seats)
        return f"<Simulation: {len(self):,} games, seed {self.seed}, wins {wins}>"


class Recording(NamedTuple):
    """The deals and the turns of some games, as `Simulation` has them."""

    hands: Masks
    moves: Masks
    seats: NDArray[np.int8]


class Played(NamedTuple):
    """Some games. Arrays by seat are stored seat after seat, which is quicker to sum over games."""

    turns: NDArray[np.int32]
    winner: NDArray[np.int8]
    payoffs: NDArray[np.int64]
    seconds: NDArray[np.float64]
    """By seat, the time that its moves took, if they were timed."""
    moves: NDArray[np.int64]
    """By seat, the number of those moves."""
    recording: Recording | None = None

    @classmethod
    def of(cls, results: _core._Results, turns: _core._Turns | None = None) -> Self:
        """From native code's flat arrays."""
        lengths, winner, payoffs, hands, seconds, moves = results
        shape = len(seconds), len(lengths)
        recording = None if turns is None else Recording(hands.reshape(shape).T, *turns)
        clock = np.array(seconds), np.array(moves, np.int64)
        return cls(lengths, winner, payoffs.reshape(shape).T, *clock, recording)


@dataclass(frozen=True)
class Batch:
    """The checked settings of a simulation. Any part of it can be played alone, anywhere."""

    rules: Rules
    bots: tuple[Bot, ...]
    seed: int
    threads: int
    record: bool = False
    timed: bool = False

    @classmethod
    def checked(
        cls,
        rules: RulesLike,
        bots: str | Bot | Iterable[str | Bot],
        seed: int,
        threads: int,
        record: bool = False,
    ) -> Self:
        rules = as_rules(rules)
        seated = bots_by_seat("bots", bots, rules.players)
        settings = checked_seed(seed), checked_threads(threads), flag("record", record)
        return cls(rules, seated, *settings)

    def play(self, start: int, stop: int) -> Played:
        """Deals, plays and scores games `start` to `stop - 1`."""
        bots, games = [native_bot(each) for each in self.bots], (start, stop)
        results, turns = _core.simulate(
            self.rules._native, bots, self.seed, games, self.threads, self.timed, self.record
        )
        return Played.of(results, turns if self.record else None)

    def chunks(
        self, games: range, executor: Executor | None = None
    ) -> Generator[Played, None, None]:
        return in_chunks(
            self.play,
            games,
            largest=_LARGEST_RECORDED_CHUNK if self.record else largest_chunk(self.threads),
            threads=self.threads,
            executor=executor,
            items_in_flight=_RECORDED_GAMES_IN_FLIGHT if self.record else _GAMES_IN_FLIGHT,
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
    *,
    record: bool = False,
) -> Simulation:
    """Deal, play and score many hands between built-in bots.

    Args:
        rules: The rules, or a preset's name.
        games: The number of hands, up to a billion.
        bots: A built-in bot or its name, or one for each seat.
        seed: Game i depends on this and i alone, and so on neither `threads` nor `executor`.
        threads: The threads to play on. With an executor, each of its tasks has as many.
        executor: Any `concurrent.futures.Executor`, to spread the games over.
        record: Whether to keep every deal and move too.

    Raises:
        BigTwoError: If an argument is out of range, or the results do not fit in memory.
    """
    batch = Batch.checked(rules, bots, seed, threads, record)
    games = whole("games", games, 0, MAX_GAMES)
    try:
        played = batch.play(0, games) if executor is None else _gathered(batch, games, executor)
        recorded = () if played.recording is None else (*played.recording, offsets(played.turns))
    except MemoryError:
        megabytes = games * (4 + 1 + 8 * batch.rules.players) / 1e6
        size = "with their moves" if record else f"({megabytes:,.0f} MB)"
        raise no_memory(
            f"the results of {games:,} games {size}",
            "play fewer at a time, or use `bigtwo simulate`, which keeps only totals or streams"
            " to a file",
        ) from None
    return Simulation(batch.rules, batch.seed, *played[:3], *recorded)


def offsets(turns: NDArray[np.int32]) -> NDArray[np.int64]:
    """Where each game's turns start, and where the last ends."""
    starts = np.zeros(len(turns) + 1, np.int64)
    np.cumsum(turns, dtype=np.int64, out=starts[1:])
    return starts


def game_columns(
    seed: int,
    first: int,
    turns: NDArray[np.int32],
    winner: NDArray[np.int8],
    payoffs: NDArray[np.int64],
    hands: Masks | None,
) -> dict[str, Any]:
    """The columns that have one number a game, for the games of a seed's batch from `first` on."""
    stop = first + len(turns)
    return {
        "game": np.arange(first, stop, dtype=np.int64),
        "seed": game_seeds(seed, first, stop),
        "turns": turns,
        "winner": winner,
        **{f"payoff_{seat}": column for seat, column in enumerate(payoffs.T)},
        **{f"hand_{seat}": column for seat, column in enumerate(() if hands is None else hands.T)},
    }


def _gathered(batch: Batch, games: int, executor: Executor) -> Played:
    """All the games, from an executor's chunks."""
    none, players = batch.play(0, 0), batch.rules.players
    turns, winner = np.empty(games, np.int32), np.empty(games, np.int8)
    payoffs = np.empty((games, players), np.int64, order="F")
    start, recordings = 0, [none.recording]
    with closing(batch.chunks(range(games), executor)) as chunks:
        for played in chunks:
            rows = slice(start, start + len(played.turns))
            turns[rows], winner[rows], payoffs[rows] = played[:3]
            recordings += [played.recording] * batch.record
            start = rows.stop
    parts = zip(*filter(None, recordings), strict=True)
    recording = Recording(*map(np.concatenate, parts)) if batch.record else None
    return Played(turns, winner, payoffs, none.seconds, none.moves, recording)
