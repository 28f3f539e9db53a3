"""PettingZoo: an AEC environment of every seat. Importing this registers "bigtwo-v0"."""

# ruff: noqa: E402

from __future__ import annotations

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bigtwo._base import require

require("pettingzoo", "pettingzoo")

import pettingzoo
from gymnasium import spaces

from bigtwo import BigTwoError, Game, Rules
from bigtwo._base import listed, quoted, seed_or_fresh, whole
from bigtwo._core import derive_seed
from bigtwo._rules import RulesLike
from bigtwo.envs import _episode
from bigtwo.envs._actions import Actions, pending_mask, play_pending

__all__ = ["BigTwoEnv", "env"]


class BigTwoEnv(pettingzoo.AECEnv):  # type: ignore[misc]
    """One hand an episode. Seat 0 is "player_0", and every agent's last reward is its payoff.

    An illegal action raises `IllegalMoveError` and changes nothing. With `max_cycles`, a hand that
    is not over after that many steps for each seat is truncated, and pays nothing.
    """

    metadata = {  # noqa: RUF012
        "name": "bigtwo_v0",
        "render_modes": list(_episode.RENDER_MODES),
        "is_parallelizable": False,
    }
    actions: Actions
    rules: Rules

    def __init__(
        self,
        rules: RulesLike = "standard",
        *,
        render_mode: str | None = None,
        max_cycles: int | None = None,
    ) -> None:
        super().__init__()
        self._max_cycles = None if max_cycles is None else whole("max_cycles", max_cycles, 1, 10**9)
        self.actions = Actions(rules)
        self.rules = self.actions.rules
        self.render_mode = _episode.checked_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        self.agents: list[str] = []
        size = len(self.actions)
        self.action_spaces = {agent: spaces.Discrete(size) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_episode.observation_box(),
                action_mask=spaces.Box(0, 1, (size,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._game: Game | None = None
        self._next_seed: int | None = None
        self._steps = 0

    @property
    def game(self) -> Game:
        """A copy of the hand so far, with every seat's cards."""
        return _episode.dealt(self._game).copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._checked(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._checked(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals `Game(rules, seed)`; the seed fixes later deals too. There are no options."""
        seed = seed_or_fresh(self._next_seed if seed is None else seed)
        self._game, self._steps = Game(self.rules, seed), 0
        self._next_seed = derive_seed(seed, 2**63)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._hand_on(self._game)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """The agent's "observation" and "action_mask"."""
        view = _episode.dealt(self._game).view(self.possible_agents.index(self._checked(agent)))
        if self._has_ended():
            mask = np.zeros(len(self.actions), np.int8)
        elif agent == self.agent_selection:
            mask = pending_mask(self.actions, view)
        else:
            # The seat's own mask. All zeros would tell the next seat that another may bomb.
            mask = self.actions.mask(view)
        return {"observation": view.encode(), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        """Plays the selected agent's action, which is None once the episode has ended."""
        game = _episode.dealt(self._game)
        if not self.agents:
            raise BigTwoError("the episode has ended: call reset()")
        if self._has_ended():
            if action is not None:
                raise BigTwoError(
                    f"the hand is over, so {self.agent_selection} must step with None"
                )
            # A hand cannot go on without one of its seats.
            for agent in self.agents:
                self.truncations[agent] |= not self.terminations[agent]
            self._was_dead_step(action)
            return
        if action is None:
            raise BigTwoError(f"{self.agent_selection} is to move, so its action cannot be None")
        play_pending(game, self.actions.move(action))
        self._steps += 1
        if game.is_over:
            self.rewards = dict(zip(self.agents, map(float, game.score().payoffs), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self._max_cycles and self._steps == self._max_cycles * self.rules.players:
            self.truncations = dict.fromkeys(self.agents, True)
        self._hand_on(game)

    def render(self) -> str | None:
        """Every hand and the table as text, which "ansi" returns and "human" prints."""
        return _episode.rendered(self._game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""

    def __repr__(self) -> str:
        return f"BigTwoEnv({self.rules!r})"

    def _has_ended(self) -> bool:
        # Wrappers end an episode by writing to these dicts, so no separate flag is kept.
        return not self.agents or any([*self.terminations.values(), *self.truncations.values()])

    def _hand_on(self, game: Game) -> None:
        self.agent_selection = self.possible_agents[game.to_move or 0]
        if self.render_mode == "human":
            self.render()

    def _checked(self, agent: str) -> str:
        if agent not in self.possible_agents:
            known = listed(self.possible_agents, "and")
            raise BigTwoError(f"there is no agent {quoted(agent)}: the agents are {known}")
        return agent


env = BigTwoEnv
"""The name by which PettingZoo's own modules make an environment."""

if hasattr(pettingzoo, "register"):  # The registry came with PettingZoo 1.27.
    pettingzoo.register("aec", "bigtwo-v0", entry_point=f"{__name__}:BigTwoEnv")
