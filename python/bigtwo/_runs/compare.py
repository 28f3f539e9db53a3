"""`compare`: whether one player is better than another, on the same deals in the same seats."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.checks import checked_progress, flag, sequence
from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import counted, listed
from bigtwo._players.bots import Player
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.scoring import payoff_range
from bigtwo._runs.contest import Contest, checked_deals, rotations
from bigtwo._runs.entrants import Entrant, as_entrant
from bigtwo._runs.estimates import ALPHA, Estimate, Interval, Sums, anytime, estimate
from bigtwo._runs.referee import Lapses
from bigtwo._runs.shown import Shown, lapse_notes, points, points_range

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_DIFFERENCES_KEPT = 32_000_000

_FIRST_LOOK = 20


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """What `compare` gives. `==` ignores `overruns`, `first_fault` and `differences`."""

    rules: Rules
    deals: int
    """The deals played: fewer than were asked for, if a sequential test has stopped."""
    seed: int
    names: tuple[str, ...]
    """The two players, then the field."""
    mean_payoff: tuple[float, float]
    """Each of the two players' mean payoff per hand against the field."""
    difference: float
    """The first player's mean payoff minus the second's."""
    interval: Interval
    """The 95% interval of the difference."""
    p_value: float
    """Two-sided, against a difference of 0."""
    sequential: bool
    overruns: tuple[int, ...] = dataclasses.field(compare=False)
    """By player, in the order of `names`. So is `faults`."""
    faults: tuple[int, ...]
    first_fault: str | None = dataclasses.field(compare=False)
    differences: NDArray[np.float64] | None = dataclasses.field(compare=False)
    """(deals,): the difference in mean payoff per hand on each deal; None past 32,000,000 deals."""

    @property
    def is_better(self) -> bool:
        """Whether the first player is shown to be better: the whole interval is above 0."""
        return self.interval[0] > 0

    @property
    def hands(self) -> int:
        """Each of the two plays each deal in every seat."""
        return 2 * self.deals * self.rules.players

    def to_dict(self) -> dict[str, list[Any]]:
        """Columns for pandas or polars, with one row."""
        row = {
            "a": self.names[0],
            "b": self.names[1],
            "mean_payoff_a": self.mean_payoff[0],
            "mean_payoff_b": self.mean_payoff[1],
            "difference": self.difference,
            "low": self.interval[0],
            "high": self.interval[1],
            "p_value": self.p_value,
            "is_better": self.is_better,
            "deals": self.deals,
        }
        return {column: [value] for column, value in row.items()}

    def __repr__(self) -> str:
        return (
            f"<Comparison: {self.names[0]!r} less {self.names[1]!r} {points(self.difference)}"
            f" ({points_range(self.interval)}), {counted(self.deals, 'deal')}>"
        )

    def _rows(self) -> list[list[str]]:
        players = zip(self.names, self.mean_payoff, strict=False)
        return [
            ["player", "payoff"],
            *([name, points(payoff)] for name, payoff in players),
            ["difference", points(self.difference)],
        ]

    def _notes(self) -> list[str]:
        a, b, *field = self.names
        verdict = "Neither is shown to be better."
        if self.is_better or self.interval[1] < 0:
            verdict = f"{a} is {'better' if self.is_better else 'worse'} than {b}."
        p_value = "p < 0.0001" if self.p_value < 1e-4 else f"p = {self.p_value:#.2g}"
        return [
            f"95% interval {points_range(self.interval)}, {p_value}"
            f"{' (sequential)' * self.sequential}, over {counted(self.deals, 'deal')}"
            f" against {listed(field, 'and')}.",
            verdict,
            *lapse_notes(self.names, self.overruns, self.faults, self.first_fault),
        ]


