"""Information-set Monte Carlo tree search from many positions at once, guided by any network.

Each iteration plays a sampled deal down a tree, whose nodes are the positions as the searching seat
sees them. The guide, a `Network` or a built-in bot, gives the prior and plays everything else.
"""

import argparse
from typing import Any

import numpy as np

import bigtwo as bt

WIDTH, VISITS = 25, 4  # Deals searched at once for each position, and visits to each deal.
TRUST = 8.0  # One unit of the guide's logits counts as much as this total gain, in points.
ROOT_NOISE, NOISE = 1.5, 0.3  # The temperatures at which moves are tried.


def best(scores: Any, step: bt.Step) -> Any:
    """For each table, the index of its first move with the highest score."""
    live, actions = ~step.done, np.zeros(len(step.seat), int)
    starts = step.offsets[:-1][live]
    highest = np.maximum.reduceat(scores, starts).repeat(np.diff(step.offsets)[live])
    places = np.flatnonzero(scores == highest)
    actions[live] = places[np.searchsorted(places, starts)] - starts
    return actions


class Tree:
    """For each move of each node, its total gain over the guide's own play."""

    def __init__(self, guide: bt.Network | bt.Bot, seat: int, seed: int) -> None:
        self.guide, self.seat, self.rng = guide, seat, np.random.default_rng(seed)
        self.nodes: dict[int, int] = {}  # Where each node's moves start in `gains`.
        self.gains = np.zeros(0)

    def edges(self, step: Any, rows: Any) -> Any:
        """The place in `gains` of each move of those rows. A new position adds a node."""
        counts, size, starts = np.diff(step.offsets)[rows], len(self.gains), []
        for key, count in zip(step.keys[rows, 0].tolist(), counts.tolist(), strict=True):
            starts.append(self.nodes.setdefault(key, size))
            size += count * (starts[-1] == size)
        self.gains = np.pad(self.gains, (0, size - len(self.gains)))
        return np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())

    def play(self, deals: bt.BatchEnv, par: Any = None) -> Any:
        """Plays copies of the deals out. Given a baseline `par`, it uses and updates the tree."""
        env, path = deals.take(np.arange(deals.num_envs)), list[Any]()
        step = env.current()
        payoffs, in_tree = np.zeros(env.num_envs), ~step.done & (par is not None)
        while not step.done.all():
            scores, known = self.guide.evaluate(env)[0], len(self.gains)
            if (rows := np.flatnonzero(in_tree & ~step.done)).size:
                edges, noise = self.edges(step, rows), NOISE if path else ROOT_NOISE
                tried = self.gains[edges] / TRUST + noise * self.rng.gumbel(size=len(edges))
                scores[in_tree.repeat(counts := np.diff(step.offsets))] += tried
            actions = best(scores, step)
            if rows.size:
                chosen = edges[counts[rows].cumsum() - counts[rows] + actions[rows]]
                path.append((rows, chosen))
                in_tree[rows] = chosen < known  # An iteration adds one node.
            step = env.step(actions, where=~step.done, out=step)
            payoffs += step.rewards[:, self.seat]
        for rows, chosen in path:
            np.add.at(self.gains, chosen, (payoffs - par)[rows])
        return payoffs


def ismcts(views: list[bt.View], guide: bt.Network | bt.Bot, iterations: int, seed: int) -> Any:
    """Each view's best move, by index in `as_step().moves`. The views must be of one seat."""
    rules, tree = views[0].rules, Tree(guide, views[0].seat, seed)
    others = {seat: guide for seat in range(rules.players) if seat != tree.seat}
    options: Any = {"bots": others, "skip_forced": True, "auto_reset": False, "keys": True}
    deals = bt.BatchEnv(rules, len(views) * WIDTH, seed, **options)
    for wave in range(-(-iterations // WIDTH)):
        if wave % VISITS == 0:
            deals.reset(views=[view for view in views for _ in range(WIDTH)])
            par = tree.play(deals)  # Subtracting this baseline cancels most of a deal's luck.
        tree.play(deals, par)
    roots = deals.take(np.arange(len(views)) * WIDTH)
    edges = tree.edges(step := roots.current(), ~step.done)
    return best(guide.evaluate(roots)[0] + tree.gains[edges] / TRUST, step)


def main(deals: int, iterations: int, guide: str, against: str, seed: int) -> None:
    def choose(step: bt.Step) -> Any:
        actions = np.zeros(len(step.seat), int)
        for seat in np.unique(step.seat):
            rows = np.flatnonzero(step.seat == seat)
            actions[rows] = ismcts(
                [*map(step.view, rows.tolist())], bt.bot(guide), iterations, seed
            )
        return actions

    player = bt.Batched(choose, tables=128, name="ismcts")
    print(bt.arena([player, *[against] * 3], deals=deals, seed=seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=300, help="each is played from every seat")
    parser.add_argument("--iterations", type=int, default=200, help="for each decision")
    parser.add_argument("--guide", default="heuristic", choices=bt.BOTS)
    parser.add_argument("--against", default="heuristic", choices=bt.BOTS)
    parser.add_argument("--seed", type=int, default=0)
    main(**vars(parser.parse_args()))
