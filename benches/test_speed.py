"""Benchmarks, not tests: nothing here fails for being slow. `conftest.py` prints the ratios."""

import random

import pyspiel
import pytest

import bigtwo as bt
from bigtwo import _workloads as work

RULES = {**bt.PRESETS, "jokers": bt.Rules(jokers=True)}


def dou_dizhu_loop(games=60):
    """The Python loop on OpenSpiel's nearest game. The deals are made first, and not timed."""
    game, rng = pyspiel.load_game("dou_dizhu"), random.Random(0)
    deals = [game.new_initial_state() for _ in range(games)]
    for state in deals:
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))

    def run():
        choice, turns = random.Random(0).choice, 0
        for deal in deals:
            state = deal.clone()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
                turns += 1
        return turns

    return work.Workload(run, "turns")


WORKLOADS = {
    "simulate, games": lambda: work.simulate(games=300_000),
    "simulate on two threads": lambda: work.simulate(games=600_000, threads=2),
    "moves_batch": work.moves_batch,
    "beats_batch": work.beats_batch,
    "Python loop": work.python_loop,
    "dou_dizhu loop": dou_dizhu_loop,
    "BatchEnv, 4096 tables": lambda: work.batch_env(4096, steps=150),
    "BatchEnv, 40960 tables": lambda: work.batch_env(40_960, steps=75),
    "partition_batch": work.partition_batch,
    "sample_batch": work.sample_batch,
}


@pytest.mark.parametrize("name", WORKLOADS)
def test_workload(measure, name):
    measure(name, WORKLOADS[name]())


def test_solve(measure):
    measure("solve", work.solve(200), rounds=1)


@pytest.mark.parametrize("name", RULES)
def test_turns(measure, name):
    measure(f"turns, {name}", work.simulate(RULES[name], 50_000, unit="turns"), rounds=4)
