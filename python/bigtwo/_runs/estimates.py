"""Means over deals, with 95% intervals. docs/comparing.md gives the methods and their coverage."""

import math
from fractions import Fraction
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtwo._runs.distributions import beta_cdf, beta_quantile, t_p_value, t_quantile

Interval: TypeAlias = tuple[float, float]

ALPHA = 0.05

# With this many rare events, the normal approximation holds. Checked by simulation.
_ENOUGH = 30
# The confidence sequence is tightest at about ten times this number of deals, and widens slowly
# after.
_MIXTURE_DEALS = 30
# Tuned with scripts/interval_coverage.py: about the least that covers 93% under every preset.
_SKEW_ALLOWANCE = 0.25


class Sums(NamedTuple):
    """One whole number a deal, summed exactly, so that the order of adding cannot matter."""

    deals: int = 0
    total: int = 0
    squares: int = 0
    nonzero: int = 0
    least: int = 2**63
    most: int = -(2**63)

    @classmethod
    def of(cls, by_deal: NDArray[np.int64]) -> Self:
        values = by_deal.tolist()  # The squares may not fit in 64 bits.
        squares = sum([value * value for value in values])
        extremes = int(by_deal.min()), int(by_deal.max())
        return cls(len(values), sum(values), squares, int(np.count_nonzero(by_deal)), *extremes)

    def plus(self, other: "Sums") -> "Sums":
        deals, total, squares, nonzero = map(int.__add__, self[:4], other[:4])
        least, most = min(self.least, other.least), max(self.most, other.most)
        return Sums(deals, total, squares, nonzero, least, most)

    def negated(self) -> "Sums":
        return self._replace(total=-self.total, least=-self.most, most=-self.least)

    @property
    def scatter(self) -> int:
        """`deals` times the sum of the squared distances from the mean."""
        return self.deals * self.squares - self.total**2

    @property
    def shows_its_spread(self) -> bool:
        """Whether the sample variance is reliable: not if all deals agree, or few are nonzero."""
        return self.scatter > 0 and self.nonzero >= min(_ENOUGH, self.deals / 2)


class Estimate(NamedTuple):
    mean: float
    interval: Interval
    p_value: float
    """Two-sided, against a mean of 0."""


def estimate(sums: Sums, hands: int, bounds: tuple[int, int] | None) -> Estimate:
    """The mean for a hand, where each deal's number is the total of `hands` hands.

    `bounds` are the limits of one hand's value. With None, the sample variance is always trusted.
    """
    if sums.deals < 2:
        return Estimate(sums.total / hands, (-math.inf, math.inf), 1.0)
    if bounds is None or sums.shows_its_spread:
        return _student(sums, hands, bounds)
    return bounded(sums, hands, bounds)


def win_rate(wins: Sums, hands: int, seats: int) -> Estimate:
    """`estimate` for wins. It uses `bounded` also when few hands are won, or few are lost."""
    # Extra line-ups repeat much the same wins, so the count is scaled to one rotation.
    rarer = min(wins.total, wins.deals * hands - wins.total) * seats / hands
    is_few = (rarer < _ENOUGH or not wins.shows_its_spread) and wins.deals > 1
    return bounded(wins, hands, (0, 1)) if is_few else estimate(wins, hands, None)


def _student(sums: Sums, hands: int, bounds: tuple[int, int] | None) -> Estimate:
    mean, freedom = sums.total / (sums.deals * hands), sums.deals - 1
    if not sums.scatter:
        return Estimate(mean, (mean, mean), float(mean == 0))
    t, interval = _t_test(sums, hands, bounds, t_quantile(freedom))
    return Estimate(mean, interval, t_p_value(t, freedom))


def _t_test(
    sums: Sums, hands: int, bounds: tuple[int, int] | None, critical_t: float
) -> tuple[float, Interval]:
    """|t| against a mean of 0, and the interval. Each end allows for skew towards its bound.

    Skew shifts an end by a multiple of deviation / deals. A small sample has often missed the rare
    large payoffs that cause it, so it is judged by how many deviations away the bound is.
    """
    mean = sums.total / (sums.deals * hands)
    deviation = math.sqrt(sums.scatter / (sums.deals * (sums.deals - 1))) / hands
    below, above = (
        _SKEW_ALLOWANCE * math.log1p(abs(bound - mean) / deviation) * deviation / sums.deals
        for bound in bounds or (mean, mean)
    )
    low, high, error = mean - below, mean + above, deviation / math.sqrt(sums.deals)
    return max(low, -high, 0) / error, (low - critical_t * error, high + critical_t * error)


def bounded(sums: Sums, hands: int, bounds: tuple[int, int]) -> Estimate:
    """Each end allows for one more deal at that bound. For 0s and 1s it is Clopper-Pearson."""
    low, chance_below = _upper_end(sums.negated(), -bounds[0] * hands)
    high, chance_above = _upper_end(sums, bounds[1] * hands)
    p_value = min(2 * chance_below, 2 * chance_above, 1.0)
    return Estimate(sums.total / (sums.deals * hands), (0 - low / hands, high / hands), p_value)


def _upper_end(sums: Sums, bound: int) -> tuple[float, float]:
    """Gaffke's upper limit for the mean, and its p-value against a mean of 0 or more.

    That is a quantile of the mean of the deals and `bound` under flat Dirichlet weights, here
    taken from the beta distribution with the same range, mean and variance.
    """
    sums = sums.plus(Sums(1, bound, bound**2, 0, bound, bound))
    width = sums.most - sums.least
    if not width:
        return bound, float(bound >= 0)
    mean = (Fraction(sums.total, sums.deals) - sums.least) / width
    variance = Fraction(sums.scatter, sums.deals**2 * (sums.deals + 1) * width**2)
    size = mean * (1 - mean) / variance - 1
    shape = float(mean * size), float((1 - mean) * size)
    limit = sums.least + width * beta_quantile(1 - ALPHA / 2, *shape)
    return limit, beta_cdf(sums.most / width, *shape[::-1])


def anytime(sums: Sums, hands: int, bounds: tuple[int, int] | None) -> Estimate:
    """An anytime-valid estimate (a confidence sequence). It needs `sums.shows_its_spread`.

    It is the t-test with a normal mixture over the effect size. If the true mean is 0, the chance
    that its e-value ever reaches 1 / ALPHA is at most ALPHA.
    """
    deals, padded = sums.deals, sums.deals + _MIXTURE_DEALS
    log_prior = math.log(_MIXTURE_DEALS / padded) / 2
    # The value of total² / squares at which the e-value is 1 / ALPHA.
    needed = -padded * math.expm1(2 * (log_prior + math.log(ALPHA)) / deals)
    critical_t = math.sqrt(needed * (deals - 1) / (deals - needed)) if needed < deals else math.inf
    t, interval = _t_test(sums, hands, bounds, critical_t)
    found = deals * t * t / (deals - 1 + t * t)
    log_evidence = log_prior - deals / 2 * math.log1p(-found / padded)
    return Estimate(sums.total / (deals * hands), interval, math.exp(-max(log_evidence, 0)))
