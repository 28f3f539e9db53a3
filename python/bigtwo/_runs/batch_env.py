"""`BatchEnv`: thousands of tables, stepped together in Rust."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from operator import is_
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo import _core
from bigtwo._base.arrays import no_memory, whole_numbers
from bigtwo._base.checks import (
    MAX_SEED,
    checked_seat,
    checked_seed,
    checked_threads,
    flag,
    sequence,
    whole,
)
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._hand import Game, View, checked_game, checked_view
from bigtwo._hand.deck import check_some_deal_is_played
from bigtwo._hand.step import Step, StepLayout
from bigtwo._players.adapters import raised_where
from bigtwo._players.batched import Evaluation
from bigtwo._players.bots import Player, as_player
from bigtwo._players.seating import seating_of
from bigtwo._rules.rules import Rules, RulesLike, as_rules

MAX_ENVS = 500_000

_FirstHands: TypeAlias = NDArray[np.uint64] | list[tuple[Game, int | None]] | list[View] | None

_SHARED = "skip_forced", "auto_reset", "keys", "bots in seats"


class _Memory:
    """Explains a `MemoryError`. It is a class since `contextmanager` would slow a small step."""

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, MemoryError) and not raised_where(error):
            raise no_memory("the tables", "use fewer, or ask for fewer arrays") from None


_MEMORY = _Memory()


class BatchEnv:
    """Many tables, each waiting for a move from the caller. Call `reset` first.

    Args:
        rules: The rules, or a preset's name.
        num_envs: The number of tables, up to 500,000.
        seed: Fixes every deal, and the moves of the bots.
        threads: The threads to step on. No result depends on their number.
        all_hands: Adds that array to each step.
        move_features: Adds that array to each step.
        skip_forced: Plays a turn with one legal move at once.
        bots: Maps seats to players, such as a bot's name or a `Network`. The caller plays the
            other seats.
        history: Adds the last so many turns to each step, up to 1,000.
        auto_reset: Whether a table deals again when its hand ends, or waits for `reset`.
        keys: Adds that array to each step.

    Raises:
        BigTwoError: If an argument is out of range, or every seat has a bot.
    """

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
        bots: Mapping[int, str | Player] | None = None,
        history: int = 0,
        auto_reset: bool = True,
        keys: bool = False,
    ) -> None:
        self._rules = as_rules(rules)
        self._num_envs = whole("num_envs", num_envs, 1, MAX_ENVS)
        self._seed = checked_seed(seed)
        self._threads = checked_threads(threads)
        self._layout = StepLayout.checked(
            self._rules.players, all_hands, move_features, history, keys
        )
        self._flags = (
            flag("skip_forced", skip_forced),
            flag("auto_reset", auto_reset),
            self._layout.keys,
        )
        if auto_reset:
            check_some_deal_is_played(self._rules)
        self._bots = _seated(self._rules, {} if bots is None else bots)
        self._native: _core.BatchEnv | None = None
        # A token that is replaced whenever the tables change.
        self._moment = object()
        self._lock = threading.RLock()

    @property
    def rules(self) -> Rules:
        """The rules of every table."""
        return self._rules

    @property
    def num_envs(self) -> int:
        """The number of tables."""
        return self._num_envs

    def reset(
        self,
        seed: int | None = None,
        *,
        seeds: ArrayLike | None = None,
        games: Iterable[Game] | None = None,
        view: View | None = None,
        views: Iterable[View] | None = None,
        where: ArrayLike | None = None,
    ) -> Step:
        """Starts a hand at every table. Give at most one of `seeds`, `games`, `view` and `views`.

        Args:
            seed: Starts over from this seed. With none, each reset after the first deals new hands.
            seeds: One for each table, which deals as `Game(rules, seed)` does. Not with `seed`.
            games: One for each table, which goes on from a copy of it.
            view: Each table goes on from a game drawn at random from those that fit it.
            views: The same, with a view for each table.
            where: A boolean for each table. Where it is false, the table stands still. `seeds`,
                `games` or `views` may then have an entry for each table that is reset, and no more.

        Raises:
            BigTwoError: If the number or the rules of the games are not the environment's, or
                there is no memory for the tables. The environment is then as it was.
        """
        tables = np.arange(self._num_envs, dtype=np.uintp)
        if where is not None:
            tables = tables[self._checked_mask("where", where)]
        first = self._checked_first_hands(tables, seed, seeds, games, view, views)
        with self._lock, _MEMORY:
            old = None if self._native is None else self._ready()
            if seed is None:
                seed = self._seed if old is None else _core.derive_seed(self._seed, 2**63)
            kept = self._ready().standing_still() if len(tables) < self._num_envs else None
            native = _core.BatchEnv(self._settings(), seed := checked_seed(seed), tables, first)
            if kept is not None:
                kept.put(tables, native)
                native = kept
            step = self._step_of(native)
            step._mark(moment := object())
            # In one call, which Ctrl-C cannot split.
            vars(self).update(_native=native, _seed=seed, _moment=moment)
        return step

    def step(
        self, actions: ArrayLike, *, where: ArrayLike | None = None, out: Step | None = None
    ) -> Step:
        """Makes a move at every table. After an error or Ctrl-C, no table has moved.

        Args:
            actions: For each table, the index of one of its own moves. A finished table takes any.
            where: A boolean for each table. Where it is false, the table stands still: its action
                is ignored, and its rewards are 0.
            out: An earlier step, whose arrays are reused where they are large enough. Use the step
                that is returned. If `out` is the latest step, the rows of the tables that stand
                still are not written again.

        Raises:
            IllegalMoveError: If an action is the index of no move.
            BigTwoError: Before the first reset, or if an array has the wrong shape.
        """
        if out is not None and not isinstance(out, Step):
            raise TypeError(f"out must be a Step, not {type(out).__name__}")
        indices = self._checked_actions(actions)
        moving = None if where is None else self._checked_mask("where", where)
        with self._lock, _MEMORY:
            native, is_latest = self._ready(), False
            if moving is not None and out is not None and out._contents:
                is_latest = all(map(is_, out._contents, out._described(self._moment)))
            native.advance(indices, moving)
            self._moment = object()
            step = self._step_of(native, out, is_latest)
            if moving is not None:
                step._mark(self._moment)
            native.commit()
        return step

    def current(self) -> Step:
        """The present step again, with no move made. Raises `BigTwoError` before any reset."""
        with self._lock, _MEMORY:
            step = self._step_of(self._ready())
            step._mark(self._moment)
        return step

    def take(self, rows: ArrayLike) -> Self:
        """An environment like this one, with copies of those tables. `current` gives its step.

        A copy plays on exactly as its table would, with the same later deals and the same choices
        of the bots. Only its number in `step.tables` is new.

        Args:
            rows: The tables' indices, which may repeat; or a boolean for each table.

        Raises:
            BigTwoError: Before the first reset, or if there is no row or no such table.
        """
        tables, child = self._checked_rows(rows), object.__new__(type(self))
        with self._lock, _MEMORY:
            vars(child).update(vars(self), _native=self._ready().take(tables))
        child._num_envs, child._moment, child._lock = len(tables), object(), threading.RLock()
        return child

    def put(self, rows: ArrayLike, other: BatchEnv) -> None:
        """Overwrites those tables with copies of the other environment's, in order.

        Args:
            rows: As in `take`, but none twice, and one for each of the other's tables.
            other: It must have the same rules, `skip_forced`, `auto_reset` and `keys`, and bots in
                the same seats.

        Raises:
            BigTwoError: If `other` differs in those, or either has not been reset. No table is
                changed then.
        """
        if not isinstance(other, BatchEnv):
            raise TypeError(f"other must be a BatchEnv, not {type(other).__name__}")
        if len(tables := self._checked_rows(rows)) != other.num_envs:
            raise BigTwoError(
                f"give a row for each of the other's {other.num_envs:,} tables, not {len(tables):,}"
            )
        if len(np.unique(tables)) < len(tables):
            raise BigTwoError("rows has a table twice, and put can write only one to it")
        self._check_rules("the other environment", other.rules)
        for name, own, its in zip(_SHARED, self._shared(), other._shared(), strict=True):
            if own != its:
                raise BigTwoError(f"the other environment has {name} {its}, but this one has {own}")
        # With the copies made first, no thread holds the locks of two environments.
        copies = other.take(np.arange(other.num_envs))._ready()
        with self._lock, _MEMORY:
            self._moment = object()
            self._ready().put(tables, copies)

    def game(self, index: int) -> Game:
        """A copy of one table's hand so far. If it was dealt, its `seed` deals it again."""
        index = whole("index", index, 0, self._num_envs - 1)
        with self._lock:
            return Game._of(self._rules, *self._ready().game(index))

    def _evaluated_by(self, bot: Callable[[Rules], _core.Bot]) -> Evaluation:
        with self._lock, _MEMORY:
            logits, values = self._ready().evaluate(bot(self._rules))
        return logits, None if values is None else values.reshape(self._num_envs, -1)

    def _ready(self) -> _core.BatchEnv:
        if self._native is None:
            raise BigTwoError("the tables have no cards yet: call reset() first")
        try:
            self._native.roll_back()
        except RuntimeError as error:
            # PyO3's message for a re-entrant call.
            if str(error) != "Already borrowed":
                raise
            raise BigTwoError(
                "a player cannot use the environment that is asking it: use step.view(i)"
            ) from None
        return self._native

    def _settings(self) -> _core._EnvSettings:
        return self._rules._native, seating_of(self._bots, self._rules), self._threads, self._flags

    def _shared(self) -> tuple[object, ...]:
        return *self._flags, [seat for seat, bot in enumerate(self._bots) if bot is not None]

    def _step_of(
        self, native: _core.BatchEnv, out: Step | None = None, is_latest: bool = False
    ) -> Step:
        step = self._layout.unfilled(*native.step_size(), out)
        native.describe(step, is_latest)
        return step

    def _checked_actions(self, actions: ArrayLike) -> NDArray[np.int64]:
        try:
            return whole_numbers("actions", actions, self._num_envs, np.int64)
        except OverflowError:
            raise IllegalMoveError("an action is a huge number, which is no move's index") from None

    def _checked_mask(self, name: str, given: ArrayLike) -> NDArray[np.bool_]:
        if (mask := np.asarray(given)).dtype != bool:
            raise TypeError(f"{name} must be booleans, not of dtype {mask.dtype}")
        if mask.shape != (self._num_envs,):
            raise BigTwoError(f"{name} must have shape ({self._num_envs},), not {mask.shape}")
        # A copy with only 0 and 1: a bool view of another array can hold any byte.
        return np.not_equal(mask.view(np.uint8), 0)

    def _checked_rows(self, given: ArrayLike) -> NDArray[np.uintp]:
        if (rows := np.asarray(given)).dtype == bool:
            rows = np.flatnonzero(self._checked_mask("rows", rows))
        if rows.ndim != 1 or not 1 <= len(rows) <= MAX_ENVS:
            raise BigTwoError(
                f"rows must list 1 to {MAX_ENVS:,} tables, not have shape {rows.shape}"
            )
        if rows.dtype.kind not in "iu":
            raise TypeError(f"rows must be whole numbers, not of dtype {rows.dtype}")
        if (tables := rows.astype(np.uintp)).max() >= self._num_envs:
            wrong = rows[tables.argmax()]
            raise BigTwoError(f"rows has {wrong}, but the tables are 0 to {self._num_envs - 1:,}")
        return tables

    def _checked_first_hands(
        self,
        tables: NDArray[np.uintp],
        seed: object,
        seeds: Any,
        games: Iterable[Game] | None,
        view: object,
        views: Iterable[View] | None,
    ) -> _FirstHands:
        if sum(given is not None for given in (seeds, games, view, views)) > 1:
            raise BigTwoError("give only one of seeds, games, view and views")
        if seeds is not None:
            if seed is not None:
                raise BigTwoError("give seed or seeds, not both")
            count = len(tables) if np.shape(seeds) == tables.shape else self._num_envs
            try:
                checked = whole_numbers("seeds", seeds, count, np.uint64)
            except OverflowError:
                raise BigTwoError(f"each seed must be from 0 to {MAX_SEED:,}") from None
            return checked if count == len(tables) else checked[tables]
        if games is not None:
            return [
                (game, game.seed) for game in self._for_each("game", games, tables, checked_game)
            ]
        if views is not None:
            return self._for_each("view", views, tables, checked_view)
        if view is None:
            return None
        view = checked_view(view)
        self._check_rules("the view", view.rules)
        return [view] * len(tables)

    def _for_each(
        self,
        kind: str,
        items: Iterable[Any],
        tables: NDArray[np.uintp],
        check: Callable[[Any], Any],
    ) -> list[Any]:
        """The games or views for `tables`. `items` has one for each of those, or for all tables."""
        given = sequence(f"{kind}s", items, f"{kind}s", MAX_ENVS)
        if len(given) not in (len(tables), self._num_envs):
            picked = f" or of the {len(tables):,} in where" * (len(tables) < self._num_envs)
            raise BigTwoError(
                f"give a {kind} for each of {self._num_envs:,} tables{picked}, not {len(given):,}"
            )
        places = tables.tolist() if len(given) > len(tables) else range(len(given))
        for place in places:
            if check(given[place]).rules is not self._rules:
                self._check_rules(f"{kind}s[{place}]", given[place].rules)
        return [given[place] for place in places]

    def _check_rules(self, what: str, rules: Rules) -> None:
        if rules is not self._rules and rules != self._rules:
            raise BigTwoError(f"{what} has {rules!r}, but the environment has {self._rules!r}")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            state = vars(self) | {"_lock": None}
            if self._native is not None:
                state["_native"] = [
                    (dealer, given and (Game._of(self._rules, given[0]), given[1]), *rest)
                    for dealer, given, *rest in self._ready().snapshots()
                ]
            return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock(), _moment=object())
        if state["_native"] is not None:
            self._native = _core.BatchEnv.restored(self._settings(), state["_native"])

    def __repr__(self) -> str:
        return f"BatchEnv({self._rules!r}, num_envs={self._num_envs})"


def _seated(rules: Rules, bots: Mapping[int, str | Player]) -> list[Player | None]:
    if not isinstance(bots, Mapping):
        raise TypeError(f"bots must map seats to bots, not be a {type(bots).__name__}")
    seats = {checked_seat("a bot's seat", seat, rules.players): bots[seat] for seat in bots}
    if len(seats) == rules.players:
        raise BigTwoError("every seat has a bot: leave one free, or use simulate")
    return [as_player(seats[seat]) if seat in seats else None for seat in range(rules.players)]
