"""`ArenaResult`: how each player of a line-up did, and the statistics behind it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.html import table_html
from bigtwo._base.text import counted, printable, text_table
from bigtwo._rules.rules import Rules

Interval: TypeAlias = tuple[float, float]

HEADERS = ("player", "payoff", "95% interval", "wins", "95% interval", "time a move")


@dataclass(frozen=True, repr=False)
class ArenaResult:
    """What `arena` gives. Each tuple is in the order of the line-up; intervals are 95%.

    Results are equal when all but their times are.
    """

    __module__ = "bigtwo"

    rules: Rules
    deals: int
    seed: int
    names: tuple[str, ...]
    mean_payoff: tuple[float, ...]
    payoff_interval: tuple[Interval, ...]
    win_rate: tuple[float, ...]
    win_interval: tuple[Interval, ...]
    seconds_per_move: tuple[float, ...] = field(compare=False)

    @property
    def hands(self) -> int:
        """Each deal is played once for each rotation of the line-up."""
        return self.deals * len(self.names)

    def __repr__(self) -> str:
        payoffs = zip(self.names, self.mean_payoff, strict=True)
        summary = ", ".join(f"{name!r} {payoff:+.2f}" for name, payoff in payoffs)
        return f"<ArenaResult: {counted(self.deals, 'deal')}, {summary}>"

    def __str__(self) -> str:
        return text_table([HEADERS, *self._rows()])

    def _repr_html_(self) -> str:
        return table_html(HEADERS, self._rows())

    def _rows(self) -> list[tuple[str, ...]]:
        return [
            (
                printable(name),
                f"{self.mean_payoff[player]:+.2f}",
                "{:+.2f} to {:+.2f}".format(*self.payoff_interval[player]),
                f"{self.win_rate[player]:.1%}",
                "{:.1%} to {:.1%}".format(*self.win_interval[player]),
                _duration(self.seconds_per_move[player]),
            )
            for player, name in enumerate(self.names)
        ]


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.2f} {unit}"


class Sums(NamedTuple):
    """One whole number a deal, summed exactly, so that the order of adding cannot matter."""

    deals: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, by_deal: NDArray[np.int64]) -> Self:
        values = by_deal.tolist()  # The squares may not fit in 64 bits.
        return cls(len(values), sum(values), sum([value * value for value in values]))

    def plus(self, other: "Sums") -> "Sums":
        return Sums(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def mean(self, hands_a_deal: int) -> float:
        return self.total / (self.deals * hands_a_deal)

    def interval(self, hands_a_deal: int) -> Interval:
        """Student's 95% interval for the mean a hand. One deal says nothing of the spread."""
        deals, total, squares = self
        if deals < 2:
            return -math.inf, math.inf
        error = math.sqrt((deals * squares - total**2) / (deals**2 * (deals - 1))) / hands_a_deal
        mean, margin = self.mean(hands_a_deal), _t_quantile(deals - 1) * error
        return mean - margin, mean + margin


def _t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, to 0.001: a table, then the Cornish-Fisher series."""
    if freedom <= 4:
        return (12.7062, 4.3027, 3.1824, 2.7764)[freedom - 1]
    series = (1.959964, 2.372271, 2.822499, 2.555850, 1.589534)
    return sum(term / freedom**power for power, term in enumerate(series))
