"""Learn to score moves on `BatchEnv`, with a linear policy and REINFORCE, in numpy alone."""

import argparse

import numpy as np
from numpy.typing import NDArray

import bigtwo as bt

Floats = NDArray[np.floating]
Indices = NDArray[np.int64]

TABLES = 512
STEPS_AN_UPDATE = 4
LEARNING_RATE = 0.05
# Places in the observation and in the move features: see docs/learning.md.
TABLE_CARDS, OWN_COUNT, OTHER_COUNTS = slice(54, 108), 540, slice(541, 544)
KINDS, FEWEST_PLAYS = slice(54, -2), -1


def tables(opponent: str, seed: int, count: int) -> bt.BatchEnv:
    bots = dict.fromkeys((1, 2, 3), opponent)
    return bt.BatchEnv("standard", count, seed, move_features=True, skip_forced=True, bots=bots)


def features(step: bt.Step) -> tuple[Floats, Floats]:
    """A row for each table's situation, and a row for each move."""
    seen, moves = step.observation, step.move_features
    assert moves is not None
    leads = ~seen[:, TABLE_CARDS].any(axis=1)
    own, shortest = seen[:, OWN_COUNT], seen[:, OTHER_COUNTS].min(axis=1)
    situations = [np.ones(len(seen)), leads, own <= 4, own >= 10, shortest <= 2, shortest <= 5]
    ranks = moves[:, :52].reshape(-1, 13, 4).any(axis=2)
    return (
        np.column_stack(situations).astype(np.float32),
        np.column_stack([ranks, moves[:, KINDS], moves[:, FEWEST_PLAYS]]).astype(np.float32),
    )


def table_of_each_move(step: bt.Step) -> Indices:
    return np.repeat(np.arange(len(step.seat)), np.diff(step.offsets))


def scores(weights: Floats, step: bt.Step, situations: Floats, moves: Floats) -> Floats:
    """Each situation has its own weights for the features of a move."""
    values: Floats = np.vecdot((situations @ weights)[table_of_each_move(step)], moves)
    return values


def best(values: Floats, step: bt.Step) -> Indices:
    """For each table, the place of its highest value among its own moves."""
    starts = step.offsets[:-1]
    is_best = values == np.maximum.reduceat(values, starts)[table_of_each_move(step)]
    return np.maximum.reduceat(np.where(is_best, np.arange(len(values)), 0), starts) - starts


def train(steps: int, seed: int) -> Floats:
    rng, env = np.random.default_rng(seed), tables("greedy", seed, TABLES)
    step = env.reset()
    shape = tuple(rows.shape[1] for rows in features(step))
    weights, gradient, mean_square = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    traces = np.zeros((TABLES, *shape))  # The gradient of the log-chance of each hand's moves.
    baseline = 0.0
    for count in range(1, steps + 1):
        situations, moves = features(step)
        values = scores(weights, step, situations, moves)
        # The highest score after Gumbel noise is a draw from the softmax of the scores.
        actions = best(values + rng.gumbel(size=len(values)), step)
        starts, odds = step.offsets[:-1], np.exp(values.astype(np.float64))
        expected = np.add.reduceat(odds[:, None] * moves, starts)
        expected /= np.add.reduceat(odds, starts)[:, None]
        traces += situations[:, :, None] * (moves[starts + actions] - expected)[:, None, :]

        step = env.step(actions)
        payoffs = step.rewards[step.done, 0]
        gradient += np.tensordot(payoffs - baseline, traces[step.done], axes=1)
        baseline += float((payoffs - baseline).sum()) / (4 * TABLES)
        traces[step.done] = 0
        if count % STEPS_AN_UPDATE == 0:  # RMSProp, with a rate that falls to nothing.
            mean_square += 0.05 * (gradient**2 - mean_square)
            weights += LEARNING_RATE * (1 - count / steps) * gradient / np.sqrt(mean_square + 1e-8)
            gradient[:] = 0
    return weights


def evaluate(weights: Floats, opponent: str, hands: int, seed: int) -> Floats:
    """The payoff of each table's first hand. Counting later ones would favour short hands."""
    env = tables(opponent, seed, hands)
    step, payoffs = env.reset(), np.full(hands, np.nan)
    while (waiting := np.isnan(payoffs)).any():
        step = env.step(best(scores(weights, step, *features(step)), step))
        payoffs = np.where(waiting & step.done, step.rewards[:, 0], payoffs)
    return payoffs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5000, help=f"of {TABLES} tables each")
    parser.add_argument("--hands", type=int, default=20_000, help="to test against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    weights = train(args.steps, args.seed)
    for opponent in ("random", "greedy"):
        payoffs = evaluate(weights, opponent, args.hands, args.seed + 1)
        error = 1.96 * payoffs.std() / np.sqrt(len(payoffs))
        print(f"against {opponent}: {payoffs.mean():+.2f} +- {error:.2f} a hand")


if __name__ == "__main__":
    main()
