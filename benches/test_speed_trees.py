"""The cost of the `BatchEnv` calls in a tree search, and of reading recorded games as steps.

The actions are drawn beforehand, so the baseline is the step alone.
"""

import runpy
from pathlib import Path

import numpy as np
import pytest
from test_speed_bots import played

import bigtwo as bt
from bigtwo.cli import _workloads as work

TABLES = 4096


def mid_play(**options):
    """Tables at every stage of a hand."""
    env, rng = bt.BatchEnv("standard", TABLES, **options), np.random.default_rng(0)
    step = env.reset()
    for _ in range(300):
        step = env.step(rng.integers(np.diff(step.offsets)))
    return env


def stepping(share=None, reuses_arrays=False, steps=100, **options):
    """The same random steps in each round, from a fork of the same tables."""
    env, rng, moves = mid_play(**options), np.random.default_rng(1), []
    step = (rehearsal := env.take(np.arange(TABLES))).current()
    for _ in range(steps):
        where = None if share is None else rng.random(TABLES) < share
        moves.append((actions := rng.integers(np.diff(step.offsets)), where))
        step = rehearsal.step(actions, where=where)
    forks = [env.take(np.arange(TABLES)) for _ in range(12)]
    starts = [(fork, fork.current()) for fork in forks]

    def run():
        fork, step = starts.pop()
        for actions, where in moves:
            step = fork.step(actions, where=where, out=step if reuses_arrays else None)
        return TABLES * steps

    return work.Workload(run, "tables")


@pytest.mark.parametrize("copies", [1, 32])
def test_take(compare, copies):
    env = mid_play()
    rows = np.random.default_rng(2).permutation(TABLES)[: TABLES // copies].repeat(copies)
    forks = work.Workload(lambda: sum(env.take(rows).num_envs for _ in range(100)), "tables")
    compare(f"take, {copies} of each table / step", forks, stepping(), 1)


def test_keys(compare):
    compare("step with keys / step", stepping(keys=True), stepping(), 0.8)


@pytest.mark.parametrize("reuses_arrays", [False, True])
def test_a_tenth_of_the_tables(compare, reuses_arrays):
    name = f"step of a tenth{', out=' * reuses_arrays} / of all"
    compare(name, stepping(0.1, reuses_arrays), stepping(None, reuses_arrays), 2.5)


def test_steps(compare):
    run = bt.simulate(games=5000, record=True)
    steps = work.Workload(lambda: sum(len(actions) for _, actions, _ in run.steps()), "turns")
    compare("run.steps() / BatchEnv", steps, work.batch_env(), 0.7)


def test_the_example_of_a_tree_search(compare):
    ismcts = runpy.run_path(Path(__file__).parents[1] / "examples/ismcts.py")["ismcts"]
    views = [view for seed in range(40) for view in played(seed)[1] if view.seat == 0][:128]
    guide = bt.bot("heuristic")
    simulations = work.Workload(lambda: 200 * len(ismcts(views, guide, 200, 0)), "simulations")
    compare("examples/ismcts.py, 128 roots / yardstick games", simulations, "games", 1 / 20, 3)
