"""An entry in the history of a hand."""

from typing import NamedTuple

from bigtwo._core import Cards, Move


class Turn(NamedTuple):
    """One move, with who made it and what came of it."""

    seat: int
    move: Move
    out_of_turn: bool
    """Whether it was a bomb out of turn, or a pass that declined to play one."""
    missed_announcement: bool
    drew: int
    """How many cards the seat drew for passing."""
    drawn: Cards | None
    """Those cards. In the view of another seat they are None."""
