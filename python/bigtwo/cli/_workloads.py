"""The work that `bigtwo bench` and the project's benchmarks time. Setting it up is not timed."""

import random
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

import bigtwo as bt
from bigtwo._base import Masks
from bigtwo._rules import RulesLike, as_rules


class Workload(NamedTuple):
    run: Callable[[], int]
    """Does the work once, and returns how many units that was."""
    unit: str


def simulate(
    rules: RulesLike = "standard",
    games: int = 200_000,
    threads: int = 1,
    unit: Literal["games", "turns"] = "games",
) -> Workload:
    """Uniformly random play, scoring included."""
    rules = as_rules(rules)

    def run() -> int:
        simulation = bt.simulate(rules, games, threads=threads)
        return games if unit == "games" else int(simulation.turns.sum(dtype=np.int64))

    return Workload(run, unit)


def moves_batch(hands: int = 50_000) -> Workload:
    """Listing every lead of 13-card hands."""
    rules, masks = as_rules("standard"), _random_hands(hands)
    return Workload(lambda: len(rules.moves_batch(masks)[1]) - 1, "hands")


def beats_batch(pairs: int = 1_000_000) -> Workload:
    """Comparing five-card plays, drawn from those that random hands hold."""
    rules = as_rules("standard")
    moves, _ = rules.moves_batch(_random_hands(20_000))
    a, b = np.random.default_rng(0).choice(moves[np.bitwise_count(moves) == 5], (2, pairs))
    return Workload(lambda: len(rules.beats_batch(a, b)), "comparisons")


def python_loop(games: int = 1000) -> Workload:
    """`legal_moves`, `random.choice` and `play` from Python, dealing included."""
    rules = as_rules("standard")

    def run() -> int:
        choice, turns = random.Random(0).choice, 0
        for seed in range(games):
            game = bt.Game(rules, seed)
            while not game.is_over:
                game.play(choice(game.legal_moves()))
                turns += 1
        return turns

    return Workload(run, "turns")


def batch_env(tables: int = 4096, steps: int = 100) -> Workload:
    """Steps with observations and random actions from numpy. Each call plays on from the last."""
    env, rng = bt.BatchEnv("standard", tables), np.random.default_rng(0)
    step = env.reset()

    def run() -> int:
        nonlocal step
        for _ in range(steps):
            step = env.step(rng.integers(np.diff(step.offsets)))
        return tables * steps

    return Workload(run, "turns")


def partition_batch(hands: int = 20_000) -> Workload:
    """The fewest plays that empty 13-card hands."""
    masks = _random_hands(hands)
    return Workload(lambda: len(bt.partition_batch(masks)), "hands")


def sample_batch(samples: int = 200_000) -> Workload:
    """Deals that fit the view of the seat that answers the opening play."""
    game = bt.Game("standard", seed=0)
    game.play(game.legal_moves()[0])
    view = game.view()
    return Workload(lambda: len(view.sample_batch(samples, 0)), "samples")


def solve(deals: int = 200) -> Workload:
    """Random deals of 13 cards each to two players, solved for the opener."""
    rules = bt.Rules(players=2, hand_size=13)
    games = [bt.Game(rules, seed) for seed in range(deals)]
    return Workload(lambda: sum(bt.solve(game).wins is not None for game in games), "deals")


def _random_hands(count: int) -> Masks:
    deck = np.uint64(1) << np.arange(52, dtype=np.uint64)
    decks = np.random.default_rng(0).permuted(np.tile(deck, (-(-count // 4), 1)), axis=1)
    hands: Masks = decks.reshape(-1, 13).sum(axis=1)
    return hands[:count]
