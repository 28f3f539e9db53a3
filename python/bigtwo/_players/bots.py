"""The built-in players."""

import copy
import os
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seconds, checked_seed, one_of, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import checked_path
from bigtwo._base.types import CardsLike
from bigtwo._core import Move
from bigtwo._hand.game import View, view_to_move

Player: TypeAlias = Callable[[View], CardsLike]
Aim: TypeAlias = Literal["payoff", "win"]
Budget: TypeAlias = tuple[int | None, float | None]
"""Simulations or seconds. With neither, the search has its usual budget."""

BOTS = tuple(name for name, _, _ in _core.bot_entries())
"""The names of the built-in players, weakest first."""
SEARCHING_BOTS = tuple(name for name, searches, _ in _core.bot_entries() if searches)
WEIGHTED_BOTS = tuple(name for name, _, takes_weights in _core.bot_entries() if takes_weights)
ADVISERS = tuple(name for name in BOTS if name in (*SEARCHING_BOTS, *WEIGHTED_BOTS))
_SEARCH_WITH_WEIGHTS = [name for name in SEARCHING_BOTS if name in WEIGHTED_BOTS][-1]

MAX_SIMULATIONS = 10**9
# The widest network that can be played takes 20 MB.
MAX_WEIGHTS_BYTES = 32 << 20

_native_bot = lru_cache(maxsize=64)(_core.Bot)


class Bot:
    """A built-in player, as `bot` makes it. Call it with a view to get its move.

    A subclass that overrides `__call__` counts as a function of yours: `arena` and `Match` call
    it, and native play (`simulate`, `rollout`, `BatchEnv`) refuses it.
    """

    _most_seconds: float | None = None
    _weights: _core.Weights | None = None
    _weights_path: str | None = None

    def __init__(self, name: str, seed: int, aim: str, budget: Budget) -> None:
        self._name, self._seed, self._aim, self._budget = name, seed, aim, budget

    @property
    def name(self) -> str:
        """Its name in `BOTS`."""
        return self._name

    def __call__(self, view: View) -> Move:
        """The bot's move. Raises `BigTwoError` unless the view's seat is to move."""
        move, self._seed = native_bot(self).choose(view_to_move(view), self._seed)
        return move

    def policy(self, view: View) -> NDArray[np.float64]:
        """A chance for each of `view.legal_moves()`, found with no search. They add up to 1.

        A bot that does not search makes the likeliest move, except that `random` draws one.
        Raises `BigTwoError` unless the view's seat is to move.
        """
        chances = native_bot(self).policy(view_to_move(view))
        chances /= chances.sum()
        return chances

    def __repr__(self) -> str:
        """The call that makes a bot which plays on from here as this one will."""
        simulations, seconds = self._budget
        aim = None if self._aim == "payoff" else self._aim
        options = {"seed": self._seed, "aim": aim, "simulations": simulations, "seconds": seconds}
        options["weights"] = self._weights_path
        given = "".join(f", {key}={value!r}" for key, value in options.items() if value is not None)
        return f"bot({self._name!r}{given})"


def bot(
    name: str,
    seed: int = 0,
    *,
    aim: Aim = "payoff",
    simulations: int | None = None,
    seconds: float | None = None,
    weights: str | os.PathLike[str] | None = None,
) -> Bot:
    """One of `BOTS`, as a callable from a `View` to a move.

    It plays for the rules' payoff or, with `aim="win"`, to go out first. A bot that searches has a
    budget for each decision, in `simulations`, which repeats, or in `seconds`. `weights` is a file
    from `bigtwo train`, which is read at once, for a bot to use in place of the shipped network.

    Raises `BigTwoError` for an unknown name or aim, a budget or weights that the bot cannot use, or
    a wrong or damaged file; `OSError` for a file that cannot be read.
    """
    name, budget = one_of("bot", name, BOTS), checked_budget(simulations, seconds)
    if name not in SEARCHING_BOTS and budget != (None, None):
        raise BigTwoError(f"{name} does not search, so it takes no budget")
    made = Bot(name, checked_seed(seed), checked_aim(aim), budget)
    if weights is not None:
        if name not in WEIGHTED_BOTS:
            raise BigTwoError(f"{name} takes no weights")
        made._weights, made._weights_path = read_weights(weights), os.fsdecode(weights)
    return made


def read_weights(path: str | os.PathLike[str]) -> _core.Weights:
    """Raises `OSError` if the file cannot be read, and `BigTwoError` if it is not such weights."""
    path = checked_path(path)
    with open(path, "rb") as file:
        content = file.read(MAX_WEIGHTS_BYTES + 1)
    try:
        if len(content) > MAX_WEIGHTS_BYTES:
            raise BigTwoError(f"it is larger than {MAX_WEIGHTS_BYTES >> 20} MB")
        return _core.Weights(content)
    except BigTwoError as error:
        raise BigTwoError(f"cannot use {path} as weights: {error}") from None


def is_built_in(player: object) -> TypeGuard[Bot]:
    """Whether native code may make this player's moves in its stead."""
    return isinstance(player, Bot) and type(player).__call__ is Bot.__call__


def native_bot(player: Bot) -> _core.Bot:
    settings = *player._budget, player._most_seconds, player._weights
    return _native_bot(player._name, player._aim == "win", *settings)


def as_adviser(player: str | Bot, aim: str = "payoff", budget: Budget = (None, None)) -> Bot:
    """A search with this bot's network: its own, or else the strongest that takes weights."""
    given = player if is_built_in(player) else bot(one_of("adviser", player, ADVISERS))
    name = one_of("adviser", given.name, ADVISERS)
    made = Bot(
        name if name in SEARCHING_BOTS else _SEARCH_WITH_WEIGHTS, 0, checked_aim(aim), budget
    )
    made._weights, made._weights_path = given._weights, given._weights_path
    return made


def within(player: Bot, seconds: float) -> Bot:
    """A copy that keeps its budget, but also ends any search after so long."""
    hurried = copy.copy(player)
    hurried._most_seconds = seconds
    return hurried


def as_bot(player: str | Bot) -> Bot:
    if is_built_in(player):
        return player
    if callable(player):
        own = f" ({type(player).__name__} overrides __call__)" if isinstance(player, Bot) else ""
        raise TypeError(f"only built-in bots can play here: use arena or Match for a function{own}")
    return bot(player)


def as_player(player: str | Player) -> Player:
    if isinstance(player, str):
        return bot(player)
    if not callable(player):
        raise TypeError(f"a player must be a bot's name or a function, not {type(player).__name__}")
    return player


def seeded_for_seat(player: Player, game_seed: int, seat: int) -> Player:
    """A built-in bot with the seed that native play gives it there; any other player as it is."""
    if not is_built_in(player):
        return player
    seeded = copy.copy(player)
    seeded._seed = _core.derive_seed(game_seed, seat)
    return seeded


def checked_aim(aim: object) -> str:
    return one_of("aim", aim, ("payoff", "win"))


def checked_budget(simulations: object, seconds: object) -> Budget:
    if simulations is None:
        return None, checked_seconds(seconds)
    if seconds is not None:
        raise BigTwoError("give a budget in simulations or in seconds, not both")
    return whole("simulations", simulations, 1, MAX_SIMULATIONS), None
