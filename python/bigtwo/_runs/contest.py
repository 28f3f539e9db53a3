"""Line-ups of players over the same deals: what `arena`, `compare` and `tournament` all play."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seconds, checked_seed, checked_threads, whole
from bigtwo._players.bots import Player, is_built_in, within
from bigtwo._players.program import (
    GRACE_SECONDS,
    Conversation,
    ProgramAdapter,
    end_conversations,
    is_program,
)
from bigtwo._players.seating import native_player, seeded
from bigtwo._rules.rules import Rules
from bigtwo._runs.entrants import Entrant, named_apart
from bigtwo._runs.executors import in_chunks, thread_pool
from bigtwo._runs.referee import Lapse, LineUp, Referee
from bigtwo._runs.run import Conversations, Run
from bigtwo._runs.simulate import Played, fewest_hands, largest_chunk

if TYPE_CHECKING:
    from concurrent.futures import Executor


MAX_DEALS = 10**12

_HANDS_RECORDED_AT_ONCE = 16_000
_HANDS_IN_FLIGHT, _RECORDED_HANDS_IN_FLIGHT = 4_000_000, 100_000
_MOST_HANDS_AT_ONCE = 1_000_000
# A search checks the clock only between simulations, so it gets only this share of the limit.
_SHARE_FOR_SEARCH = 0.8
# If the line-ups need more processes than this, they play in groups, which restart their processes
# for each chunk.
_MOST_PROCESSES = 32
_DEALS_FOR_A_RESTART = 100


class Chunk(NamedTuple):
    """Some deals, as every line-up played them."""

    deals: range
    payoffs: NDArray[np.int64]
    """(deals, line-ups, seats)"""
    winners: NDArray[np.int8]
    """(deals, line-ups): the seat, or -1."""
    seconds: NDArray[np.float64]
    """By player, the time that its moves took. Copies of a player share one clock."""
    moves: NDArray[np.int64]
    lapses: list[Lapse]
    recorded: dict[int, Played]
    """By line-up, if the contest is recorded."""


@dataclass(frozen=True)
class Contest:
    """The checked settings of a run. Any of its deals can be played alone, anywhere."""

    rules: Rules
    entrants: tuple[Entrant, ...]
    line_ups: tuple[LineUp, ...]
    seed: int
    threads: int
    move_seconds: float | None
    is_recorded: bool = False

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

    def are_one_bot(self, numbers: Iterable[int]) -> bool:
        """Whether they are all the same built-in bot, so that no deal can tell them apart."""
        players = [self.entrants[number].load() for number in numbers]
        return all(map(is_built_in, players)) and not any(originals(players))

    def chunks(self, deals: range, executor: Executor | None) -> Generator[Chunk, None, None]:
        """Those deals, in order. Close it, so that no program or thread is left running."""
        players, contest, run = self._players(), self, Run()
        hands, in_flight = 2 * largest_chunk(self.threads), _HANDS_IN_FLIGHT
        if self.is_recorded:
            hands, in_flight = _HANDS_RECORDED_AT_ONCE, _RECORDED_HANDS_IN_FLIGHT
        smallest = self._fewest_deals(players, is_shared=executor is not None)
        with ExitStack() as stack:
            # Programs think in their own processes. A user's function may not be thread-safe.
            others = [each for each in players if not (is_built_in(each) and not each._network)]
            if self.threads > 1 and executor is None and others and all(map(is_program, others)):
                executor = stack.enter_context(thread_pool(min(self.threads, len(deals))))
                contest = replace(self, threads=1)
            stack.push(lambda kind, *_: run.end(GRACE_SECONDS if _is_orderly(kind) else 0))
            yield from in_chunks(
                partial(contest.play, run),
                deals,
                smallest=smallest,
                largest=max(hands // len(self.line_ups), 1),
                threads=1 if others else self.threads,
                executor=executor,
                items_in_flight=max(in_flight // len(self.line_ups), 1),
            )

    def _fewest_deals(self, players: Sequence[Player], is_shared: bool) -> int:
        """Enough deals to fill each player's batches, and to repay starting the programs."""
        deals = _DEALS_FOR_A_RESTART if len([*self._groups(players)]) > 1 else 1
        first = originals(players)
        for number in set(first):
            hands = fewest_hands(native_player(players[number], self.rules), is_shared)
            line_ups = sum(number in map(first.__getitem__, each) for each in self.line_ups)
            deals = max(deals, -(-hands // line_ups))
        return max(min(deals, _MOST_HANDS_AT_ONCE // len(self.line_ups)), 1)

    def play(self, run: Run, start: int, stop: int) -> Chunk:
        players, deals = self._players(), range(start, stop)
        shape = len(deals), len(self.line_ups)
        results = np.empty((*shape, self.rules.players), np.int64), np.empty(shape, np.int8)
        clocks = np.zeros(len(players)), np.zeros(len(players), np.int64)
        referee = Referee(players, self.names, self.seed, deals, self.move_seconds is not None)
        chunk, groups = (
            Chunk(deals, *results, *clocks, referee.lapses, {}),
            [*self._groups(players)],
        )
        with run.conversations() as conversations:
            for group in groups:
                self._play_group(group, chunk, referee, run, conversations)
                if len(groups) > 1:
                    end_conversations(conversations.values())
        chunk.lapses.sort(key=lambda lapse: lapse.deal)
        return chunk

    def _groups(self, players: Sequence[Player]) -> Iterator[list[list[int]]]:
        """Groups of line-ups, by number. The line-ups of a group are played together.

        Line-ups that only swap copies of a built-in bot share an inner list, and are played once.
        """
        first, group, processes = originals(players), dict[object, list[int]](), 0
        for number, line_up in enumerate(self.line_ups):
            needed = sum(is_program(players[player]) for player in line_up)
            if processes + needed > _MOST_PROCESSES:
                yield [*group.values()]
                group, processes = {}, 0
            is_repeatable = self.move_seconds is None and all(
                is_built_in(players[player]) for player in line_up
            )
            key = tuple(first[player] for player in line_up) if is_repeatable else number
            group.setdefault(key, []).append(number)
            processes += needed
        yield [*group.values()]

    def _play_group(
        self,
        group: list[list[int]],
        chunk: Chunk,
        referee: Referee,
        run: Run,
        conversations: Conversations,
    ) -> None:
        players, first = referee.players, originals(referee.players)
        natives: list[_core.Bot] = []
        places: dict[tuple[int, ...], int] = {}

        def place_of(number: int, seat: int) -> int:
            index = self.line_ups[number][seat]
            player = players[index]
            # A process has one seat of one line-up, so that it never sees a deal twice.
            key = (index, number, seat) if is_program(player) else (first[index],)
            if key not in places:
                places[key] = len(natives)
                if is_program(player):
                    talk = conversations.setdefault(
                        (number, seat), Conversation(player, run.still_on)
                    )
                    on_answer = partial(referee.answered.add, index)
                    adapter = ProgramAdapter(talk, self.rules, self.move_seconds, on_answer)
                    natives.append(_core.Bot.of_views(adapter, True))
                else:
                    natives.append(native_player(player, self.rules))
            return places[key]

        seats, deals = range(self.rules.players), chunk.deals
        seating: list[list[int | None]] = [
            [place_of(each[0], seat) for seat in seats] for each in group
        ]
        hear = partial(referee.hear, [self.line_ups[each[0]] for each in group])
        results, turns = _core.simulate(
            self.rules._native,
            (natives, seating),
            self.seed,
            (deals.start, deals.stop),
            self.threads,
            self.is_recorded,
            (hear, self.move_seconds),
        )
        played = Played.of(results, turns if self.is_recorded else None, len(seats))
        for place, numbers in enumerate(group):
            rows = slice(place, None, len(group))
            for number in numbers:
                chunk.payoffs[:, number] = played.payoffs[rows]
                chunk.winners[:, number] = played.winner[rows]
            if self.is_recorded:
                chunk.recorded.update(dict.fromkeys(numbers, played.part(rows)))
        for (index, *_), seconds, moves in zip(places, *results[-2:], strict=True):
            copies = np.equal(first, first[index])
            chunk.seconds[copies] += seconds
            chunk.moves[copies] += moves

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


def originals(players: Sequence[Player]) -> list[int]:
    """For each player, the index of the first player that is identical to it."""

    def settings(player: Player) -> object:
        if is_built_in(player):
            return vars(seeded(player, 0)) | {"_weights": None, "_weights_path": None}
        return (player._command, player._folder) if is_program(player) else id(player)

    each = list(map(settings, players))
    return list(map(each.index, each))


def _is_orderly(ending: type[BaseException] | None) -> bool:
    return ending is None or ending is GeneratorExit
