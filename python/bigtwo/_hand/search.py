"""Exact answers: the fewest plays in a hand, and what a seat can force with open hands."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seconds, one_of, whole
from bigtwo._base.types import CardsLike
from bigtwo._core import Move
from bigtwo._hand.game import Game, checked_game
from bigtwo._rules.rules import RulesLike, as_rules

MAX_MEMORY_MB = 2**20


def partition(hand: CardsLike, rules: RulesLike = "standard") -> list[Move] | None:
    """The fewest plays that empty the hand, weakest first; None if it cannot be emptied.

    Raises:
        BigTwoError: If the hand is not cards of the rules' deck.
    """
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
    """Optimal play by both sides: until a seat is out or, for the
    objective "payoff", to the end. If the budget runs out while it is traced, it stops short."""
    nodes: int
    """The positions searched."""
    value: int | None = None
    """For the objective "payoff", what the seat can force; None if the budget ran out."""
    values: dict[Move, int | None] | None = field(default=None, hash=False)
    """For the objective "payoff", `value` after each legal move, in the order of `legal_moves`.
    A move that the budget did not reach has None."""


def solve(
    game: Game,
    seat: int | None = None,
    *,
    objective: str = "win",
    nodes: int | None = None,
    seconds: float | None = None,
    memory_mb: int = 256,
) -> Solution:
    """What a seat can force, with all hands and the stock open and the other seats against it.

    Args:
        game: The position. It is not changed.
        seat: By default, the seat to move.
        objective: "win" asks whether the seat can force going out first. "payoff" also finds the
            highest payoff that it can force, now and after each legal move, which takes longer.
        nodes: The search stops after this many positions.
        seconds: The search stops after this long.
        memory_mb: The limit on the search's memory. Less makes it slower, but never wrong.

    Raises:
        BigTwoError: If the seat, the objective or a limit is not valid.
    """
    for_payoff = one_of("objective", objective, ("win", "payoff")) == "payoff"
    game = checked_game(game).copy()  # Another thread may move while this one searches.
    wins, line, searched, value, values = _core.solve(
        game,
        game._seat_or_mover(seat),
        for_payoff,
        None if nodes is None else whole("nodes", nodes, 0, 2**63),
        checked_seconds(seconds),
        whole("memory_mb", memory_mb, 1, MAX_MEMORY_MB) * 10**6,
    )
    by_move = dict(zip(game.legal_moves(), values, strict=True)) if for_payoff else None
    return Solution(wins, line[0] if line else None, tuple(line), searched, value, by_move)
