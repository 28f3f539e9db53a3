"""The beta distribution and Student's t, which numpy can draw from but not integrate.

The shape parameters grow with the number of deals. At a million and more, the crates statrs and
puruspe give wrong values, and the crate special takes time in proportion to the shape. SciPy is too
large to require.
"""

import math

_MOST_TERMS = 10_000


def beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction (Lentz's method)."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _lower_tail(1 - x, b, a)
    return _lower_tail(x, a, b)


def _lower_tail(x: float, a: float, b: float) -> float:
    if x <= 0:
        return 0.0
    fraction, above, below = 1.0, 1.0, 0.0
    for index in range(1, _MOST_TERMS):
        m = index // 2
        term = x * (-(a + m) * (a + b + m) if index % 2 else m * (b - m))
        term /= (a + index - 1) * (a + index)
        above, below = 1 + term / above or 1e-300, 1 / (1 + term * below or 1e-300)
        fraction *= above * below
        if abs(above * below - 1) < 1e-14:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)


def beta_quantile(chance: float, a: float, b: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(52):
        middle = (low + high) / 2
        low, high = (middle, high) if beta_cdf(middle, a, b) < chance else (low, middle)
    return high


def t_p_value(t: float, freedom: int) -> float:
    """The chance that Student's t lies further from 0 than `t`."""
    return beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5)


def t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, to 0.001: a table, then the Cornish-Fisher series."""
    if freedom <= 4:
        return (12.7062, 4.3027, 3.1824, 2.7764)[freedom - 1]
    series = (1.959964, 2.372271, 2.822499, 2.555850, 1.589534)
    return sum(term / freedom**power for power, term in enumerate(series))
