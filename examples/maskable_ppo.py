"""Train sb3-contrib's MaskablePPO on the Gymnasium adapter, against three greedy bots.

In a clone, `pip install ".[gymnasium]" sb3-contrib` installs what it needs.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import bigtwo as bt
from bigtwo.envs import Actions
from bigtwo.envs.gymnasium import BigTwoEnv

ACTIONS = Actions("standard")
TABLES = 16


def describe(actions: Actions) -> Any:
    """A row for each action: its kind, its size and the ranks in it."""
    kinds = sorted({move.kind for move in actions})
    rows = [
        [move.kind == kind for kind in kinds]
        + [len(move)]
        + [int(move) >> 4 * rank & 0xF != 0 for rank in range(13)]
        for move in actions
    ]
    return torch.tensor(np.array(rows, np.float32))


class MoveFeaturePolicy(MaskableActorCriticPolicy):  # type: ignore[misc]
    """Scores an action by its features, since most of the catalogue is too rare to learn alone."""

    def _build(self, lr_schedule: Callable[[float], float]) -> None:
        super()._build(lr_schedule)
        features = describe(ACTIONS)
        wishes = torch.nn.Linear(self.mlp_extractor.latent_dim_pi, features.shape[1])
        self.init_weights(wishes, gain=0.01)
        match = torch.nn.Linear(features.shape[1], len(ACTIONS), bias=False)
        match.weight = torch.nn.Parameter(features, requires_grad=False)
        self.action_net = torch.nn.Sequential(wishes, match)
        self.optimizer = self.optimizer_class(
            self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=32_000, help="moves to learn from")
    parser.add_argument("--deals", type=int, default=250, help="to test against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # Slow on 19,899 actions.

    tables = DummyVecEnv([lambda: BigTwoEnv(ACTIONS.rules, opponents="greedy")] * TABLES)
    model = MaskablePPO(
        MoveFeaturePolicy,
        VecNormalize(tables, norm_obs=False, gamma=1.0),
        learning_rate=1e-3,
        n_steps=64,
        batch_size=64,
        n_epochs=1,
        gamma=1.0,
        seed=args.seed,
    )
    model.learn(args.steps)

    def ppo(view: bt.View) -> bt.Move:
        mask = ACTIONS.mask(view)
        action, _ = model.predict(view.encode(), action_masks=mask, deterministic=True)
        return ACTIONS.move(action)

    for opponent in ("random", "greedy"):
        print(bt.arena([ppo, *[opponent] * 3], deals=args.deals, seed=args.seed + 1))


if __name__ == "__main__":
    main()
