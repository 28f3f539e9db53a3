"""`Step`: tables as arrays, for a network to read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from bigtwo import _core
from bigtwo._base.checks import flag, whole
from bigtwo._base.errors import BigTwoError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bigtwo._base.types import Masks

MAX_HISTORY = 1000

_HISTORY = ("history_moves", "history_seats")


class _Fields(NamedTuple):
    seat: NDArray[np.int8]
    observation: NDArray[np.uint8]
    moves: Masks
    offsets: NDArray[np.int64]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]
    all_hands: NDArray[np.uint8] | None
    move_features: NDArray[np.uint8] | None


class Step(_Fields):
    """Every table as its seat to move finds it. The arrays are the caller's to keep.

    It is a named tuple of the first eight attributes.

    Attributes:
        seat: (tables,): the seat to move; -1 at a table that has finished.
        observation: (tables, `OBSERVATION_SIZE`): what that seat sees.
        moves: Table i has `moves[offsets[i]:offsets[i + 1]]`, as masks with a pass as 0.
        offsets: (tables + 1,)
        rewards: (tables, players): the payoffs, by seat, of a hand that has just ended.
        done: (tables,): where a hand has just ended, or the table has finished.
        all_hands: (tables, 216): every hand, for a critic. None unless asked for.
        move_features: (moves, `MOVE_FEATURE_SIZE`). None unless asked for.
        history_moves: (tables, history): the last turns that the seat saw, the latest last. None
            unless asked for.
        history_seats: The seat of each of those turns; -1 where the hand has had fewer.
    """

    history_moves: Masks | None = None
    history_seats: NDArray[np.int8] | None = None
    _buffers: dict[str, NDArray[Any]] | None = None
    """The longer arrays that `out=` has made for the fields whose length varies."""

    def _replace(self, **arrays: Any) -> Self:
        history = {name: arrays.pop(name, getattr(self, name)) for name in _HISTORY}
        step = super()._replace(**arrays)
        vars(step).update(history)
        return step

    __replace__ = _replace

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _HISTORY}


class StepLayout(NamedTuple):
    """Which arrays a step has."""

    players: int
    all_hands: bool
    move_features: bool
    history: int

    @classmethod
    def checked(cls, players: int, all_hands: bool, move_features: bool, history: int) -> Self:
        extras = flag("all_hands", all_hands), flag("move_features", move_features)
        return cls(players, *extras, whole("history", history, 0, MAX_HISTORY))

    def unfilled(self, tables: int, moves: int, out: Step | None = None) -> Step:
        """A step for native code to fill, made of the arrays of `out` as far as they have room."""
        if out is None:
            array: Any = _new
        else:
            buffers = dict(out._buffers or {})

            def array(name: str, shape: tuple[int, ...], dtype: type[Any]) -> NDArray[Any]:
                return _reused(name, shape, dtype, getattr(out, name), buffers)

        hands, features = (tables, _core.ALL_HANDS_SIZE), (moves, _core.MOVE_FEATURE_SIZE)
        step = Step(
            array("seat", (tables,), np.int8),
            array("observation", (tables, _core.OBSERVATION_SIZE), np.uint8),
            array("moves", (moves,), np.uint64),
            array("offsets", (tables + 1,), np.int64),
            array("rewards", (tables, self.players), np.float32),
            array("done", (tables,), np.bool_),
            array("all_hands", hands, np.uint8) if self.all_hands else None,
            array("move_features", features, np.uint8) if self.move_features else None,
        )
        if self.history:
            step.history_moves = array("history_moves", (tables, self.history), np.uint64)
            step.history_seats = array("history_seats", (tables, self.history), np.int8)
        if out is not None:
            step._buffers = buffers
        return step


def arrays_of(step: Step) -> tuple[NDArray[Any] | None, ...]:
    """A step as native code takes it."""
    return (*step, step.history_moves, step.history_seats)


def step_of_view(view: _core.View, players: int, move_features: bool, history: int) -> Step:
    layout = StepLayout.checked(players, False, move_features, history)
    step = layout.unfilled(1, _core.count_moves(view))
    _core.describe_view(view, arrays_of(step))
    return step


def _new(_: str, shape: tuple[int, ...], dtype: type[Any]) -> NDArray[Any]:
    return np.empty(shape, dtype)


def _reused(
    name: str,
    shape: tuple[int, ...],
    dtype: type[Any],
    old: object,
    buffers: dict[str, NDArray[Any]],
) -> NDArray[Any]:
    rows, row_shape = shape[0], shape[1:]
    if old is None:
        return np.empty(shape, dtype)
    is_alike = isinstance(old, np.ndarray) and old.dtype == dtype and old.ndim == len(shape)
    if not (isinstance(old, np.ndarray) and is_alike and old.shape[1:] == row_shape):
        raise BigTwoError(f"out.{name} must be a {np.dtype(dtype)} array shaped like {shape}")
    if not old.flags.carray:
        raise BigTwoError(f"out.{name} must be writable and contiguous")
    if len(old) == rows:
        return old
    room = buffers.get(name, old)
    if len(room) < rows:
        room = np.empty((rows + rows // 4, *row_shape), dtype)
    buffers[name] = room
    return room[:rows]
