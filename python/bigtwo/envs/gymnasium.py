"""Gymnasium: one seat against bots. Importing this registers "BigTwo-v0"."""

# ruff: noqa: E402

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtwo._base import require

require("gymnasium", "gymnasium")

import gymnasium

from bigtwo import BigTwoError, Game, IllegalMoveError, Rules
from bigtwo._base import checked_seed, one_for_each_seat, one_of
from bigtwo._players import Player, as_player, seeded_for_seat
from bigtwo._rules import RulesLike, payoff_range
from bigtwo.envs import _episode
from bigtwo.envs._actions import Actions, pending_mask, play_pending

__all__ = ["BigTwoEnv"]

_Observation: TypeAlias = NDArray[np.uint8]
_AGENT = 0


class BigTwoEnv(gymnasium.Env[_Observation, SupportsIndex]):
    """One hand an episode, with the agent in seat 0 and its payoff as the last reward.

    `opponents` is a bot, its name or any callable from a view to a move, or a list of them for
    seats 1 and up. An illegal action is never played. It ends the episode with `illegal_reward`,
    which is below any payoff, and `info["illegal"]` says why; or, with `on_illegal="raise"`, it
    raises `IllegalMoveError` and changes nothing.

    `gymnasium.make` adds wrappers, which hide this class's own methods. Call them as in
    `env.unwrapped.action_masks()`.
    """

    metadata = {"render_modes": list(_episode.RENDER_MODES), "render_fps": 1}  # noqa: RUF012
    actions: Actions
    rules: Rules
    illegal_reward: float

    def __init__(
        self,
        rules: RulesLike = "standard",
        opponents: str | Player | Iterable[str | Player] = "greedy",
        *,
        on_illegal: Literal["forfeit", "raise"] = "forfeit",
        render_mode: str | None = None,
    ) -> None:
        self.actions = Actions(rules)
        self.rules = self.actions.rules
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = _episode.observation_box()
        self.render_mode = _episode.checked_render_mode(render_mode)
        self.illegal_reward = payoff_range(self.rules)[0] - 1.0
        self._on_illegal = one_of("on_illegal", on_illegal, ("forfeit", "raise"))
        self._opponents = _checked_opponents(opponents, self.rules.players - 1)
        self._game: Game | None = None
        self._has_ended = False

    @property
    def game(self) -> Game:
        """A copy of the hand so far, with every seat's cards."""
        return _episode.dealt(self._game).copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        """Deals `Game(rules, seed)` and plays up to the agent's turn. There are no options."""
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**64, dtype=np.uint64))
        game = Game(self.rules, seed)
        opponents = [
            seeded_for_seat(player, seed, seat) for seat, player in enumerate(self._opponents, 1)
        ]
        _play_opponents(game, opponents)
        self._game, self._opponents, self._has_ended = game, opponents, False
        return self._report()

    def step(self, action: SupportsIndex) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        """Plays an action's move, and the opponents' up to the agent's next turn."""
        # A copy, so that an opponent that fails leaves the agent's turn as it was.
        game = self.game
        if self._has_ended:
            raise BigTwoError("the episode has ended: call reset()")
        move = self.actions.move(action)
        try:
            play_pending(game, move)
        except IllegalMoveError as error:
            if self._on_illegal == "raise":
                raise
            self._has_ended = True
            observation, info = self._report(illegal=str(error))
            return observation, self.illegal_reward, True, False, info

        _play_opponents(game, self._opponents)
        self._game, self._has_ended = game, game.is_over
        if not game.is_over:
            observation, info = self._report()
            return observation, 0.0, False, False, info
        payoffs = game.score().payoffs
        observation, info = self._report(payoffs=np.array(payoffs))
        return observation, float(payoffs[_AGENT]), True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now. sb3-contrib looks for this method."""
        return self._mask().view(np.bool_)

    def render(self) -> Any:
        """Every hand and the table as text, which "ansi" returns and "human" prints."""
        return _episode.rendered(self._game, self.render_mode)

    def __repr__(self) -> str:
        return f"BigTwoEnv({self.rules!r}, opponents={self._opponents!r})"

    def _mask(self) -> NDArray[np.int8]:
        view = _episode.dealt(self._game).view(_AGENT)
        if self._has_ended:
            return np.zeros(len(self.actions), np.int8)
        return pending_mask(self.actions, view)

    def _report(self, **info: object) -> tuple[_Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation = _episode.dealt(self._game).view(_AGENT).encode()
        return observation, {"action_mask": self._mask(), **info}


def _checked_opponents(
    opponents: str | Player | Iterable[str | Player], seats: int
) -> list[Player]:
    if isinstance(opponents, str) or not isinstance(opponents, Iterable):
        opponents = [opponents] * seats
    return list(map(as_player, one_for_each_seat("opponents", opponents, seats)))


def _play_opponents(game: Game, opponents: Sequence[Player]) -> None:
    while (seat := game.to_move) is not None and seat != _AGENT:
        move = opponents[seat - 1](game.view())
        try:
            game.play(move)
        except BigTwoError as error:
            raise type(error)(f"the opponent in seat {seat} moved illegally: {error}") from None


gymnasium.register("BigTwo-v0", entry_point=f"{__name__}:BigTwoEnv")
