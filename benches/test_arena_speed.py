"""A batched player in the arena, against the same function on a plain `BatchEnv`."""

import numpy as np
import pytest

import bigtwo as bt
from bigtwo.cli._workloads import Workload

TABLES = 2048


class RandomPlayer:
    def __init__(self):
        self.rng, self.turns = np.random.default_rng(0), 0

    def __call__(self, step):
        self.turns += len(step.seat)
        return self.rng.integers(np.diff(step.offsets))


def in_the_arena(bots, deals=10_000):
    # The arena does not ask about forced turns, so the turns are counted in other random hands.
    turns_a_hand = bt.simulate().turns.mean() * (4 - len(bots)) / 4

    def run():
        batched = bt.Batched(RandomPlayer(), tables=TABLES)
        result = bt.arena([bots.get(seat, batched) for seat in range(4)], deals=deals)
        return result.hands * turns_a_hand

    return Workload(run, "turns")


def on_a_batch_env(bots, steps=200):
    def run():
        env, player = bt.BatchEnv("standard", TABLES, bots=bots), RandomPlayer()
        step = env.reset()
        for _ in range(steps):
            step = env.step(player(step))
        return player.turns

    return Workload(run, "turns")


@pytest.mark.parametrize("seats", [4, 1])
def test_batched(compare, seats):
    bots = dict.fromkeys(range(seats, 4), "random")
    name = f"arena, Batched in {seats} of 4 seats / BatchEnv"
    compare(name, in_the_arena(bots), on_a_batch_env(bots), 0.5, rounds=5)
