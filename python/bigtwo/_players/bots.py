"""The built-in players."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from bigtwo import _core
from bigtwo._base.checks import checked_seconds, checked_seed, one_of, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._hand.view import View, checked_view
from bigtwo._players.payoffs import payoff_table
from bigtwo._rules.scoring import score_facts

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bigtwo._base.types import CardsLike
    from bigtwo._core import Move
    from bigtwo._rules.rules import Rules

Player: TypeAlias = Callable[[View], "CardsLike"]
Aim: TypeAlias = Literal["payoff", "win"]
Budget: TypeAlias = tuple[int | None, float | None]
"""Simulations or seconds. With neither, the search has its usual budget."""

BOTS = ("random", "greedy", "heuristic", "expert")
"""The names of the built-in players, weakest first."""

MAX_SIMULATIONS = 10**9


class Bot:
    """A built-in player, as `bot` makes it. Call it with a view to get its move."""

    __module__ = "bigtwo"

    def __init__(self, name: str, seed: int, aim: str, budget: Budget) -> None:
        self._name, self._seed, self._aim, self._budget = name, seed, aim, budget

    @property
    def name(self) -> str:
        return self._name

    def __call__(self, view: View) -> Move:
        native = self._native(view_to_move(view).rules)
        move, self._seed = native.choose(view, self._seed)
        return move

    def _native(self, rules: Rules) -> _core.Bot:
        # The baselines look at no payoff, so they need not wait for a table.
        aim = "win" if self._name in ("random", "greedy") else self._aim
        return _core.Bot(self._name, payoff_table(rules, aim), *self._budget)

    def _reseeded(self, seed: int) -> Bot:
        return Bot(self._name, seed, self._aim, self._budget)

    def __repr__(self) -> str:
        """The call that makes a bot which plays on from here as this one will."""
        simulations, seconds = self._budget
        aim = None if self._aim == "payoff" else self._aim
        options = {"seed": self._seed, "aim": aim, "simulations": simulations, "seconds": seconds}
        given = "".join(f", {key}={value!r}" for key, value in options.items() if value is not None)
        return f"bot({self._name!r}{given})"


def bot(
    name: str,
    seed: int = 0,
    *,
    aim: Aim = "payoff",
    simulations: int | None = None,
    seconds: float | None = None,
) -> Bot:
    """One of `BOTS`, as a callable from a `View` to a move.

    It plays for the rules' payoff or, with `aim="win"`, to go out first. The expert's budget for a
    decision is in `simulations`, which repeats, or in `seconds`.
    """
    name, budget = one_of("bot", name, BOTS), checked_budget(simulations, seconds)
    if name != "expert" and budget != (None, None):
        raise BigTwoError(f"{name} does not search, so it takes no budget")
    return Bot(name, checked_seed(seed), checked_aim(aim), budget)


def as_bot(player: str | Bot) -> Bot:
    if isinstance(player, Bot):
        return player
    if callable(player):
        raise TypeError("only built-in bots can play here: use arena or Match for a function")
    return bot(player)


def as_player(player: str | Player) -> Player:
    if isinstance(player, str):
        return bot(player)
    if not callable(player):
        raise TypeError(f"a player must be a bot's name or a function, not {type(player).__name__}")
    return player


def seeded_for_seat(player: Player, game_seed: int, seat: int) -> Player:
    """A built-in bot with the seed that native play gives it there; any other player as it is."""
    if isinstance(player, Bot):
        return player._reseeded(_core.derive_seed(game_seed, seat))
    return player


class Played(NamedTuple):
    turns: NDArray[np.int32]
    winner: NDArray[np.int8]
    payoffs: NDArray[np.int64]
    seconds: NDArray[np.float64]
    """By seat, the time that its moves took, if they were timed."""
    moves: NDArray[np.int64]
    """By seat, the number of those moves."""


def play_games(
    rules: Rules,
    bots: Sequence[Bot],
    seed: int,
    start: int,
    stop: int,
    threads: int = 1,
    timed: bool = False,
) -> Played:
    """Deals, plays and scores games `start` to `stop - 1` of a seed's batch, with a bot a seat."""
    seated = [player._native(rules) for player in bots]
    turns, facts, clock = _core.simulate(rules._native, seated, seed, (start, stop), threads, timed)
    seconds, moves = zip(*clock, strict=True)
    payoffs = score_facts(rules, facts)[1].T
    return Played(turns, facts.order[0], payoffs, np.array(seconds), np.array(moves, np.int64))


def checked_aim(aim: object) -> str:
    return one_of("aim", aim, ("payoff", "win"))


def checked_budget(simulations: object, seconds: object) -> Budget:
    if simulations is None:
        return None, checked_seconds(seconds)
    if seconds is not None:
        raise BigTwoError("give a budget in simulations or in seconds, not both")
    return whole("simulations", simulations, 1, MAX_SIMULATIONS), None


def view_to_move(view: View) -> View:
    if checked_view(view).to_move != view.seat:
        why = "the hand is over" if view.is_over else f"seat {view.to_move} is to move"
        raise BigTwoError(f"seat {view.seat} has no move to make: {why}")
    return view
