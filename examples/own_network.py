"""A PyTorch network of your own: imitate `neural`, search with it, and learn from that search.

It ends by comparing the search with the network's raw policy, each against `heuristic`.
"""

import argparse
import time
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

import bigtwo as bt

RULES, WIDTH, MOVE_WIDTH, TABLES = "patwa-2026", 128, 48, 256
COUNTS = slice(540, 544)  # The observation's only bytes above 1: see docs/learning.md.


class Policy(nn.Module):  # type: ignore[misc]
    """Encodes each table once, and adds that encoding to both hidden layers of each move."""

    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Linear(bt.OBSERVATION_SIZE, WIDTH)
        self.counts = nn.EmbeddingBag(4 * 14, WIDTH, mode="sum")
        self.context = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, 2 * MOVE_WIDTH))
        self.move = nn.Linear(bt.MOVE_FEATURE_SIZE, MOVE_WIDTH)
        self.mix = nn.Linear(MOVE_WIDTH, MOVE_WIDTH)
        self.logit = nn.Linear(MOVE_WIDTH, 1)
        nn.init.normal_(self.counts.weight, std=0.05)

    def forward(self, step: bt.Step) -> Tensor:
        seen, moves = torch.from_numpy(step.observation), torch.from_numpy(step.move_features)
        counts = self.counts(seen[:, COUNTS].long() + 14 * torch.arange(4))
        context = self.context(self.table(seen.clamp(max=1).float()) + counts)
        early, late = context[table_of_each_move(step)].chunk(2, dim=1)
        hidden = self.mix((self.move(moves.float()) + early).relu())
        return self.logit((hidden + late).relu()).squeeze(1)


def table_of_each_move(step: bt.Step) -> Tensor:
    return torch.repeat_interleave(torch.from_numpy(np.diff(step.offsets)))


def log_softmax(logits: Tensor, step: bt.Step) -> Tensor:
    """The log-softmax over each table's own moves."""
    tables, zeros = table_of_each_move(step), torch.zeros(len(step.seat))
    highest = zeros.scatter_reduce(0, tables, logits.detach(), "amax", include_self=False)
    logits = logits - highest[tables]
    return logits - zeros.index_add(0, tables, logits.exp()).log()[tables]


def draw(logits: Any, step: bt.Step, rng: np.random.Generator) -> Any:
    """An action for each table. The highest logit after Gumbel noise is a draw from the softmax."""
    noisy, starts = logits + rng.gumbel(size=len(logits)), step.offsets[:-1]
    is_best = noisy == np.repeat(np.maximum.reduceat(noisy, starts), np.diff(step.offsets))
    return np.maximum.reduceat(is_best * np.arange(len(noisy)), starts) - starts


def learn(policy: Policy, optimizer: Any, step: bt.Step, target: Tensor, rate: float) -> None:
    """One gradient step toward a chance for each move."""
    optimizer.param_groups[0]["lr"] = rate
    optimizer.zero_grad()
    (-(target * log_softmax(policy(step), step)).sum() / len(step.seat)).backward()
    optimizer.step()


def main(imitation_steps: int, search_steps: int, simulations: int, deals: int) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    policy, rng = Policy(), np.random.default_rng(0)
    optimizer = torch.optim.Adam(policy.parameters(), fused=True)
    net = bt.Network(torch.no_grad()(policy), move_features=True, name="policy")
    env = bt.BatchEnv(RULES, TABLES, seed=1, move_features=True, skip_forced=True)
    step, teacher = env.reset(), bt.bot("neural")

    for done in np.linspace(0, 1, imitation_steps, endpoint=False):
        logits = teacher.evaluate(env)[0] / 2  # Softened, so that the search has moves to try.
        target = log_softmax(torch.from_numpy(logits), step).exp()
        learn(policy, optimizer, step, target, 5e-3 * (1 - done))
        step = env.step(draw(logits, step, rng))

    for done in np.linspace(0, 1, search_steps, endpoint=False):
        views = [env.game(table).view() for table in range(TABLES)]
        found = bt.search(views, bot=net, simulations=simulations, seed=int(rng.integers(2**63)))
        learn(policy, optimizer, step, torch.from_numpy(found.policy), 2e-4 * (1 - done))
        step = env.step(found.actions)

    print(f"Trained in {time.process_time():.0f} s of one core.", flush=True)
    searching = bt.bot("master", network=net, simulations=simulations)
    print(bt.compare(searching, net, field="heuristic", rules=RULES, deals=deals, seed=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--imitation-steps", type=int, default=36_000)
    parser.add_argument("--search-steps", type=int, default=16)
    parser.add_argument("--simulations", type=int, default=100)
    parser.add_argument("--deals", type=int, default=500)
    main(**vars(parser.parse_args()))
