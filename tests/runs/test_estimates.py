"""The intervals cover and the tests hold their error rates, on deals drawn from real runs."""

from functools import cache
from statistics import stdev

import numpy as np
import pytest

import bigtwo as bt
from bigtwo._rules import payoff_range
from bigtwo._runs.compare import PairedTest
from bigtwo._runs.distributions import beta_cdf, beta_quantile, t_p_value
from bigtwo._runs.estimates import Sums, anytime, bounded, estimate, win_rate

RUNS = 400
# A rate of 5% exceeds this in one set of runs in 300.
MOST_MISSES = 32
BOUNDS = (-400, 400)


@cache
def pool(kind):
    """Payoffs by deal, as totals of four hands."""
    payoffs = bt.arena(["random", "greedy", "greedy", "greedy"], deals=5000).payoffs.sum(axis=1)
    differences = payoffs[:, 1] - payoffs[:, 0]
    if kind == "rare":  # A change that matters in one deal in a hundred.
        differences[np.arange(5000) % 100 > 0] = 0
    return differences


def samples(values, deals):
    return np.random.default_rng(deals).choice(values, (RUNS, deals))


def misses(estimates, mean):
    return sum(not low <= mean <= high for _, (low, high), _ in estimates)


@pytest.mark.parametrize(("deals", "t"), [(2, 12.706), (5, 2.776), (6, 2.571), (1001, 1.962)])
def test_intervals_follow_students_t_even_for_huge_payoffs(deals, t):
    values = [10**13 * (1 + deal % 2) for deal in range(deals)]
    low, high = estimate(Sums.of(np.array(values)), 1, None).interval
    assert (high - low) / 2 / (stdev(values) / deals**0.5) == pytest.approx(t, abs=0.001)
    assert t_p_value(t, deals - 1) == pytest.approx(0.05, abs=1e-4)


def test_the_beta_distribution_has_its_known_values():
    assert beta_cdf(0.3, 2, 3) == pytest.approx(6 * 0.09 * 0.49 + 4 * 0.027 * 0.7 + 0.3**4)
    assert beta_cdf(0.5, 10**6, 10**6) == pytest.approx(0.5)
    assert beta_quantile(0.975, 1, 10**7) == pytest.approx(1 - 0.025**1e-7)
    assert t_p_value(1.959964, 10**9) == pytest.approx(0.05, abs=1e-4)


def test_for_0s_and_1s_the_bounded_interval_is_clopper_and_pearsons():
    sums = Sums.of(np.array([1] * 3 + [0] * 17))
    assert bounded(sums, 1, (0, 1)).interval == pytest.approx((0.03207, 0.37893), abs=1e-5)


@pytest.mark.parametrize("kind", ["usual", "rare"])
@pytest.mark.parametrize("deals", [2, 10, 300])
def test_payoff_intervals_cover(kind, deals):
    estimates = [estimate(Sums.of(each), 4, BOUNDS) for each in samples(pool(kind), deals)]
    assert misses(estimates, pool(kind).mean() / 4) <= MOST_MISSES
    assert all((p < 0.05) == (not low <= 0 <= high) for _, (low, high), p in estimates)


@pytest.mark.parametrize("preset", ["taiwan-online", "charlesworth-2018"])
@pytest.mark.parametrize("deals", [10, 30])
def test_payoff_intervals_cover_under_skewed_scores(preset, deals):
    result = bt.arena(["random", *["greedy"] * 3], preset, deals=10_000)
    payoffs, bounds = result.payoffs[:, :, 0].sum(axis=1), payoff_range(result.rules)
    runs = np.random.default_rng(0).choice(payoffs, (5000, deals))
    estimates = [estimate(Sums.of(run), 4, bounds) for run in runs]
    assert 0.93 <= 1 - misses(estimates, result.mean_payoff[0]) / 5000 <= 0.97


@pytest.mark.parametrize("deals", [2, 10, 50, 200])
def test_win_intervals_cover_for_a_player_who_seldom_wins(deals):
    runs = [bt.simulate(games=2000, bots=np.roll(["random"] + ["greedy"] * 3, s)) for s in range(4)]
    wins = np.sum([run.winner == seat for seat, run in enumerate(runs)], axis=0)
    estimates = [win_rate(Sums.of(each), 4, 4) for each in samples(wins, deals)]
    assert misses(estimates, wins.mean() / 4) <= MOST_MISSES


def sequential_tests(values, deals):
    tests = [PairedTest(4, BOUNDS, sequential=True) for _ in range(RUNS)]
    for test, differences in zip(tests, samples(values, deals), strict=True):
        test.add(differences)
    return tests


def test_a_sequential_test_seldom_parts_equal_players_where_peeking_at_students_t_does():
    # Skewed as real differences are, with a mean of exactly 0.
    equal = pool("usual") * len(pool("usual")) - pool("usual").sum()
    assert sum(test.has_stopped for test in sequential_tests(equal, 600)) <= MOST_MISSES
    peeks = (
        any(estimate(Sums.of(run[:n]), 4, None).p_value < 0.05 for n in range(20, 600, 30))
        for run in samples(equal, 600)
    )
    assert sum(peeks) > 2 * MOST_MISSES


def test_a_sequential_test_stops_early_and_its_interval_still_covers():
    slight = pool("usual") - int(pool("usual").mean() - pool("usual").std() / 4)
    tests = sequential_tests(slight, 2000)
    assert all(test.has_stopped and test.estimate().interval[0] > 0 for test in tests)
    assert np.median([test.sums.deals for test in tests]) < 200
    assert misses([test.estimate() for test in tests], slight.mean() / 4) <= MOST_MISSES


def test_the_anytime_interval_ends_where_its_test_would_reject():
    values = pool("usual")[:200] * 1000
    low = round(anytime(Sums.of(values), 1, (-(10**6), 10**6)).interval[0])
    bounds = -(10**6) - low, 10**6 - low
    assert anytime(Sums.of(values - low), 1, bounds).p_value == pytest.approx(0.05, rel=0.01)


def test_where_a_test_stops_does_not_depend_on_the_chunks():
    slight, stops = pool("usual") - int(pool("usual").mean() - 3), set()
    for chunks in 1, 7, 5000:
        test = PairedTest(4, BOUNDS, sequential=True)
        stops.add((sum(map(test.add, np.array_split(slight, chunks))), test.sums))
    assert len(stops) == 1
    assert 20 < test.sums.deals < 5000
