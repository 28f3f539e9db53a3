"""`Batched`: a player that chooses for many tables at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo._base.arrays import whole_numbers
from bigtwo._base.checks import flag, whole
from bigtwo._base.errors import IllegalMoveError
from bigtwo._core import Move
from bigtwo._hand.game import View, view_to_move
from bigtwo._hand.step import MAX_HISTORY, Step

MAX_TABLES = 100_000


class Batched:
    """A player, such as a network, that chooses for many tables in one call.

    Called with a view, it plays that one table, so it can sit wherever a player can.

    Args:
        function: Takes a `Step` of the tables at which this player is to move, and gives for each
            the index of one of its moves. Which tables those are changes from call to call.
        tables: The most tables in one step, up to 100,000.
        move_features: Adds that array to each step, as in `BatchEnv`.
        history: Adds the last so many turns to each step, as in `BatchEnv`.

    Attributes:
        name: What results call it: at first, the function's name.
    """

    def __init__(
        self,
        function: Callable[[Step], ArrayLike],
        *,
        tables: int = 2048,
        move_features: bool = False,
        history: int = 0,
    ) -> None:
        if not callable(function):
            raise TypeError(f"function must be callable, not {type(function).__name__}")
        self._function, self._tables = function, whole("tables", tables, 1, MAX_TABLES)
        self._move_features = flag("move_features", move_features)
        self._history = whole("history", history, 0, MAX_HISTORY)
        self.name: str = getattr(function, "__name__", type(function).__name__)

    def __call__(self, view: View) -> Move:
        """The move at one table. Raises `IllegalMoveError` if the action is no move's index."""
        moves = view_to_move(view).legal_moves()
        step = view.as_step(move_features=self._move_features, history=self._history)
        (action,) = self._actions(step)
        if not 0 <= action < len(moves):
            raise IllegalMoveError(no_such_move(action, len(moves)))
        # A step lists the moves in an order of its own.
        return next(move for move in moves if int(move) == step.moves[action])

    def _actions(self, step: Step) -> NDArray[np.int64]:
        actions = self._function(step)
        try:
            return whole_numbers("actions", actions, len(step.seat), np.int64)
        except OverflowError:
            raise IllegalMoveError("an action is a huge number, which is no move's index") from None

    def __repr__(self) -> str:
        return f"<Batched: {self.name}>"


def no_such_move(action: int, moves: int) -> str:
    return f"the action is {action}, but the moves are numbered 0 to {moves - 1}"
