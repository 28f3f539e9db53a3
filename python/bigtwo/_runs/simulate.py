"""`simulate`: many hands dealt and played natively."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.arrays import no_memory
from bigtwo._base.checks import checked_seed, checked_threads, flag, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.types import Masks
from bigtwo._core import game_seeds
from bigtwo._hand.game import Game
from bigtwo._players.adapters import raised_where
from bigtwo._players.bots import Player
from bigtwo._players.seating import Seating, players_by_seat, seating_of
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._runs.entrants import Entrant, as_entrant
from bigtwo._runs.executors import in_chunks
from bigtwo._runs.steps import GAMES_AT_ONCE, Decisions, Source, Stepper

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GAMES = 10**9

_GAMES_A_THREAD = 24_000
# This bounds memory, and keeps a chunk's sum of even the largest payoffs within 64 bits.
_LARGEST_CHUNK = 128_000
_GAMES_IN_FLIGHT = 600_000
# A chunk ends with ever smaller batches, so it should have several full ones first.
_BATCHES_A_CHUNK = 4
# A recorded game takes about twenty times the memory, and Ctrl-C waits while a chunk is exported.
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

    def steps(
        self,
        *,
        tables: int = 4096,
        skip_forced: bool = False,
        all_hands: bool = False,
        move_features: bool = False,
        history: int = 0,
        keys: bool = False,
    ) -> Iterator[Decisions]:
        """Each decision of a recorded run, in the order of `moves`, as `(step, actions, payoffs)`.

        `actions` has the index of the move that was made in each row of the step, and `payoffs`, of
        shape (rows, players), what that row's hand paid in the end. A hand's rows share a number in
        `step.tables`. `step.rewards` and `step.done` are all 0.

        Args:
            tables: The most rows in a step, up to 500,000.
            skip_forced: Leaves out each turn that had one legal move.
            all_hands: Adds that array, as in `BatchEnv`.
            move_features: Adds that array.
            history: Adds the last so many turns.
            keys: Adds that array.

        Raises:
            BigTwoError: If the run was not recorded.
        """
        arrays = {"all_hands": all_hands, "move_features": move_features, "history": history}
        stepper = Stepper.checked(tables, skip_forced, keys=keys, **arrays)
        if self.moves is None or self.offsets is None:
            raise BigTwoError("this run has no moves: call simulate with record=True")
        return stepper.steps(self._source(self.moves, self.offsets))

    def _source(self, moves: Masks, starts: NDArray[np.int64]) -> Source:
        for first in range(0, len(self), GAMES_AT_ONCE):
            stop = min(first + GAMES_AT_ONCE, len(self))
            add = partial(
                _core.Replay.add_dealt,
                first=first,
                seeds=game_seeds(self.seed, first, stop),
                turns=self.turns[first:stop],
                moves=moves[starts[first] : starts[stop]],
                payoffs=self.payoffs[first:stop],
            )
            yield self.rules, add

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
    recording: Recording | None = None

    @classmethod
    def of(cls, results: _core._Results, turns: _core._Turns | None, seats: int) -> Self:
        """From native code's flat arrays."""
        lengths, winner, payoffs, hands, _, _ = results
        shape = seats, len(lengths)
        recording = None if turns is None else Recording(hands.reshape(shape).T, *turns)
        return cls(lengths, winner, payoffs.reshape(shape).T, recording)

    def part(self, rows: slice) -> Played:
        """Some of the games of a recorded run."""
        assert self.recording is not None
        (hands, moves, seats), turns = self.recording, self.turns[rows]
        shifts = offsets(self.turns)[:-1][rows] - offsets(turns)[:-1]
        places = np.repeat(shifts, turns) + np.arange(turns.sum())
        recording = Recording(hands[rows], moves[places], seats[places])
        return Played(turns, self.winner[rows], self.payoffs[rows], recording)

    def games(self, rules: Rules, seed: int, first: int) -> Iterator[Game]:
        """The games of a recorded run, which are those of a seed's batch from `first` on."""
        assert self.recording is not None
        for number, (start, end) in enumerate(pairwise(offsets(self.turns).tolist()), first):
            game = Game(rules, _core.derive_seed(seed, number))
            for move in self.recording.moves[start:end].tolist():
                game.play(move)
            yield game


@dataclass(frozen=True)
class Batch:
    """The checked settings of a simulation. Any part of it can be played alone, anywhere."""

    rules: Rules
    bots: tuple[Entrant, ...]
    seed: int
    threads: int
    record: bool = False

    @classmethod
    def checked(
        cls,
        rules: RulesLike,
        bots: str | Player | Iterable[str | Player],
        seed: int,
        threads: int,
        record: bool = False,
    ) -> Self:
        rules = as_rules(rules)
        seated = tuple(map(as_entrant, players_by_seat("bots", bots, rules.players)))
        settings = checked_seed(seed), checked_threads(threads), flag("record", record)
        return cls(rules, seated, *settings)

    def play(self, start: int, stop: int) -> Played:
        """Deals, plays and scores games `start` to `stop - 1`."""
        settings = self.seed, (start, stop), self.threads, self.record
        results, turns = _core.simulate(self.rules._native, self._seating(), *settings, None)
        return Played.of(results, turns if self.record else None, self.rules.players)

    def _seating(self) -> Seating:
        return seating_of([each.load() for each in self.bots], self.rules)

    def fewest_games(self, is_shared: bool) -> int:
        """The smallest chunk that fills the players' batches."""
        return max(fewest_hands(each, is_shared) for each in self._seating()[0])

    def chunks(
        self, games: range, executor: Executor | None = None
    ) -> Generator[Played, None, None]:
        return in_chunks(
            self.play,
            games,
            smallest=self.fewest_games(is_shared=executor is not None),
            largest=_LARGEST_RECORDED_CHUNK if self.record else largest_chunk(self.threads),
            threads=self.threads,
            executor=executor,
            items_in_flight=_RECORDED_GAMES_IN_FLIGHT if self.record else _GAMES_IN_FLIGHT,
        )


def fewest_hands(player: _core.Bot, is_shared: bool) -> int:
    """The fewest hands in a chunk that fill this player's batches. Fewer on an executor."""
    if player.batch_size is None:
        return 1
    return player.batch_size * (1 if is_shared else _BATCHES_A_CHUNK)


def largest_chunk(threads: int) -> int:
    """The most games to play natively at once."""
    return min(_GAMES_A_THREAD * threads, _LARGEST_CHUNK)


def simulate(
    rules: RulesLike = "standard",
    games: int = 100_000,
    bots: str | Player | Iterable[str | Player] = "random",
    seed: int = 0,
    threads: int = 1,
    executor: Executor | None = None,
    *,
    record: bool = False,
) -> Simulation:
    """Deal, play and score many hands.

    Args:
        rules: The rules, or a preset's name.
        games: The number of hands, up to a billion.
        bots: Any player, such as a bot's name or a `Network`, or one for each seat.
        seed: Game i depends on this and i alone, and so on neither `threads` nor `executor`.
        threads: The threads for the built-in bots. With an executor, each task has as many.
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
    except MemoryError as error:
        if raised_where(error):
            raise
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
    return Played(turns, winner, payoffs, recording)
