"""`ArenaResult`: how each player of a line-up did."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.text import counted
from bigtwo._rules.rules import Rules
from bigtwo._runs.estimates import Interval
from bigtwo._runs.lapses import lapse_notes
from bigtwo._runs.shown import Shown, points, points_range


@dataclass(frozen=True, repr=False)
class ArenaResult(Shown):
    """What `arena` gives. Each tuple is in the order of the players; intervals are 95%.

    Results are equal when their figures are, but for those that depend on the clock.
    """

    rules: Rules
    deals: int
    seed: int
    names: tuple[str, ...]
    """No two are alike: the second "greedy" is "greedy#2"."""
    mean_payoff: tuple[float, ...]
    payoff_interval: tuple[Interval, ...]
    win_rate: tuple[float, ...]
    win_interval: tuple[Interval, ...]
    seconds_per_move: tuple[float, ...] = field(compare=False)
    line_ups: tuple[tuple[int, ...], ...]
    """For each line-up, the number of the player in each seat."""
    payoffs: NDArray[np.int64] | None = field(compare=False)
    """(deals, line-ups, players); None where that would be over 32,000,000 numbers."""
    overruns: tuple[int, ...] = field(compare=False)
    """The moves that took longer than `move_seconds`."""
    faults: tuple[int, ...]
    """The hands forfeited by an error or an illegal move, under `move_seconds`."""
    first_fault: str | None = field(compare=False)

    @property
    def hands(self) -> int:
        """Each deal is played once by each line-up."""
        return self.deals * len(self.line_ups)

    def to_dict(self) -> dict[str, list[Any]]:
        """Columns for pandas or polars, with a row for each player."""
        return {
            "name": list(self.names),
            "mean_payoff": list(self.mean_payoff),
            "payoff_low": [low for low, _ in self.payoff_interval],
            "payoff_high": [high for _, high in self.payoff_interval],
            "win_rate": list(self.win_rate),
            "win_low": [low for low, _ in self.win_interval],
            "win_high": [high for _, high in self.win_interval],
            "seconds_per_move": list(self.seconds_per_move),
            "overruns": list(self.overruns),
            "faults": list(self.faults),
        }

    def __repr__(self) -> str:
        payoffs = zip(self.names, self.mean_payoff, strict=True)
        summary = ", ".join(f"{name!r} {points(payoff)}" for name, payoff in payoffs)
        return f"<ArenaResult: {counted(self.deals, 'deal')}, {summary}>"

    def _rows(self) -> list[list[str]]:
        return [["player", "payoff", "95% interval", "wins", "95% interval", "time a move"]] + [
            [
                name,
                points(self.mean_payoff[player]),
                points_range(self.payoff_interval[player]),
                f"{self.win_rate[player]:.1%}",
                "{:.1%} to {:.1%}".format(*self.win_interval[player]),
                _duration(self.seconds_per_move[player]),
            ]
            for player, name in enumerate(self.names)
        ]

    def _notes(self) -> list[str]:
        return lapse_notes(self.names, self.overruns, self.faults, self.first_fault)


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.2f} {unit}"
