"""Some deals of a contest as every line-up played them, and the moves that were late or wrong."""

from collections.abc import Iterable
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtwo._hand.game import Game
from bigtwo._runs.simulate import Played, Recording

LineUp: TypeAlias = tuple[int, ...]
"""By seat, the number of the player who sits there."""


class Lapse(NamedTuple):
    deal: int
    player: int
    fault: str | None
    """What went wrong; None for an overrun."""


class Lapses(NamedTuple):
    """The counts by player."""

    overruns: tuple[int, ...]
    faults: tuple[int, ...]
    first_fault: str | None = None

    @classmethod
    def none(cls, players: int) -> Self:
        return cls((0,) * players, (0,) * players)

    def plus(self, lapses: Iterable[Lapse]) -> "Lapses":
        overruns, faults, first = list(self.overruns), list(self.faults), self.first_fault
        for lapse in lapses:
            (overruns if lapse.fault is None else faults)[lapse.player] += 1
            first = first or lapse.fault
        return Lapses(tuple(overruns), tuple(faults), first)


class Chunk(NamedTuple):
    deals: range
    payoffs: NDArray[np.int64]
    """(deals, line-ups, seats)"""
    winners: NDArray[np.int8]
    """(deals, line-ups): the seat, or -1."""
    seconds: list[float]
    """By player, the time that its moves took."""
    moves: list[int]
    lapses: list[Lapse]
    games: dict[tuple[int, int], Game]
    """By deal and line-up, if the contest keeps games."""
    recorded: dict[int, Played]
    """By line-up, if the contest keeps moves."""

    @classmethod
    def empty(cls, deals: range, line_ups: int, seats: int, players: int) -> Self:
        payoffs = np.empty((len(deals), line_ups, seats), np.int64)
        winners = np.empty((len(deals), line_ups), np.int8)
        return cls(deals, payoffs, winners, [0.0] * players, [0] * players, [], {}, {})

    def enter(self, number: int, line_up: LineUp, deals: range, played: Played) -> None:
        """Fills in those deals for the line-up of that number."""
        place = slice(deals.start - self.deals.start, deals.stop - self.deals.start), number
        self.payoffs[place], self.winners[place] = played.payoffs, played.winner
        for seat, player in enumerate(line_up):
            self.seconds[player] += float(played.seconds[seat])
            self.moves[player] += int(played.moves[seat])
        if played.recording is not None:
            self.recorded[number] = played

    def record_games(self) -> None:
        """Records the line-ups that have `games` as native code would have."""
        for number in {number for _, number in self.games}:
            games = [self.games[deal, number] for deal in self.deals]
            histories = [game.history for game in games]
            turns = [turn for history in histories for turn in history]
            recording = Recording(
                np.array([[int(hand) for hand in game._deal.hands] for game in games], np.uint64),
                np.array([int(turn.move) for turn in turns], np.uint64),
                np.array([turn.seat for turn in turns], np.int8),
            )
            lengths = np.array(list(map(len, histories)), np.int32)
            results = self.winners[:, number], self.payoffs[:, number]
            untimed = np.zeros(0), np.zeros(0, np.int64)
            self.recorded[number] = Played(lengths, *results, *untimed, recording)
