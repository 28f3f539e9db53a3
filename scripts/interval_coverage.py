"""Measures how often the intervals cover and the tests err, for docs/comparing.md.

Each run draws its deals, with replacement, from a large pool of real ones, whose mean is the truth.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import bigtwo as bt
from bigtwo._rules import payoff_range
from bigtwo._runs.compare import PairedTest
from bigtwo._runs.estimates import ALPHA, Estimate, Sums, estimate, win_rate

Pool: TypeAlias = NDArray[np.int64]
"""For each deal, a total over the seats."""

POOL, RUNS, SIZES = 20_000, 10_000, (10, 30, 100, 1000)
SEQUENTIAL_RUNS, LIMIT = 1000, 2000
RNG = np.random.default_rng(0)


def alone_among(player: str, others: str, rules: bt.Rules) -> tuple[Pool, Pool]:
    """The player's payoffs and wins."""
    line_up, seats = [player, *[others] * (rules.players - 1)], range(rules.players)
    runs = [bt.simulate(rules, POOL, line_up[-seat:] + line_up[:-seat]) for seat in seats]
    payoffs = np.sum([run.payoffs[:, seat] for seat, run in enumerate(runs)], axis=0)
    return payoffs, np.sum([run.winner == seat for seat, run in enumerate(runs)], axis=0)


def measures(rules: bt.Rules) -> Iterator[tuple[str, Pool, int, Callable[[Sums], Estimate]]]:
    """Each figure's name, its pool, its hands a deal, and the estimate that a run makes of it."""
    seats, (low, high) = rules.players, payoff_range(rules)
    (weak, wins), (strong, _) = (
        alone_among(bot, "greedy", rules) for bot in ("random", "heuristic")
    )
    even, reverse = (alone_among("greedy", others, rules)[0] for others in ("greedy", "random"))
    apart = low - high, high - low
    for name, pool, hands, bounds in (
        ("arena, random", weak, seats, (low, high)),
        ("arena, heuristic", strong, seats, (low, high)),
        ("compare, greedy less random", even - weak, seats, apart),
        ("compare, heuristic less greedy", strong - even, seats, apart),
        ("tournament, greedy and random", reverse - weak, 4 * seats, apart),
    ):
        yield name, pool, hands, partial(estimate, hands=hands, bounds=bounds)
    yield "arena, wins of random", wins, seats, partial(win_rate, hands=seats, seats=seats)


def coverage(pool: Pool, hands: int, method: Callable[[Sums], Estimate], deals: int) -> float:
    runs, mean = RNG.choice(pool, (RUNS, deals)), pool.mean() / hands
    columns = runs.sum(1), (runs**2).sum(1), (runs != 0).sum(1), runs.min(1), runs.max(1)
    counts = Counter(zip(*(column.tolist() for column in columns), strict=True))
    intervals = ((method(Sums(deals, *sums)).interval, count) for sums, count in counts.items())
    return sum(count for (low, high), count in intervals if low <= mean <= high) / RUNS


def report_fixed_runs() -> None:
    shares = defaultdict(list)
    for rules in bt.PRESETS.values():
        for name, pool, hands, method in measures(rules):
            shares[name].append([coverage(pool, hands, method, deals) for deals in SIZES])
    print("coverage at", *SIZES, "deals: the lowest of any preset, and the median")
    for name, rows in shares.items():
        pairs = zip(np.min(rows, axis=0), np.median(rows, axis=0), strict=True)
        print(f"{name}:", *(f"{lowest:.1%} ({median:.1%})" for lowest, median in pairs))


def report_sequential_runs(preset: str) -> None:
    rules = bt.Rules.preset(preset)
    (greedy, _), (random, _) = (alone_among(bot, "greedy", rules) for bot in ("greedy", "random"))
    differences, (low, high) = greedy - random, payoff_range(rules)
    # Scaled up, so that whole numbers can have any mean.
    centred, widest = differences * POOL - differences.sum(), (high - low) * POOL
    print(f"sequential, {preset}: a deal's deviation is {differences.std() / 4:.1f}")
    for lead in 0, 0.5, 1, 2:
        tests = [PairedTest(4, (-widest, widest), sequential=True) for _ in range(SEQUENTIAL_RUNS)]
        for test in tests:
            test.add(RNG.choice(centred, LIMIT) + int(lead * 4 * POOL))
        ends = [test.estimate() for test in tests]
        signs = np.array([np.sign(end.mean) * (end.p_value < ALPHA) for end in ends])
        covered = np.mean([low <= lead * POOL <= high for _, (low, high), _ in ends])
        print(
            f"lead {lead}: better {np.mean(signs > 0):.1%}, worse {np.mean(signs < 0):.1%},",
            f"covered {covered:.1%},",
            f"median deals {np.median([test.sums.deals for test in tests]):.0f}",
        )


if __name__ == "__main__":
    report_sequential_runs("standard")
    report_sequential_runs("taiwan-online")
    report_fixed_runs()
