"""`tournament`: ratings for any number of players, from every pair on the same deals."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.checks import checked_progress, sequence, whole
from bigtwo._base.errors import BigTwoError
from bigtwo._base.files import reserved
from bigtwo._base.read_only import ReadOnly
from bigtwo._base.text import counted
from bigtwo._players.bots import Player, is_built_in
from bigtwo._players.program import Program
from bigtwo._players.seating import seeded_for_seat
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._rules.scoring import payoff_range
from bigtwo._runs.contest import Chunk, Contest, checked_deals, rotations
from bigtwo._runs.entrants import Entrant, as_entrant
from bigtwo._runs.estimates import Interval, Sums, estimate
from bigtwo._runs.identity import content_digest, shipped_digest, source_files
from bigtwo._runs.referee import LineUp
from bigtwo._runs.shown import Shown, lapse_notes, points, points_range
from bigtwo._runs.standings import Standings, read_standings, write_standings

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_PLAYERS = 64


@dataclass(frozen=True, repr=False)
class Tournament(Shown):
    """What `tournament` gives. Mappings are by name, in the order of `names`.

    `==` ignores `matrix`, `overruns` and `first_fault`.
    """

    rules: Rules
    deals: int
    seed: int
    names: tuple[str, ...]
    ratings: Mapping[str, float]
    """In points a hand: the mean of the player's row of `matrix`. They add up to 0."""
    intervals: Mapping[str, Interval]
    """The ratings' 95% intervals."""
    matrix: NDArray[np.float64] = field(compare=False)
    """Row i, column j: the points a hand by which player i leads player j."""
    hands: int
    overruns: Mapping[str, int] = field(compare=False)
    faults: Mapping[str, int]
    first_fault: str | None = field(compare=False)

    def to_dict(self) -> dict[str, list[Any]]:
        """Columns for pandas or polars, with a row for each player and "vs NAME" for `matrix`."""
        return {
            "name": list(self.names),
            "rating": list(self.ratings.values()),
            "low": [low for low, _ in self.intervals.values()],
            "high": [high for _, high in self.intervals.values()],
            "overruns": list(self.overruns.values()),
            "faults": list(self.faults.values()),
            **{f"vs {name}": self.matrix[:, i].tolist() for i, name in enumerate(self.names)},
        }

    def __repr__(self) -> str:
        best_first = (self.names[player] for player in self._ranking())
        summary = ", ".join(f"{name!r} {points(self.ratings[name])}" for name in best_first)
        return f"<Tournament: {counted(self.deals, 'deal')}, {summary}>"

    def _ranking(self) -> list[int]:
        return sorted(range(len(self.names)), key=lambda i: -self.ratings[self.names[i]])

    def _rows(self) -> list[list[str]]:
        ranking = self._ranking()
        rows = [["player", "rating", "95% interval", *(f"vs {n + 1}" for n in sorted(ranking))]]
        for place, player in enumerate(ranking, 1):
            name = self.names[player]
            rating = [points(self.ratings[name]), points_range(self.intervals[name])]
            leads = [
                "-" if each == player else points(self.matrix[player, each]) for each in ranking
            ]
            rows.append([f"{place}. {name}", *rating, *leads])
        return rows

    def _notes(self) -> list[str]:
        lapses = self.overruns.values(), self.faults.values(), self.first_fault
        size = f"{counted(self.deals, 'deal')} ({self.hands:,} hands), seed {self.seed}"
        return [f"In points a hand, over {size}.", *lapse_notes(self.names, *lapses)]


def tournament(
    players: Mapping[str, str | Player] | Iterable[str | Player],
    rules: RulesLike = "standard",
    deals: int = 1000,
    seed: int = 0,
    threads: int = 1,
    executor: Executor | None = None,
    *,
    move_seconds: float | None = None,
    save: str | os.PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
) -> Tournament:
    """Rate players. Each plays every seat of every deal against a table of each other player.

    The arguments that are not listed here are those of `arena`.

    Args:
        players: From 2 to 64, by name or in a list.
        save: A file that is kept up to date. If it is there already, the run goes on from it, and
            `deals` may be larger than before. If more deals are due and a shipped network in use
            has changed, the run starts again and keeps a copy of the old file.

    Raises:
        BigTwoError: If an argument is out of range, or a player fails, as in `arena`. Or if the
            file holds anything but this tournament; it is then left as it is.
    """
    rules, entrants, advance = as_rules(rules), _entrants(players), checked_progress(progress)
    all_deals, pairs = checked_deals(deals), _Pairs(len(entrants), rules.players)
    contest = Contest.checked(rules, entrants, pairs.line_ups, seed, threads, move_seconds)
    path = None if save is None else os.fsdecode(save)
    standings = Standings.empty(len(entrants))
    with nullcontext() if path is None else reserved(path):
        if path is not None:
            settings = _settings(contest)
            confirm = partial(_confirmed, contest, pairs, executor, path, len(all_deals))
            standings = read_standings(path, settings, len(all_deals), confirm) or standings
            if standings.deals > len(all_deals):
                raise BigTwoError(f"{path} holds {standings.deals:,} deals, so ask for no fewer")
            advance(standings.deals)
        with closing(contest.chunks(all_deals[standings.deals :], executor)) as chunks:
            for chunk in chunks:
                standings = pairs.added(standings, chunk)
                if path is not None:
                    write_standings(path, settings, standings)
                advance(len(chunk.deals))
    return _result(contest, standings)


