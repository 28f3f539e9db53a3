"""The built-in players, and advice on a move."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from bigtwo import _core
from bigtwo._checks import checked_seconds, checked_seed, one_for_each_seat, one_of, whole
from bigtwo._errors import BigTwoError
from bigtwo._payoffs import payoff_table
from bigtwo._scoring import score_facts
from bigtwo._view import View

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bigtwo._core import Move
    from bigtwo._rules import Rules
    from bigtwo._types import CardsLike

Player: TypeAlias = Callable[[View], "CardsLike"]
Aim: TypeAlias = Literal["payoff", "win"]

BOTS = ("random", "greedy", "heuristic", "expert")
"""The names of the built-in players, weakest first."""

MAX_SIMULATIONS = 10**9
_ANALYSIS_DEALS = 500
_MOST_USUAL_SIMULATIONS = 40_000


class Bot:
    """A built-in player, as `bot` makes it. Call it with a view to get its move."""

    __module__ = "bigtwo"

    def __init__(
        self,
        name: str,
        seed: int = 0,
        *,
        aim: Aim = "payoff",
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        self._name = one_of("bot", name, BOTS)
        self._aim = one_of("aim", aim, ("payoff", "win"))
        self._stream = checked_seed(seed)
        self._budget = _budget(simulations, seconds)
        if self._name != "expert" and self._budget != (None, None):
            raise BigTwoError(f"{self._name} does not search, so it takes no budget")

    @property
    def name(self) -> str:
        return self._name

    @property
    def aim(self) -> str:
        return self._aim

    def __call__(self, view: View) -> Move:
        native = self._native(_checked_view(view).rules)
        move, self._stream = native.choose(view, self._stream)
        return move

    def _native(self, rules: Rules) -> _core.Bot:
        # The baselines look at no payoff, so they need not wait for a table.
        aim = "win" if self._name in ("random", "greedy") else self._aim
        return _core.Bot(self._name, payoff_table(rules, aim), *self._budget)

    def _reseeded(self, seed: int) -> Bot:
        fresh = object.__new__(Bot)
        vars(fresh).update(vars(self), _stream=checked_seed(seed))
        return fresh

    def __repr__(self) -> str:
        simulations, seconds = self._budget
        aim = None if self._aim == "payoff" else self._aim
        options = {"aim": aim, "simulations": simulations, "seconds": seconds}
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
    """One of `BOTS`, playing for the rules' payoff or, with `aim="win"`, to go out first.

    The expert's budget for a decision is in `simulations`, which repeats, or in `seconds`.
    """
    return Bot(name, seed, aim=aim, simulations=simulations, seconds=seconds)


def as_bot(player: str | Bot) -> Bot:
    if isinstance(player, Bot):
        return player
    if callable(player):
        raise TypeError("only built-in bots can play here: use arena or Match for a function")
    return Bot(player)


def checked_players(players: Iterable[Player | str], count: int) -> tuple[Player | str, ...]:
    given = one_for_each_seat("players", players, count)
    for player in given:
        if isinstance(player, str):
            as_bot(player)
        elif not callable(player):
            raise TypeError(
                f"a player must be a bot's name or a function, not {type(player).__name__}"
            )
    return given


@dataclass(frozen=True)
class Advice:
    """What a move is worth, as means over sampled deals, with their standard errors."""

    __module__ = "bigtwo"

    move: Move
    payoff: float
    win_chance: float
    payoff_error: float
    win_error: float


def analyze(
    view: View,
    *,
    simulations: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    aim: Aim = "payoff",
) -> list[Advice]:
    """Each legal move with its expected payoff and chance to win, the best for `aim` first.

    Every move is played out over the same deals: some 500, or what the budget allows, but two at
    least.
    """
    rules, chosen_aim = _checked_view(view).rules, one_of("aim", aim, ("payoff", "win"))
    simulations, seconds = _budget(simulations, seconds)
    if simulations is None and seconds is None:
        simulations = min(_ANALYSIS_DEALS * len(view.legal_moves()), _MOST_USUAL_SIMULATIONS)
    tables = payoff_table(rules, chosen_aim), payoff_table(rules, "payoff")
    rows = _core.analyze(view, *tables, simulations, seconds, checked_seed(seed))
    advice = [Advice(*row) for row in rows]
    if chosen_aim == "win":
        return sorted(advice, key=lambda item: (-item.win_chance, -item.payoff))
    return sorted(advice, key=lambda item: (-item.payoff, -item.win_chance))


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


def _budget(simulations: object, seconds: object) -> tuple[int | None, float | None]:
    if simulations is None:
        return None, checked_seconds(seconds)
    if seconds is not None:
        raise BigTwoError("give a budget in simulations or in seconds, not both")
    return whole("simulations", simulations, 1, MAX_SIMULATIONS), None


def _checked_view(view: object) -> View:
    if not isinstance(view, View):
        raise TypeError(f"expected a View, such as game.view(), not {type(view).__name__}")
    if view.to_move != view.seat:
        why = "the hand is over" if view.is_over else f"seat {view.to_move} is to move"
        raise BigTwoError(f"seat {view.seat} has no move to make: {why}")
    return view
