"""Measures how often the intervals cover and the tests err, for docs/comparing.md.

Each run draws its deals, with replacement, from a large pool of real ones, whose mean is the truth.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

import bigtwo as bt
from bigtwo._rules import payoff_range
from bigtwo._runs.compare import PairedTest
from bigtwo._runs.estimates import ALPHA, Estimate, Sums, estimate, win_rate

POOL, RUNS, SIZES, LIMIT = 10_000, 2000, (2, 10, 30, 100, 1000), 2000
RULES = bt.Rules()
RNG = np.random.default_rng(0)


def against_heuristics(player: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The player's payoffs and wins on each deal, as totals of its four seats."""
    line_up = [player, *["heuristic"] * 3]
    runs = [bt.simulate(RULES, POOL, line_up[-seat:] + line_up[:-seat]) for seat in range(4)]
    payoffs = np.sum([run.payoffs[:, seat] for seat, run in enumerate(runs)], axis=0)
    return payoffs, np.sum([run.winner == seat for seat, run in enumerate(runs)], axis=0)


def samples(pool: NDArray[np.int64], deals: int) -> Iterable[NDArray[np.int64]]:
    return (RNG.choice(pool, deals) for _ in range(RUNS))


def coverage(estimates: Iterable[Estimate], pool: NDArray[np.int64]) -> str:
    mean = pool.mean() / 4
    return f"{sum(low <= mean <= high for _, (low, high), _ in estimates) / RUNS:.1%}"


def main() -> None:
    (payoffs, wins), (greedy, _) = map(against_heuristics, ("random", "greedy"))
    low, high = payoff_range(RULES)
    bounds, differences = (low - high, high - low), greedy - payoffs
    rare = differences * (np.arange(POOL) % 50 == 0)

    print("coverage at", *SIZES, "deals")
    row = [[win_rate(Sums.of(run), 4, 4) for run in samples(wins, n)] for n in SIZES]
    print(f"win rate of {wins.mean() / 4:.1%}", *(coverage(each, wins) for each in row))
    pools = ("payoff", payoffs, (low, high)), ("difference", differences, bounds)
    for name, pool, limits in (*pools, ("rare difference", rare, bounds)):
        row = [[estimate(Sums.of(run), 4, limits) for run in samples(pool, n)] for n in SIZES]
        print(name, *(coverage(each, pool) for each in row))

    # Scaled up, so that whole numbers can have any mean.
    centred, wide = differences * POOL - differences.sum(), (bounds[0] * POOL, bounds[1] * POOL)
    print(f"sequential, up to {LIMIT} deals; a deal's deviation is {differences.std() / 4:.1f}")
    for lead in 0, 0.5, 1, 2:
        pool, tests = centred + int(lead * 4 * POOL), []
        for run in samples(pool, LIMIT):
            tests.append(test := PairedTest(4, wide, sequential=True))
            test.add(run)
        ends = [test.estimate() for test in tests]
        signs = np.array([np.sign(end.mean) * (end.p_value < ALPHA) for end in ends])
        print(
            f"lead {lead}: better {np.mean(signs > 0):.1%}, worse {np.mean(signs < 0):.1%},",
            f"covered {coverage(ends, pool)},",
            f"median deals {np.median([test.sums.deals for test in tests]):.0f}",
        )


if __name__ == "__main__":
    main()