class _Pairs:
    """The line-ups in which one player sits alone among copies of another."""

    def __init__(self, players: int, seats: int) -> None:
        self._players = players
        # With two seats, the pairs (i, j) and (j, i) have the same line-ups.
        numbers: dict[LineUp, int] = {}
        self._sittings = {
            (alone, other): [
                numbers.setdefault(line_up, len(numbers))
                for line_up in rotations((alone, *[other] * (seats - 1)))
            ]
            for alone, other in permutations(range(players), 2)
        }
        self.line_ups = list(numbers)

    def added(self, standings: Standings, chunk: Chunk) -> Standings:
        payoffs = np.zeros((self._players, self._players, len(chunk.deals)), np.int64)
        for pair, line_ups in self._sittings.items():
            payoffs[pair] = np.trace(chunk.payoffs[:, line_ups], axis1=1, axis2=2)
        leads = payoffs - payoffs.swapaxes(0, 1)
        return Standings(
            (np.array(standings.leads, object) + leads.sum(axis=2, dtype=object)).tolist(),
            list(map(Sums.plus, standings.sums, map(Sums.of, leads.sum(axis=1)))),
            standings.lapses.plus(chunk.lapses),
        )


def _confirmed(
    contest: Contest,
    pairs: _Pairs,
    executor: Executor | None,
    path: str,
    deals: int,
    saved: Standings,
) -> Standings | None:
    """The standings to go on from, for a file with no hashes. None if a player has changed.

    If a player's file is newer than the tournament's, the saved deals are played again.
    """
    files = [file for each in contest.entrants for file in source_files(each.load())]
    if all(os.path.getmtime(file) <= os.path.getmtime(path) for file in files):
        return saved
    with closing(contest.chunks(range(saved.deals), executor)) as chunks:
        replayed = reduce(pairs.added, chunks, Standings.empty(len(saved.sums)))
    # Format 1 was played with float inference, and integer inference sometimes picks another move.
    # So a total may differ by up to 1.5 standard errors.
    for new, old in zip(replayed.sums, saved.sums, strict=True):
        if (new.total - old.total) ** 2 * old.deals > 1.5**2 * old.scatter:
            return None
    return replayed if deals > saved.deals else saved


def _entrants(players: Mapping[str, str | Player] | Iterable[str | Player]) -> list[Entrant]:
    values = players.values() if isinstance(players, Mapping) else players
    given = sequence("players", values, "players, or a dict of them by name")
    whole("the number of players", len(given), 2, MAX_PLAYERS)
    if not isinstance(players, Mapping):
        return [as_entrant(player) for player in given]
    for name in players:
        if not isinstance(name, str):
            raise TypeError(f"a player's name must be a str, not {type(name).__name__}")
    return list(map(as_entrant, given, players))


def _settings(contest: Contest) -> dict[str, Any]:
    """What must be the same for a run to go on."""
    players = [seeded_for_seat(entrant.load(), 0, 0) for entrant in contest.entrants]
    kinds = [
        repr(each) if is_built_in(each) or isinstance(each, Program) else None for each in players
    ]
    return {
        "players": list(zip(contest.names, kinds, strict=True)),
        "contents": [content_digest(entrant.load()) for entrant in contest.entrants],
        "shipped": shipped_digest(entrant.load() for entrant in contest.entrants),
        "rules": contest.rules.to_dict(),
        "seed": str(contest.seed),
        "move_seconds": contest.move_seconds,
    }


def _result(contest: Contest, standings: Standings) -> Tournament:
    names, (low, high) = contest.names, payoff_range(contest.rules)
    hands_a_pair = 2 * contest.rules.players
    is_one_bot = contest.are_one_bot(range(len(names)))
    bounds = None if is_one_bot else (low - high, high - low)
    ratings = [estimate(sums, hands_a_pair * len(names), bounds) for sums in standings.sums]

    def by_name(values: Iterable[Any]) -> Mapping[str, Any]:
        return ReadOnly(dict(zip(names, values, strict=True)))

    return Tournament(
        contest.rules,
        standings.deals,
        contest.seed,
        names,
        ratings=by_name(each.mean for each in ratings),
        intervals=by_name(each.interval for each in ratings),
        matrix=np.array(standings.leads, np.float64) / (standings.deals * hands_a_pair),
        hands=standings.deals * len(contest.line_ups),
        overruns=by_name(standings.lapses.overruns),
        faults=by_name(standings.lapses.faults),
        first_fault=standings.lapses.first_fault,
    )
