"""`BatchEnv`: thousands of tables, stepped together in Rust."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bigtwo import _core
from bigtwo._base.arrays import NoMemoryError, no_memory, whole_numbers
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
from bigtwo._hand.step import Step, StepLayout, arrays_of
from bigtwo._players import as_bot, native_bot
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._runs.simulate import Played

if TYPE_CHECKING:
    from bigtwo._players.bots import Bot

MAX_ENVS = 500_000

_FirstHands: TypeAlias = NDArray[np.uint64] | list[Game] | View | None


class BatchEnv:
    """Many tables, each waiting for a move from the caller. Call `reset` first.

    Args:
        rules: The rules, or a preset's name.
        num_envs: The number of tables, up to 500,000.
        seed: Fixes every deal, and the moves of the bots.
        threads: No result depends on them.
        all_hands: Adds that array to each step.
        move_features: Adds that array to each step.
        skip_forced: Plays a turn with one legal move at once.
        bots: Maps seats to built-in players. The caller plays the other seats.
        history: Adds the last so many turns to each step, up to 1,000.
        auto_reset: Whether a table deals again when its hand ends, or waits for `reset`.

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
        bots: Mapping[int, str | Bot] | None = None,
        history: int = 0,
        auto_reset: bool = True,
    ) -> None:
        self._rules = as_rules(rules)
        self._num_envs = whole("num_envs", num_envs, 1, MAX_ENVS)
        self._seed = checked_seed(seed)
        self._threads = checked_threads(threads)
        self._flags = flag("skip_forced", skip_forced), flag("auto_reset", auto_reset)
        if auto_reset:
            check_some_deal_is_played(self._rules)
        self._layout = StepLayout.checked(self._rules.players, all_hands, move_features, history)
        self._bots = _seated(self._rules, {} if bots is None else bots)
        self._native: _core.BatchEnv | None = None
        self._first_seeds: NDArray[np.uint64] | None = None
        # Where the first hands were given or sampled, the `seed` of each of those games.
        self._seeds_of_given: list[int | None] | None = None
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
    ) -> Step:
        """Starts a hand at every table. Give at most one of `seeds`, `games` and `view`.

        Args:
            seed: Starts over from this seed. With none, each reset after the first deals new hands.
            seeds: One for each table, which deals as `Game(rules, seed)` does. Not with `seed`.
            games: One for each table, which goes on from a copy of it.
            view: Each table goes on from a game drawn at random from those that fit it.

        Raises:
            BigTwoError: If the number or the rules of the games are not the environment's, or
                there is no memory for the tables. The environment is then as it was.
        """
        first = self._checked_first_hands(seed, seeds, games, view)
        with self._lock:
            try:
                native, seed = self._started_anew(seed, first)
                step = self._step_of(native)
            except MemoryError:
                raise self._no_memory() from None
            self._adopt(native, seed, first)
        return step

    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Makes a move at every table. After an error or Ctrl-C, no table has moved.

        Args:
            actions: For each table, the index of one of its own moves. A finished table takes any.
            out: An earlier step, whose arrays are overwritten as far as they have room. Go on with
                the step that is returned.

        Raises:
            IllegalMoveError: If an action is the index of no move.
            BigTwoError: Before the first reset, or if an array has the wrong shape.
        """
        if out is not None and not isinstance(out, Step):
            raise TypeError(f"out must be a Step, not {type(out).__name__}")
        indices = self._checked_actions(actions)
        with self._lock:
            try:
                native = self._ready()
                native.advance(indices)
                step = self._step_of(native, out=out)
            except MemoryError:
                raise self._no_memory() from None
            native.commit()
        return step

    def game(self, index: int) -> Game:
        """A copy of one table's hand so far. If it was dealt, its `seed` deals it again."""
        index = whole("index", index, 0, self._num_envs - 1)
        with self._lock:
            native, seed = self._ready().game(index)
            if seed is None and self._seeds_of_given:
                seed = self._seeds_of_given[index]
        return Game._of(self._rules, native, seed)

    # The arena asks each of its players only about that player's tables, so it steps in parts.

    def _start(self, seeds: NDArray[np.uint64]) -> None:
        """`reset` with no step, and with a clock on the bots."""
        self._adopt(*self._started_anew(None, seeds, timed=True), seeds)

    def _advance(self, actions: ArrayLike) -> None:
        """`step` with no step."""
        native = self._ready()
        native.advance(self._checked_actions(actions))
        native.commit()

    def _step_for(self, seats: Sequence[int], layout: StepLayout) -> tuple[NDArray[np.int64], Step]:
        """The tables that wait for one of these seats, and a step of those alone."""
        native = self._ready()
        step = layout.unfilled(*native.step_size(seats))
        native.describe(arrays_of(step), seats)
        return native.waiting_for(seats), step

    def _played(self) -> Played:
        """How each table's hand has gone, with exact payoffs."""
        return Played.of(self._ready().results())

    def _ready(self) -> _core.BatchEnv:
        if self._native is None:
            raise BigTwoError("the tables have no cards yet: call reset() first")
        self._native.roll_back()
        return self._native

    def _dealt(self, seed: int, first: _FirstHands, timed: bool = False) -> _core.BatchEnv:
        bots = [None if bot is None else native_bot(bot) for bot in self._bots]
        settings = self._num_envs, seed, self._threads, (*self._flags, timed)
        return _core.BatchEnv(self._rules._native, bots, *settings, first)

    def _started_anew(
        self, seed: int | None, first: _FirstHands, timed: bool = False
    ) -> tuple[_core.BatchEnv, int]:
        if seed is None:
            seed = self._seed if self._native is None else _core.derive_seed(self._seed, 2**63)
        native = self._dealt(seed := checked_seed(seed), first, timed)
        native.advance(None)
        native.commit()
        return native, seed

    def _adopt(self, native: _core.BatchEnv, seed: int, first: _FirstHands) -> None:
        seeds = first if isinstance(first, np.ndarray) else None
        given: list[int | None] | None = [] if isinstance(first, View) else None
        if isinstance(first, list):
            given = [game.seed for game in first]
        # In one call, which Ctrl-C cannot split.
        vars(self).update(_native=native, _seed=seed, _first_seeds=seeds, _seeds_of_given=given)

    def _step_of(self, native: _core.BatchEnv, out: Step | None = None) -> Step:
        step = self._layout.unfilled(*native.step_size(None), out)
        native.describe(arrays_of(step), None)
        return step

    def _checked_actions(self, actions: ArrayLike) -> NDArray[np.int64]:
        try:
            return whole_numbers("actions", actions, self._num_envs, np.int64)
        except OverflowError:
            raise IllegalMoveError("an action is a huge number, which is no move's index") from None

    def _checked_first_hands(
        self, seed: object, seeds: ArrayLike | None, games: Iterable[Game] | None, view: object
    ) -> _FirstHands:
        if sum(given is not None for given in (seeds, games, view)) > 1:
            raise BigTwoError("give only one of seeds, games and view")
        if seeds is not None:
            if seed is not None:
                raise BigTwoError("give seed or seeds, not both")
            try:
                return whole_numbers("seeds", seeds, self._num_envs, np.uint64)
            except OverflowError:
                raise BigTwoError(f"each seed must be from 0 to {MAX_SEED:,}") from None
        if games is not None:
            return self._checked_games(games)
        if view is None:
            return None
        view = checked_view(view)
        self._check_rules("the view", view.rules)
        return view

    def _checked_games(self, games: Iterable[Game]) -> list[Game]:
        given = list(map(checked_game, sequence("games", games, "games", MAX_ENVS)))
        if len(given) != self._num_envs:
            raise BigTwoError(
                f"give a game for each of {self._num_envs:,} tables, not {len(given):,}"
            )
        for index, game in enumerate(given):
            self._check_rules(f"games[{index}]", game.rules)
        return given

    def _check_rules(self, what: str, rules: Rules) -> None:
        if rules is not self._rules and rules != self._rules:
            raise BigTwoError(f"{what} has {rules!r}, but the environment has {self._rules!r}")

    def _no_memory(self) -> NoMemoryError:
        return no_memory(f"{self._num_envs:,} tables", "use fewer, or ask for fewer arrays")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            state = vars(self) | {"_lock": None}
            if self._native is not None:
                first: _FirstHands = self._first_seeds
                if self._seeds_of_given is not None:
                    first = list(map(self.game, range(self._num_envs)))
                state["_native"] = first, self._ready().snapshots()
            return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())
        if state["_native"] is not None:
            first, snapshots = state["_native"]
            self._native = self._dealt(self._seed, first)
            self._native.restore(snapshots)

    def __repr__(self) -> str:
        return f"BatchEnv({self._rules!r}, num_envs={self._num_envs})"


def _seated(rules: Rules, bots: Mapping[int, str | Bot]) -> list[Bot | None]:
    if not isinstance(bots, Mapping):
        raise TypeError(f"bots must map seats to bots, not be a {type(bots).__name__}")
    seats = {checked_seat("a bot's seat", seat, rules.players): bots[seat] for seat in bots}
    if len(seats) == rules.players:
        raise BigTwoError("every seat has a bot: leave one free, or use simulate")
    return [as_bot(seats[seat]) if seat in seats else None for seat in range(rules.players)]
