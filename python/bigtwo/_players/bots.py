"""The built-in players."""

import copy
import hashlib
import os
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seconds, checked_seed, one_of, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import checked_path
from bigtwo._base.types import CardsLike
from bigtwo._core import Move
from bigtwo._hand.game import Game, View, view_to_move
from bigtwo._players.batched import Evaluation, Network, Tables, checked_env
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer

Player: TypeAlias = Callable[[View], CardsLike]
Aim: TypeAlias = Literal["payoff", "win"]
Budget: TypeAlias = tuple[int | None, float | None]
"""Simulations or seconds. With neither, the search has its usual budget."""

BOTS = tuple(name for name, _, _ in _core.bot_entries())
"""The names of the built-in players, weakest first."""
SEARCHING_BOTS = tuple(name for name, budget, _ in _core.bot_entries() if budget)
WEIGHTED_BOTS = tuple(name for name, _, takes_weights in _core.bot_entries() if takes_weights)
ADVISERS = tuple(name for name in BOTS if name in (*SEARCHING_BOTS, *WEIGHTED_BOTS))
_SEARCH_WITH_WEIGHTS = [name for name in SEARCHING_BOTS if name in WEIGHTED_BOTS][-1]

MAX_SIMULATIONS = 10**9
# The widest network that can be played takes 30 MB.
MAX_WEIGHTS_BYTES = 32 << 20

_cached_bot = lru_cache(maxsize=64)(_core.Bot)


class Bot:
    """A built-in player, as `bot` makes it. Call it with a view to get its move.

    A subclass that overrides `__call__` counts as a function of yours, and is played through it.
    """

    _most_seconds: float | None = None
    _weights: _core.Weights | None = None
    _weights_path: str | None = None
    _weights_digest: bytes | None = None
    _network: "Network | Bot | None" = None

    def __init__(self, name: str, seed: int, aim: str, budget: Budget) -> None:
        self._name, self._seed, self._aim, self._budget = name, seed, aim, budget

    @property
    def name(self) -> str:
        """Its name in `BOTS`."""
        return self._name

    def __call__(self, view: View) -> Move:
        """The bot's move. Raises `BigTwoError` unless the view's seat is to move."""
        native = self._native(view_to_move(view).rules, view._scorer)
        move, self._seed = native.choose(view, view._table, self._seed)
        return move

    def policy(self, view: View) -> NDArray[np.float64]:
        """A chance for each of `view.legal_moves()`, found with no search. They add up to 1.

        A bot that does not search makes the likeliest move, except that `random` draws one.
        Raises `BigTwoError` unless the view's seat is to move.
        """
        return self._native(view_to_move(view).rules).policy([view], [view._table])

    def evaluate(self, env: Tables) -> Evaluation:
        """Its logits and values for the present step of a `BatchEnv`, found with no search.

        Returns:
            A logit for each of the step's moves, whose softmax at each table is `policy`. `neural`
            and `master` also give values of shape (tables, players): each seat's expected payoff,
            or chance to win if that is the aim. The critic that gives them sees all hands. Other
            bots give None for the values.
        """
        return checked_env(env)._evaluated_by(self._native)

    def _native_bot(self) -> _core.Bot:
        """The bot with no network or scorer of a user's."""
        settings = *self._budget, self._most_seconds, self._weights
        return _cached_bot(self._name, self._aim == "win", *settings)

    def _native(self, rules: Rules, scorer: Scorer | None = None) -> _core.Bot:
        native = self._native_bot()
        if self._network is not None:
            native = native.with_network(self._network._native(rules))
        if scorer is not None and self._name in SEARCHING_BOTS:
            native = native.with_scorer(partial(_payoffs, rules, scorer))
        return native

    def __repr__(self) -> str:
        """The call that makes a bot which plays on from here as this one will."""
        simulations, seconds = self._budget
        aim = None if self._aim == "payoff" else self._aim
        options: dict[str, object] = {"seed": self._seed, "aim": aim}
        options |= {"simulations": simulations, "seconds": seconds}
        options |= {"weights": self._weights_path, "network": self._network}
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
    network: Network | None = None,
) -> Bot:
    """One of `BOTS`, as a callable from a `View` to a move.

    It plays for the rules' payoff or, with `aim="win"`, to go out first. A bot that searches has a
    budget for each decision, either in `simulations`, which is reproducible, or in `seconds`.
    `weights` is a file from `bigtwo train`, which is read at once, for a bot to use in place of the
    shipped network. `network` is a `Network` of your own for `master` to search with.

    Raises `BigTwoError` for an unknown name or aim, a budget, weights or a network that the bot
    cannot use, or a wrong or damaged file; `OSError` for a file that cannot be read.
    """
    name, budget = one_of("bot", name, BOTS), checked_budget(simulations, seconds)
    if name not in SEARCHING_BOTS and budget != (None, None):
        raise BigTwoError(f"{name} does not search, so it takes no budget")
    made = Bot(name, checked_seed(seed), checked_aim(aim), budget)
    if network is not None:
        if not isinstance(network, Network):
            raise TypeError(f"network must be a Network, not {type(network).__name__}")
        if name != _SEARCH_WITH_WEIGHTS:
            raise BigTwoError(f"{name} takes no network: only {_SEARCH_WITH_WEIGHTS} does")
        if weights is not None:
            raise BigTwoError("give weights or a network, not both")
        made._network = network
    if weights is not None:
        if name not in WEIGHTED_BOTS:
            raise BigTwoError(f"{name} takes no weights")
        made._weights, made._weights_digest = read_weights(weights)
        made._weights_path = os.fsdecode(weights)
    return made


