"""Adapters through which native code calls users' functions. They check each answer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.arrays import whole_numbers
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._base.text import counted, quoted
from bigtwo._base.types import CardsLike
from bigtwo._hand.game import View
from bigtwo._hand.step import Step, StepLayout
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer

_NOTE = "in the function of "


def raised_where(error: BaseException) -> str | None:
    """The note that names the user's function which raised this error, if one did."""
    return next((note for note in getattr(error, "__notes__", ()) if note.startswith(_NOTE)), None)


class IllegalChoiceError(IllegalMoveError):
    """A player has answered with no legal move. The arguments are its name and what it did."""

    def __str__(self) -> str:
        return " ".join(self.args)


class ViewAdapter:
    """For a function from a view to a move."""

    def __init__(self, function: Callable[[View], CardsLike], name: str, rules: Rules) -> None:
        self._function, self._name, self._rules = function, name, rules

    def choose(self, rows: _core.Rows) -> _core.Move:
        view = View._of_row(self._rules, None, rows, 0)
        try:
            move = self._function(view)
        except Exception as error:
            error.add_note(_NOTE + self._name)
            raise
        try:
            return _core.legal_move(view, move)
        except (BigTwoError, TypeError) as error:
            fault = f"made the illegal move {quoted(move)}: {error}"
            raise IllegalChoiceError(self._name, fault) from None


class _StepAdapter:
    def __init__(
        self,
        function: Callable[[Step], Any],
        name: str,
        layout: StepLayout,
        rules: Rules,
        scorer: Scorer | None,
    ) -> None:
        self._function, self._name, self._layout = function, name, layout
        self._view_of = partial(View._of_row, rules, scorer)

    def unfilled(self, tables: int, moves: int) -> Step:
        return self._layout.unfilled(tables, moves)

    def _called(self, step: Step, rows: _core.Rows, tables: int) -> Any:
        step._view = partial(self._view_of, rows)
        try:
            return self._function(step)
        except Exception as error:
            error.add_note(f"{_NOTE}{self._name}, with a step of {counted(tables, 'table')}")
            raise


class ActionAdapter(_StepAdapter):
    """For the function of a `Batched`."""

    def answer(self, step: Step, rows: _core.Rows, size: tuple[int, int]) -> NDArray[np.int64]:
        actions = self._called(step, rows, size[0])
        try:
            return whole_numbers("actions", actions, size[0], np.int64)
        except OverflowError:
            fault = "made an illegal move: an action is a huge number, which is no move's index"
            raise IllegalChoiceError(self._name, fault) from None
        except (BigTwoError, TypeError) as error:
            raise type(error)(f"{self._name} gave a wrong answer: {error}") from None

    def no_such_move(self, action: int, moves: int) -> Exception:
        fault = f"the action is {action}, but the moves are numbered 0 to {moves - 1}"
        return IllegalChoiceError(self._name, f"made an illegal move: {fault}")


class LogitAdapter(_StepAdapter):
    """For the function of a `Network`."""

    def answer(
        self, step: Step, rows: _core.Rows, size: tuple[int, int]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32] | None]:
        (tables, moves), answer = size, self._called(step, rows, size[0])
        has_values = isinstance(answer, tuple | list) and len(answer) == 2 and np.ndim(answer[0])
        logits, values = answer if has_values else (answer, None)
        logits = self._floats("logits", logits, (moves,), "one for each of step.moves")
        if values is not None:
            shape = tables, self._layout.players
            values = self._floats("values", values, shape, "by table and seat")
        return logits, values

    def bad_number(self, row: int, fault: str) -> Exception:
        return BigTwoError(f"{self._name} gave {fault}, for row {row} of its step")

    def _floats(
        self, what: str, given: Any, shape: tuple[int, ...], meaning: str
    ) -> NDArray[np.float32]:
        if hasattr(given, "detach"):
            # numpy takes no PyTorch tensor that has a gradient, or is in bfloat16.
            given = given.detach().float()
        try:
            with np.errstate(over="ignore"):
                array = np.asarray(given).astype(np.float32, casting="same_kind", copy=False)
        except (TypeError, ValueError) as error:
            kind = type(given).__name__
            raise TypeError(
                f"{self._name} must give its {what} as an array of numbers on the CPU, not as this"
                f" {kind}: {error}"
            ) from None
        if array.shape != shape:
            raise BigTwoError(
                f"{self._name} gave {what} of shape {array.shape}, but they must have shape"
                f" {shape}, {meaning}"
            )
        return np.require(array.ravel(), requirements=["C", "A"])
