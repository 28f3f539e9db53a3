"""`Batched` and `Network`: users' players that are asked about many tables at once."""

import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seed, flag, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._core import Move
from bigtwo._hand.game import View, view_to_move
from bigtwo._hand.step import MAX_HISTORY, Step, StepLayout
from bigtwo._players.adapters import ActionAdapter, LogitAdapter
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer

MAX_TABLES = 100_000
MAX_TEMPERATURE = 10**6

Evaluation: TypeAlias = tuple[NDArray[np.float32], NDArray[np.float32] | None]


class Tables(Protocol):
    """A `BatchEnv`. It is a protocol, since importing that class would be circular."""

    def _evaluated_by(self, bot: Callable[[Rules], _core.Bot]) -> Evaluation: ...


def checked_env(env: Tables) -> Tables:
    if not hasattr(env, "_evaluated_by"):
        raise TypeError(f"evaluate takes a BatchEnv, not {type(env).__name__}")
    return env


class StepPlayer(ABC):
    """A user's function of a `Step`, and the arrays that it needs."""

    _seed = 0

    def __init__(
        self,
        function: Callable[[Step], Any],
        tables: int,
        all_hands: bool,
        move_features: bool,
        history: int,
        name: str | None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"function must be callable, not {type(function).__name__}")
        if name is not None and not isinstance(name, str):
            raise TypeError(f"name must be a str, not {type(name).__name__}")
        self._function, self._tables = function, whole("tables", tables, 1, MAX_TABLES)
        extras = flag("all_hands", all_hands), flag("move_features", move_features)
        self._arrays = *extras, whole("history", history, 0, MAX_HISTORY)
        self.name: str = name or str(getattr(function, "__name__", type(function).__name__))

    def __call__(self, view: View) -> Move:
        """The move at one table. Raises `BigTwoError` unless the view's seat is to move."""
        native = self._native(view_to_move(view).rules, view._scorer)
        move, self._seed = native.choose(view, view._table, self._seed)
        return move

    @abstractmethod
    def _native(self, rules: Rules, scorer: Scorer | None = None) -> _core.Bot: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.name}>"


class Batched(StepPlayer):
    """A player that chooses for many tables in one call. It can take any built-in bot's seat.

    It is not asked about a turn that has one legal move.

    Args:
        function: Takes a `Step` of tables at which this player is to move, and gives for each the
            index of one of its moves. Which tables those are changes from call to call:
            `step.tables` tells them apart, and `step.view(i)` gives one as a `View`.
        tables: The most tables in one step, up to 100,000.
        move_features: Adds that array to each step, as in `BatchEnv`.
        history: Adds the last so many turns to each step, as in `BatchEnv`.
        name: What results and errors call it; by default, the function's name.

    Attributes:
        name: As given. It may be changed.
    """

    def __init__(
        self,
        function: Callable[[Step], ArrayLike],
        *,
        tables: int = 2048,
        move_features: bool = False,
        history: int = 0,
        name: str | None = None,
    ) -> None:
        super().__init__(function, tables, False, move_features, history, name)

    def _native(self, rules: Rules, scorer: Scorer | None = None) -> _core.Bot:
        layout = StepLayout(rules.players, *self._arrays)
        adapter = ActionAdapter(self._function, self.name, layout, rules, scorer)
        return _core.Bot.of_actions(adapter, self._tables)


class Network(StepPlayer):
    """Your own policy, with an optional value function. It can play, or guide the search.

    It can take any built-in bot's seat, and is not asked about a turn that has one legal move.

    Args:
        function: Takes a `Step`, as in `Batched`. It gives a logit for each of
            `step.moves`, or `(logits, values)`. A logit of -inf rules a move out. `values` has
            shape (tables, players): each seat's expected payoff, by seat number. With no values, a
            search plays its rollouts to the end. The arrays may be numpy's, PyTorch's or JAX's.
        tables: The most tables in one step, up to 100,000.
        move_features: Adds that array to each step, as in `BatchEnv`.
        history: Adds the last so many turns to each step, as in `BatchEnv`.
        all_hands: Adds that array, for a critic. In a search, or a rollout from a view, it holds
            the sampled deal. In real play it is all 0.
        temperature: At 0 it makes the move with the highest logit. Above 0 it draws a move from the
            softmax of logits / temperature. A search's rollouts play the same way.
        seed: Fixes those draws when it is called with a view. A run uses its own seed instead.
        name: What results and errors call it; by default, the function's name.

    Attributes:
        name: As given. It may be changed.
    """

    def __init__(
        self,
        function: Callable[[Step], Any],
        *,
        tables: int = 2048,
        move_features: bool = False,
        history: int = 0,
        all_hands: bool = False,
        temperature: float = 0,
        seed: int = 0,
        name: str | None = None,
    ) -> None:
        super().__init__(function, tables, all_hands, move_features, history, name)
        if isinstance(temperature, bool) or not isinstance(temperature, numbers.Real):
            raise TypeError(f"temperature must be a number, not {type(temperature).__name__}")
        if temperature < 0 or not temperature <= MAX_TEMPERATURE:
            raise BigTwoError(f"temperature must be from 0 to {MAX_TEMPERATURE:,}")
        self._temperature: float = float(temperature)
        self._seed = checked_seed(seed)

    def policy(self, view: View) -> NDArray[np.float64]:
        """The softmax of its logits, for each of `view.legal_moves()`.

        Raises `BigTwoError` unless the view's seat is to move.
        """
        return self._native(view_to_move(view).rules).policy([view], [view._table])

    def evaluate(self, env: Tables) -> Evaluation:
        """Its checked logits and values for the present step of a `BatchEnv`, as `Bot.evaluate`.

        The function gets the arrays that this `Network` asked for, whatever the environment's own
        steps have, and `all_hands` holds the true cards. It is also asked about tables with one
        legal move. A table that has finished has its payoffs as values.
        """
        return checked_env(env)._evaluated_by(self._native)

    def _native(self, rules: Rules, scorer: Scorer | None = None) -> _core.Bot:
        layout = StepLayout(rules.players, *self._arrays)
        adapter = LogitAdapter(self._function, self.name, layout, rules, scorer)
        return _core.Bot.of_logits(adapter, self._tables, self._temperature)