def compare(
    a: str | Player,
    b: str | Player,
    field: str | Player | Iterable[str | Player] = "heuristic",
    rules: RulesLike = "standard",
    deals: int = 1000,
    seed: int = 0,
    threads: int = 1,
    executor: Executor | None = None,
    *,
    sequential: bool = False,
    move_seconds: float | None = None,
    progress: Callable[[int], object] | None = None,
) -> Comparison:
    """Play `a`, and then `b`, in every seat of every deal, and test the difference in payoff.

    The arguments that are not listed here are those of `arena`.

    Args:
        a: The player on trial.
        b: The player that it has to beat.
        field: Who fills the other seats: one player for all, or a list in the order of the seats
            that follow.
        sequential: Stops as soon as either is shown to be better, and at `deals` at the latest. The
            interval and the p-value allow for that.

    Raises:
        BigTwoError: If an argument is out of range, or a player fails, as in `arena`.
    """
    rules, all_deals = as_rules(rules), checked_deals(deals)
    sequential, advance = flag("sequential", sequential), checked_progress(progress)
    others = _field(field, rules.players - 1)
    behind = tuple(2 + seat % len(others) for seat in range(rules.players - 1))
    line_ups = rotations((0, *behind)) + rotations((1, *behind))
    entrants = [as_entrant(a), as_entrant(b), *others]
    contest = Contest.checked(rules, entrants, line_ups, seed, threads, move_seconds)

    low, high = payoff_range(rules)
    bounds = None if contest.are_one_bot([0, 1]) else (low - high, high - low)
    test = PairedTest(rules.players, bounds, sequential)
    totals, lapses = [0, 0], Lapses.none(len(entrants))
    differences: list[NDArray[np.int64]] = []
    with closing(contest.chunks(all_deals, executor)) as chunks:
        for chunk in chunks:
            # In its own line-ups, each of the two players sits in seat 0, then in seat 1, and so
            # on.
            payoffs = [np.trace(half, axis1=1, axis2=2) for half in np.hsplit(chunk.payoffs, 2)]
            used = test.add(payoffs[0] - payoffs[1])
            if test.sums.deals <= MAX_DIFFERENCES_KEPT:
                differences.append((payoffs[0] - payoffs[1])[:used])
            totals = [sum(payoffs[each][:used].tolist(), totals[each]) for each in (0, 1)]
            lapses = lapses.plus(each for each in chunk.lapses if each.deal < test.sums.deals)
            advance(used)
            if test.has_stopped:
                break
    hands = test.sums.deals * rules.players
    means = totals[0] / hands, totals[1] / hands
    is_kept = test.sums.deals <= MAX_DIFFERENCES_KEPT
    by_deal = np.concatenate(differences) / rules.players if is_kept else None
    figures = *test.estimate(), sequential, *lapses, by_deal
    return Comparison(rules, test.sums.deals, contest.seed, contest.names, means, *figures)


class PairedTest:
    """The test of the differences by deal. Where it stops does not depend on the chunk sizes."""

    def __init__(self, hands: int, bounds: tuple[int, int] | None, sequential: bool) -> None:
        self._hands, self._bounds, self._sequential = hands, bounds, sequential
        self._next_look = _FIRST_LOOK
        self.sums, self.has_stopped = Sums(), False

    def add(self, differences: NDArray[np.int64]) -> int:
        """Add deals until the test stops, and return how many were used."""
        used = 0
        while used < len(differences) and not self.has_stopped:
            wanted = self._next_look - self.sums.deals if self._sequential else len(differences)
            part = differences[used : used + wanted]
            self.sums, used = self.sums.plus(Sums.of(part)), used + len(part)
            if self._is_anytime() and self.sums.deals == self._next_look:
                self.has_stopped = self.estimate().p_value < ALPHA
            if self.sums.deals == self._next_look:
                self._next_look += max(10, self._next_look // 100)
        return used

    def estimate(self) -> Estimate:
        if self._is_anytime():
            return anytime(self.sums, self._hands, self._bounds)
        return estimate(self.sums, self._hands, self._bounds)

    def _is_anytime(self) -> bool:
        """Whether the test may stop now. Until then, the fixed-sample interval is valid."""
        return self._sequential and self.sums.deals >= _FIRST_LOOK and self.sums.shows_its_spread


def _field(field: str | Player | Iterable[str | Player], seats: int) -> list[Entrant]:
    if isinstance(field, str) or callable(field):
        return [as_entrant(field)]
    given = sequence("field", field, "players")
    if len(given) not in (1, seats):
        raise BigTwoError(
            f"the field is one player, or one for each other seat ({seats}), not {len(given)}"
        )
    return [as_entrant(player) for player in given]
