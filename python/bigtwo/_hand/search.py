"""Exact answers: the fewest plays in a hand, and who can force a win with open hands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bigtwo import _core
from bigtwo._base.checks import checked_seconds, whole
from bigtwo._hand.game import Game, checked_game
from bigtwo._rules.rules import RulesLike, as_rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from bigtwo._base.types import CardsLike
    from bigtwo._core import Move

MAX_MEMORY_MB = 2**20


def partition(hand: CardsLike, rules: RulesLike = "standard") -> list[Move] | None:
    """The fewest plays that empty the hand, weakest first; None if it cannot be emptied."""
    return _core.partition(as_rules(rules)._native, hand)


def partition_batch(hands: ArrayLike, rules: RulesLike = "standard") -> NDArray[np.int8]:
    """The number of plays in each hand's `partition`, or -1 where there is none."""
    return _core.partition_batch(as_rules(rules)._native, hands)


@dataclass(frozen=True)
class Solution:
    """What `solve` found."""

    wins: bool | None
    """Whether the seat can force going out first; None if the budget ran out."""
    move: Move | None
    """The first move of `line`, which is for the seat to move; None if there is no line."""
    line: tuple[Move, ...]
    """Play until a seat is out, in which the side that can force its way does. If the budget runs
    out while it is traced, it stops short."""
    nodes: int
    """The positions searched."""


def solve(
    game: Game,
    seat: int | None = None,
    *,
    nodes: int | None = None,
    seconds: float | None = None,
    memory_mb: int = 256,
) -> Solution:
    """Can `seat`, by default the one to move, force going out first?

    All hands and the stock are open, and the other seats play together against it. The search
    stops after `nodes` positions or `seconds`, and keeps its table within `memory_mb`.
    """
    wins, line, searched = _core.solve(
        game,
        checked_game(game)._seat_or_mover(seat),
        None if nodes is None else whole("nodes", nodes, 0, 2**63),
        checked_seconds(seconds),
        whole("memory_mb", memory_mb, 1, MAX_MEMORY_MB) * 10**6,
    )
    return Solution(wins, line[0] if line else None, tuple(line), searched)
