"""`Step`: tables as arrays, for a network to read."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np

from bigtwo import _core
from bigtwo._base.checks import flag, whole
from bigtwo._base.errors import BigTwoError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bigtwo._base.types import Masks

MAX_HISTORY = 1000


@dataclass(eq=False)
class Step:
    """Each table as the seat to move sees it. The caller owns the arrays.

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
        tables: (tables,): a number for each table's present hand. It is the same throughout that
            hand, and this process never uses it for another.
        keys: (tables, 2): a hash of the `info_key` of the seat to move; 0 at a table that has
            finished. None unless asked for.
    """

    seat: NDArray[np.int8]
    observation: NDArray[np.uint8]
    moves: Masks
    offsets: NDArray[np.int64]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]
    all_hands: NDArray[np.uint8] | None
    move_features: NDArray[np.uint8] | None
    history_moves: Masks | None
    history_seats: NDArray[np.int8] | None
    tables: NDArray[np.int64]
    keys: NDArray[np.uint64] | None = None

    # These are not dataclass fields, and are set only where they are needed, to keep a plain step
    # quick. Oversized arrays that `out=` allocates for the fields whose length varies.
    _buffers = cast("dict[str, NDArray[Any]] | None", None)
    # What was last written to the arrays. Steps that share their arrays share this list.
    _contents = cast("list[object] | None", None)
    _view = cast("Any", None)  # A function from a row to its view.

    def _described(self, moment: object) -> list[object]:
        """The `_contents` of this step, if it describes an environment at that moment."""
        histories = self.history_moves, self.history_seats
        return [moment, self.observation, self.all_hands, *histories, self.keys]

    def _mark(self, moment: object) -> None:
        if self._contents is None:
            self._contents = []
        self._contents += self._described(moment)

    def view(self, row: int) -> Any:
        """That row as a `View`. Only for a step that was given to a `Batched` or a `Network`.

        Raises `BigTwoError` for any other step, or a row that it lacks.
        """
        if self._view is None:
            raise BigTwoError(
                "only a step that was given to a Batched or a Network has views: for a BatchEnv,"
                " use env.game(i).view()"
            )
        return self._view(whole("row", row, 0, len(self.seat) - 1))

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


class StepLayout(NamedTuple):
    """Which arrays a step has."""

    players: int
    all_hands: bool
    move_features: bool
    history: int
    keys: bool = False

    @classmethod
    def checked(
        cls, players: int, all_hands: bool, move_features: bool, history: int, keys: bool = False
    ) -> Self:
        extras = flag("all_hands", all_hands), flag("move_features", move_features)
        return cls(players, *extras, whole("history", history, 0, MAX_HISTORY), flag("keys", keys))

    def unfilled(self, tables: int, moves: int, out: Step | None = None) -> Step:
        """A step for native code to fill, reusing the arrays of `out` that are large enough."""
        if out is None:
            array: Any = _new
        else:
            buffers = dict(out._buffers or {})

            def array(name: str, shape: tuple[int, ...], dtype: type[Any]) -> NDArray[Any]:
                return _reused(name, shape, dtype, getattr(out, name), buffers)

        hands, features = (tables, _core.ALL_HANDS_SIZE), (moves, _core.MOVE_FEATURE_SIZE)
        history = tables, self.history
        step = Step(
            array("seat", (tables,), np.int8),
            array("observation", (tables, _core.OBSERVATION_SIZE), np.uint8),
            array("moves", (moves,), np.uint64),
            array("offsets", (tables + 1,), np.int64),
            array("rewards", (tables, self.players), np.float32),
            array("done", (tables,), np.bool_),
            array("all_hands", hands, np.uint8) if self.all_hands else None,
            array("move_features", features, np.uint8) if self.move_features else None,
            array("history_moves", history, np.uint64) if self.history else None,
            array("history_seats", history, np.int8) if self.history else None,
            array("tables", (tables,), np.int64),
            array("keys", (tables, 2), np.uint64) if self.keys else None,
        )
        if out is not None:
            step._buffers, step._contents = buffers, out._contents
            if step._contents:
                step._contents.clear()
        return step


def step_of_view(view: _core.View, table: int, layout: StepLayout) -> Step:
    step = layout.unfilled(1, _core.count_moves(view))
    _core.describe_view(view, table, step)
    step._view = [view].__getitem__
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
