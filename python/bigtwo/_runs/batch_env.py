"""`BatchEnv`: thousands of tables, stepped together in Rust."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seat, checked_seed, checked_threads, flag, whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._hand.game import Game
from bigtwo._players.bots import Bot, as_bot, native_bot
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.scoring import score_facts

if TYPE_CHECKING:
    from bigtwo._base.types import Masks

MAX_ENVS = 500_000


class Step(NamedTuple):
    """Every table as its seat to move finds it. The arrays are new, and the caller's to keep."""

    seat: NDArray[np.int8]
    observation: NDArray[np.uint8]
    moves: Masks
    """Table i has `moves[offsets[i]:offsets[i + 1]]`, with a pass as 0."""
    offsets: NDArray[np.int64]
    rewards: NDArray[np.float32]
    """(num_envs, players): the payoffs, by seat, of a hand that has just ended."""
    done: NDArray[np.bool_]
    """Where a hand has just ended. The rest of the step then describes the next hand."""
    all_hands: NDArray[np.uint8] | None
    move_features: NDArray[np.uint8] | None


Step.__module__ = "bigtwo"


class BatchEnv:
    """`num_envs` tables that deal again as each hand ends.

    `all_hands` and `move_features` add those arrays to each step. `skip_forced` plays a turn with
    one legal move at once. `bots` maps seats to built-in players; the caller plays the others.
    """

    __module__ = "bigtwo"

    def __init__(
        self,
        rules: RulesLike = "standard",
        num_envs: int = 1,
        seed: int = 0,
        threads: int = 1,
        *,
        all_hands: bool = False,
        move_features: bool = False,
        skip_forced: bool = False,
        bots: Mapping[int, str | Bot] | None = None,
    ) -> None:
        self._rules = as_rules(rules)
        self._num_envs = whole("num_envs", num_envs, 1, MAX_ENVS)
        self._seed = checked_seed(seed)
        self._threads = checked_threads(threads)
        self._skip_forced = flag("skip_forced", skip_forced)
        self._all_hands = flag("all_hands", all_hands)
        self._move_features = flag("move_features", move_features)
        self._bots = _seated(self._rules, {} if bots is None else bots)
        self._native: _core.BatchEnv | None = None
        self._lock = threading.RLock()

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def num_envs(self) -> int:
        return self._num_envs

    def reset(self, seed: int | None = None) -> Step:
        """Deals at every table. With no seed, each reset after the first deals new hands."""
        with self._lock:
            if seed is None:
                seed = self._seed if self._native is None else _core.derive_seed(self._seed, 2**63)
            native = self._dealt(seed := checked_seed(seed))
            step = self._step_of(native.start()[0])
            self._native, self._seed = native, seed
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Makes move `actions[i]` of table i's own moves. If one is illegal, no table moves."""
        try:
            indices = np.asarray(actions)
        except ValueError:
            raise BigTwoError("actions must be one number for each table") from None
        if _has_huge_number(indices):
            raise IllegalMoveError("an action is a huge number, which is no move's index")
        if indices.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not of dtype {indices.dtype}")
        if indices.shape != (self._num_envs,):
            raise BigTwoError(f"actions must have shape ({self._num_envs},), not {indices.shape}")
        with self._lock:
            arrays, ended, facts = self._started().step(indices.astype(np.int64))
        step = self._step_of(arrays)
        if len(ended):
            step.rewards[ended] = score_facts(self._rules, facts)[1].T
            step.done[ended] = True
        return step

    def game(self, index: int) -> Game:
        """A copy of one table's hand so far. Its `seed` deals that hand again."""
        with self._lock:
            native, seed = self._started().game(whole("index", index, 0, self._num_envs - 1))
        return Game._of(self._rules, native, seed)

    def _started(self) -> _core.BatchEnv:
        if self._native is None:
            raise BigTwoError("the tables have no cards yet: call reset() first")
        return self._native

    def _dealt(self, seed: int) -> _core.BatchEnv:
        bots = [None if bot is None else native_bot(bot) for bot in self._bots]
        flags = self._skip_forced, self._all_hands, self._move_features
        return _core.BatchEnv(
            self._rules._native, bots, self._num_envs, seed, self._threads, *flags
        )

    def _step_of(self, arrays: tuple[Any, ...]) -> Step:
        seat, observation, moves, offsets, all_hands, features = arrays
        tables = self._num_envs
        return Step(
            seat,
            observation.reshape(tables, -1),
            moves,
            offsets,
            np.zeros((tables, self._rules.players), np.float32),
            np.zeros(tables, np.bool_),
            all_hands.reshape(tables, -1) if self._all_hands else None,
            features.reshape(len(moves), -1) if self._move_features else None,
        )

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return vars(self) | {"_lock": None, "_native": self._native and self._native.memories()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())
        if state["_native"] is not None:
            self._native = self._dealt(self._seed)
            self._native.restore(state["_native"])

    def __repr__(self) -> str:
        return f"BatchEnv({self._rules!r}, num_envs={self._num_envs})"


def _has_huge_number(indices: NDArray[Any]) -> bool:
    if indices.dtype == object:
        return all(isinstance(index, int) for index in indices.flat)
    return bool(indices.dtype == np.uint64 and indices.max(initial=0) >= 2**63)


def _seated(rules: Rules, bots: Mapping[int, str | Bot]) -> list[Bot | None]:
    if not isinstance(bots, Mapping):
        raise TypeError(f"bots must map seats to bots, not be a {type(bots).__name__}")
    seats = {checked_seat("a bot's seat", seat, rules.players): bots[seat] for seat in bots}
    if len(seats) == rules.players:
        raise BigTwoError("every seat has a bot: leave one free, or use simulate")
    return [as_bot(seats[seat]) if seat in seats else None for seat in range(rules.players)]
