"""Moves that were late or wrong: whether the run goes on, and what is reported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeAlias

from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._core import derive_seed
from bigtwo._players.adapters import IllegalChoiceError
from bigtwo._players.bots import Player, is_built_in
from bigtwo._players.process import FaultError, OverrunError
from bigtwo._players.program import is_program
from bigtwo._players.seating import seeded_for_seat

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


@dataclass
class Referee:
    """Records late and faulty moves. A fault is counted under a time limit, or else raised."""

    players: Sequence[Player]
    names: Sequence[str]
    seed: int
    deals: range
    has_time_limit: bool
    lapses: list[Lapse] = field(default_factory=list)
    answered: set[int] = field(default_factory=set)
    """The programs that have made a move."""

    def hear(
        self,
        line_ups: Sequence[LineUp],
        row: int,
        seat: int,
        turns: int,
        error: BaseException | None,
    ) -> None:
        """`row` numbers the hands by deal, then by line-up. `error` is None for an overrun."""
        deal, line_up = self.deals[row // len(line_ups)], line_ups[row % len(line_ups)]
        player = line_up[seat]
        is_a_program = is_program(self.players[player])
        if error is None:
            # A program has a clock of its own, which allows for its start.
            if not is_a_program:
                self.lapses.append(Lapse(deal, player, None))
            return
        cause: BaseException | None = error
        kind, ending = BigTwoError, ""
        if is_a_program:
            what, ending, cause = "failed", f". The cause: {error}", None
            kind = IllegalMoveError if isinstance(error, IllegalMoveError) else BigTwoError
        elif isinstance(error, IllegalChoiceError):
            what, kind, cause = error.args[1], IllegalMoveError, None
        else:
            what = f"raised {type(error).__name__}: {error}"
        message = self._report(what, deal, line_up, seat, turns) + ending
        # A program that fails at its very first move is broken, so the run stops.
        is_broken = not isinstance(error, FaultError) or (deal == 0 and player not in self.answered)
        if not self.has_time_limit or (is_a_program and is_broken):
            raise kind(message) from cause
        self.lapses.append(
            Lapse(deal, player, None if isinstance(error, OverrunError) else message)
        )

    def _report(self, what: str, deal: int, line_up: LineUp, seat: int, turns: int) -> str:
        """Says what the seat did wrong, and how to play that hand again."""
        game_seed = derive_seed(self.seed, deal)
        seats = ", ".join(
            repr(seeded_for_seat(self.players[player], game_seed, place))
            if is_built_in(self.players[player])
            else self.names[player]
            for place, player in enumerate(line_up)
        )
        return (
            f"{self.names[line_up[seat]]} in seat {seat} {what} (turn {turns + 1} of deal"
            f" {deal + 1}). To repeat it, play Game(rules, seed={game_seed}) with the seats {seats}"
        )