def read_weights(path: str | os.PathLike[str]) -> tuple[_core.Weights, bytes]:
    """The weights, and a hash of their file.

    Raises `OSError` if the file cannot be read, and `BigTwoError` if it is not such weights.
    """
    path = checked_path(path)
    with open(path, "rb") as file:
        content = file.read(MAX_WEIGHTS_BYTES + 1)
    try:
        if len(content) > MAX_WEIGHTS_BYTES:
            raise BigTwoError(f"it is larger than {MAX_WEIGHTS_BYTES >> 20} MB")
        return _core.Weights(content), hashlib.sha256(content).digest()
    except BigTwoError as error:
        raise BigTwoError(f"cannot use {path} as weights: {error}") from None


def is_built_in(player: object) -> TypeGuard[Bot]:
    """Whether native code may play for it: it is a `Bot` with `__call__` not overridden."""
    return isinstance(player, Bot) and type(player).__call__ is Bot.__call__


def _payoffs(rules: Rules, scorer: Scorer, game: _core.Game) -> tuple[int, ...]:
    return Game._of(rules, game).score(scorer).payoffs


def as_searcher(player: str | Bot | Network) -> Bot:
    """A copy of a bot that searches. For any other player, `master` guided by that player."""
    if isinstance(player, Network):
        return bot(_SEARCH_WITH_WEIGHTS, network=player)
    if not isinstance(player, str) and not is_built_in(player):
        kind = type(player).__name__
        raise TypeError(f"a search needs a Network, or a built-in bot or its name, not {kind}")
    given = bot(player) if isinstance(player, str) else player
    made = copy.copy(given)
    if given.name not in SEARCHING_BOTS:
        made._name = _SEARCH_WITH_WEIGHTS
        made._network = None if given.name in WEIGHTED_BOTS else given
    return made


def can_advise(player: object) -> TypeGuard[Bot | Network]:
    return isinstance(player, Network) or (is_built_in(player) and player.name in ADVISERS)


def as_adviser(
    player: str | Bot | Network, aim: str = "payoff", budget: Budget = (None, None)
) -> Bot:
    """`as_searcher`, for a network that is good enough to give advice."""
    if isinstance(player, str | Bot):
        one_of("adviser", player if isinstance(player, str) else player.name, ADVISERS)
    made = as_searcher(player)
    made._aim, made._budget = checked_aim(aim), budget
    return made


def within(player: Bot, seconds: float) -> Bot:
    """A copy that keeps its budget, but also ends any search after so long."""
    hurried = copy.copy(player)
    hurried._most_seconds = seconds
    return hurried


def as_player(player: str | Player) -> Player:
    if isinstance(player, str):
        return bot(player)
    if not callable(player):
        raise TypeError(f"a player must be a bot's name or a function, not {type(player).__name__}")
    return player


def checked_aim(aim: object) -> str:
    return one_of("aim", aim, ("payoff", "win"))


def checked_budget(simulations: object, seconds: object) -> Budget:
    if simulations is None:
        return None, checked_seconds(seconds)
    if seconds is not None:
        raise BigTwoError("give a budget in simulations or in seconds, not both")
    return whole("simulations", simulations, 1, MAX_SIMULATIONS), None
