"""Line-ups of players over the same deals: what `arena`, `compare` and `tournament` all play."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal, Self

from bigtwo._base.checks import checked_seconds, checked_seed, checked_threads, whole
from bigtwo._players.bots import Player, is_built_in, seeded_for_seat, within
from bigtwo._players.program import GRACE_SECONDS, Program
from bigtwo._rules.rules import Rules
from bigtwo._runs.batched_tables import BatchedTables, is_batched
from bigtwo._runs.chunk import Chunk, LineUp
from bigtwo._runs.entrants import Entrant, named_apart
from bigtwo._runs.executors import in_chunks
from bigtwo._runs.python_table import PythonTable
from bigtwo._runs.run import Run
from bigtwo._runs.simulate import Batch, Played, largest_chunk

if TYPE_CHECKING:
    from concurrent.futures import Executor


MAX_DEALS = 10**12

_GAMES_KEPT_AT_ONCE = 64
_HANDS_RECORDED_AT_ONCE = 16_000
_HANDS_IN_FLIGHT, _KEPT_HANDS_IN_FLIGHT = 4_000_000, 100_000
# A batched player takes little longer for this many deals than for one.
_FEWEST_BATCHED = 256
# A search looks at the clock between simulations, so it needs some time in hand.
_SHARE_FOR_SEARCH = 0.8


@dataclass(frozen=True)
class Contest:
    """The checked settings of a run. Any of its deals can be played alone, anywhere."""

    rules: Rules
    entrants: tuple[Entrant, ...]
    line_ups: tuple[LineUp, ...]
    seed: int
    threads: int
    move_seconds: float | None
    keeps_games: bool = False
    keeps_moves: bool = False

    @classmethod
    def checked(
        cls,
        rules: Rules,
        entrants: Sequence[Entrant],
        line_ups: Iterable[LineUp],
        seed: object,
        threads: object,
        move_seconds: object,
    ) -> Self:
        limit = checked_seconds(move_seconds, "move_seconds")
        settings = checked_seed(seed), checked_threads(threads), limit
        return cls(rules, named_apart(entrants), tuple(line_ups), *settings)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.entrants)

    def names_by_seat(self, line_up: int) -> tuple[str, ...]:
        return tuple(self.entrants[player].name for player in self.line_ups[line_up])

    def are_one_bot(self, players: Iterable[int]) -> bool:
        """Whether they are all the same built-in bot, so that no deal can tell them apart."""
        alike = _first_alike(self._players())
        return len({alike[player] for player in players}) == 1

    def chunks(self, deals: range, executor: Executor | None) -> Generator[Chunk, None, None]:
        """Those deals, in order. Close it, so that no program or thread is left running."""
        players, contest, run = self._players(), self, Run()
        ways = {self._way([players[player] for player in each]) for each in self.line_ups}
        hands, in_flight = 2 * largest_chunk(self.threads), _HANDS_IN_FLIGHT
        if self.keeps_games or self.keeps_moves:
            hands = _GAMES_KEPT_AT_ONCE if self.keeps_games else _HANDS_RECORDED_AT_ONCE
            in_flight = _KEPT_HANDS_IN_FLIGHT
        largest = max(hands // len(self.line_ups), 1)
        with ExitStack() as stack:
            # A user's function may not be fit for threads, and would hold the GIL in any case.
            is_safe = all(is_built_in(each) or isinstance(each, Program) for each in players)
            if self.threads > 1 and executor is None and is_safe and "python" in ways:
                from bigtwo._runs.thread_pool import DaemonPool  # Its base class is slow to load.

                executor = stack.enter_context(DaemonPool(min(self.threads, len(deals))))
                contest = replace(self, threads=1)
            stack.push(lambda kind, *_: run.end(GRACE_SECONDS if _is_orderly(kind) else 0))
            yield from in_chunks(
                partial(contest.play, run),
                deals,
                smallest=_FEWEST_BATCHED if "batched" in ways and "python" not in ways else 1,
                largest=largest,
                threads=1 if "python" in ways else self.threads,
                executor=executor,
                items_in_flight=max(in_flight // len(self.line_ups), 1),
            )

    def play(self, run: Run, start: int, stop: int) -> Chunk:
        players = self._players()
        chunk = Chunk.empty(
            range(start, stop), len(self.line_ups), self.rules.players, len(players)
        )
        # Copies of a built-in bot play alike, so line-ups that only swap them are played once.
        alike, played, in_python = _first_alike(players), dict[LineUp, Played](), {}
        with run.conversations() as conversations:
            for number, line_up in enumerate(self.line_ups):
                seated = [players[player] for player in line_up]
                if (way := self._way(seated)) == "python":
                    in_python[number] = PythonTable(self, number, seated, chunk, run, conversations)
                elif way == "batched":
                    BatchedTables(self, number, seated, chunk, run).play()
                else:
                    if (key := tuple(alike[player] for player in line_up)) not in played:
                        bots = tuple(filter(is_built_in, seated))
                        settings = self.seed, self.threads, self.keeps_moves
                        batch = Batch(self.rules, bots, *settings, timed=True)
                        played[key] = batch.play(start, stop)
                    chunk.enter(number, line_up, chunk.deals, played[key])
            for deal in chunk.deals if in_python else ():
                for number, table in in_python.items():
                    game = table.play(deal)
                    if self.keeps_games or self.keeps_moves:
                        chunk.games[deal, number] = game
        if self.keeps_moves:
            chunk.record_games()
        return chunk if self.keeps_games else chunk._replace(games={})

    def _way(self, seated: Sequence[Player]) -> Literal["native", "batched", "python"]:
        """The quickest way to play a line-up. Only Python can time each move against a limit."""
        others = [player for player in seated if not is_built_in(player)]
        if self.move_seconds is not None or not all(map(is_batched, others)):
            return "python"
        return "batched" if others else "python" if self.keeps_games else "native"

    def _players(self) -> list[Player]:
        players = [entrant.load() for entrant in self.entrants]
        if self.move_seconds is None:
            return players
        seconds = self.move_seconds * _SHARE_FOR_SEARCH
        return [within(each, seconds) if is_built_in(each) else each for each in players]


def rotations(line_up: LineUp) -> list[LineUp]:
    """The line-up as it is, then with everyone one seat further on, and so on."""
    seats = range(len(line_up))
    return [tuple(line_up[seat - shift] for seat in seats) for shift in seats]


def checked_deals(deals: object) -> range:
    return range(whole("deals", deals, 1, MAX_DEALS))


def _first_alike(players: Sequence[Player]) -> list[int]:
    """For each player, the number of the first that plays as it does: a built-in bot, or itself."""
    settings = [
        vars(seeded_for_seat(player, 0, 0)) if is_built_in(player) else number
        for number, player in enumerate(players)
    ]
    return list(map(settings.index, settings))


def _is_orderly(ending: type[BaseException] | None) -> bool:
    return ending is None or ending is GeneratorExit
