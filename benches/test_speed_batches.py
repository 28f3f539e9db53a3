"""Rollouts, the batch environment's extras, and data out."""

import io
import random
from contextlib import redirect_stdout

import numpy as np
import pandas
import pytest

import bigtwo as bt
from bigtwo.cli import _workloads as work
from bigtwo.cli import main


def rollouts(turns, from_view, each=5000):
    """Random rollouts from 20 deals, each after so many random turns."""
    positions = []
    for seed in range(20):
        game, rng = bt.Game("standard", seed), random.Random(seed)
        for _ in range(turns):
            game.play(rng.choice(game.legal_moves()))
        positions.append(game.view() if from_view else game)

    def run():
        return sum(len(bt.rollout(position, each)) for position in positions)

    return work.Workload(run, "rollouts")


def batch_env(steps, reuses_arrays=False, **options):
    env, rng = bt.BatchEnv("standard", 4096, **options), np.random.default_rng(0)
    step = env.reset()

    def run():
        nonlocal step
        for _ in range(steps):
            actions = rng.integers(np.diff(step.offsets))
            step = env.step(actions, out=step if reuses_arrays else None)
        return env.num_envs * steps

    return work.Workload(run, "turns")


def export(games, folder):
    def run():
        path = folder / "games.parquet"
        with redirect_stdout(io.StringIO()):
            assert main(["simulate", "--games", str(games), "--export", str(path)]) == 0
        path.unlink()
        return games

    return work.Workload(run, "games")


@pytest.mark.parametrize("turns", [0, 20])
@pytest.mark.parametrize(("source", "target"), [("game", 1.5), ("view", 1.2)])
def test_rollouts(compare, source, target, turns):
    name = f"rollout, a {source} at turn {turns} / yardstick games"
    compare(name, rollouts(turns, source == "view"), "games", target, rounds=5)


@pytest.mark.parametrize(
    ("name", "options", "target"),
    [
        ("out=", {"reuses_arrays": True}, 0.4),
        ("history=32", {"history": 32}, 0.3),
        ("move_features", {"move_features": True}, 0.06),
    ],
)
def test_batch_env_with(compare, name, options, target):
    compare(f"BatchEnv, {name} / yardstick turns", batch_env(150, **options), "turns", target, 5)


def test_record(compare):
    recorded = work.Workload(lambda: len(bt.simulate(games=200_000, record=True)), "games")
    compare("simulate, recorded / plain", recorded, work.simulate(games=200_000), 0.5, rounds=5)


def test_data_frame(compare):
    run = bt.simulate(games=200_000, record=True)
    framed = work.Workload(lambda: len(pandas.DataFrame(run.to_dict())), "games")
    compare("to_dict into pandas, recorded / simulate", framed, work.simulate(), 0.5, rounds=3)


def test_export(compare, tmp_path):
    compare("simulate --export / simulate", export(200_000, tmp_path), work.simulate(), 0.1, 3)


def test_large_export(compare, tmp_path):
    large, usual = export(500_000, tmp_path), export(50_000, tmp_path)
    compare("export, ten times the size / usual", large, usual, 0.5, rounds=1)
