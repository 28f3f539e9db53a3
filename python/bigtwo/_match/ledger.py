"""The rows and totals of a match, and the rules that read them: who is ahead, halving, the end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import add, sub
from typing import NamedTuple

from bigtwo._base.checks import whole
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._core import Cards
from bigtwo._rules.counts import Counts
from bigtwo._rules.outcome import Outcome
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import Scorer, halved_score, score_outcome
from bigtwo._rules.scoring import high_is_good


class SheetRow(NamedTuple):
    """One finished hand on a score sheet."""

    number: int
    """Its place on the sheet, from 0."""
    dealer: int | None
    """None on a `ScoreSheet`."""
    winner: int | None
    loser: int | None
    """None under "single_loser" scoring with no winner, or if the noted facts do not decide it."""
    points: tuple[int, ...]
    payoffs: tuple[int, ...]
    halved: int | None
    """The seat whose points here were halved. `points` and `payoffs` include the halving."""
    outcome: Outcome | Counts


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Ledger:
    """A score sheet at one moment. It never changes, so no interrupt can leave it half written."""

    rules: Rules
    totals: tuple[int, ...]
    points: tuple[int, ...]
    hands: int = 0
    written: SheetRow | None = None
    """The row that was last added or halved."""
    previous: Ledger | None = None

    @classmethod
    def empty(cls, rules: Rules) -> Ledger:
        return cls(rules, (0,) * rules.players, (0,) * rules.players)

    def rows(self, last: int | None = None) -> tuple[SheetRow, ...]:
        """Every row, or the last few."""
        first = 0 if last is None else max(0, self.hands - last)
        found: dict[int, SheetRow] = {}
        ledger: Ledger | None = self
        while ledger and ledger.written and ledger.hands > first:
            found.setdefault(ledger.written.number, ledger.written)
            ledger = ledger.previous
        return tuple(found[number] for number in range(first, self.hands))

    @property
    def last_row(self) -> SheetRow | None:
        return self.rows(1)[0] if self.hands else None

    @property
    def goes_by_points(self) -> bool:
        return self.rules.match.standings == "points"

    @property
    def standings(self) -> tuple[int, ...]:
        """The totals that decide the match, signed so that higher is better."""
        if not self.goes_by_points:
            return self.totals
        return self.points if high_is_good(self.rules) else tuple(-n for n in self.points)

    @property
    def best(self) -> tuple[int, ...]:
        return self._seats_at(max(self.standings))

    @property
    def worst(self) -> tuple[int, ...]:
        return self._seats_at(min(self.standings))

    @property
    def forfeits(self) -> dict[str, tuple[int, ...]]:
        loser = row.loser if (row := self.last_row) else None
        owed = {"shuffle": () if loser is None else (loser,), "drinks": self.worst}
        return {forfeit: owed[forfeit] for forfeit in self.rules.match.forfeits}

    @property
    def to_halve(self) -> int | None:
        """The seat that must choose a hand to halve before the next is added."""
        every, row = self.rules.match.halve_every, self.written
        is_due = every and row and row.halved is None and self.hands % every == 0
        return self.worst[0] if is_due else None

    @property
    def run_of_hands(self) -> tuple[SheetRow, ...]:
        """The rows among which one is to be halved."""
        return self.rows(self.rules.match.halve_every or 0)

    @property
    def end_reached(self) -> str | None:
        """The option of `match` that the sheet has reached, if any."""
        options = self.rules.match
        furthest = max(self.points) if self.goes_by_points else -min(self.totals)
        reached = {
            "hands": self.hands == options.hands,
            "limit": options.limit is not None and furthest >= options.limit,
            "target": options.target is not None and max(self.totals) >= options.target,
        }
        return next(filter(reached.get, reached), None)

    @property
    def is_over(self) -> bool:
        return self.end_reached is not None and self.to_halve is None

    def with_hand(
        self,
        outcome: Outcome | Counts,
        scorer: Scorer | None,
        dealer: int | None = None,
        held: Sequence[Cards] | None = None,
    ) -> Ledger:
        score = score_outcome(self.rules, outcome, scorer)
        loser = loser_of(self.rules, outcome, held)
        row = SheetRow(
            self.hands, dealer, outcome.winner, loser, score.points, score.payoffs, None, outcome
        )
        return replace(self._with(row, row.payoffs, row.points), hands=self.hands + 1)

    def with_halving(self, number: int) -> Ledger:
        if (seat := self.to_halve) is None:
            raise IllegalMoveError("it is not the time to choose a hand to halve")
        first = self.hands - (self.rules.match.halve_every or 0)
        try:
            number = whole("the hand to halve", number, first, self.hands - 1)
        except BigTwoError as error:
            raise IllegalMoveError(str(error)) from None
        return self._halving(self.run_of_hands[number - first], seat)

    def best_halving(self) -> int:
        """The number of the hand where halving gains most."""
        seat = self.worst[0]
        rows = self.run_of_hands
        return max(rows, key=lambda row: self._halving(row, seat).standings[seat]).number

    def cells(self, last: int | None = None) -> list[list[str]]:
        """The sheet as people read it: hands from 1, payoffs with their points, then the totals."""
        seats = range(self.rules.players)
        lines = [[str(row.number + 1), *(_cell(row, n) for n in seats)] for row in self.rows(last)]
        points = [f"({each}) " if self.goes_by_points else "" for each in self.points]
        return [*lines, ["total", *(points[n] + signed(self.totals[n]) for n in seats)]]

    def _halving(self, old: SheetRow, seat: int) -> Ledger:
        score = halved_score(self.rules, old.outcome, seat)
        row = old._replace(points=score.points, payoffs=score.payoffs, halved=seat)
        gains = tuple(map(sub, row.payoffs, old.payoffs))
        return self._with(row, gains, tuple(map(sub, row.points, old.points)))

    def _with(self, row: SheetRow, payoffs: Sequence[int], points: Sequence[int]) -> Ledger:
        sums = tuple(map(add, self.totals, payoffs)), tuple(map(add, self.points, points))
        return Ledger(self.rules, *sums, self.hands, row, self)

    def _seats_at(self, standing: int) -> tuple[int, ...]:
        seats = (seat for seat, each in enumerate(self.standings) if each == standing)
        return tuple(seats) if self.hands else ()


def loser_of(rules: Rules, outcome: Outcome | Counts, held: Sequence[Cards] | None) -> int | None:
    """`held` is the cards at the very end, if the hand was played here."""
    if rules.scoring.method == "single_loser":
        fine, missed = rules.scoring.announce_fine, outcome.missed_announcements
        points = enumerate(rules.score(outcome).points)
        return next((seat for seat, each in points if each > fine * (seat in missed)), None)
    if held is None and rules.play_to_last and rules.players > 2:
        return outcome.order[-1] if len(outcome.order) == rules.players else None
    hands = held or (outcome.cards if isinstance(outcome, Counts) else outcome.remaining)
    counts = dict(enumerate(map(len, hands) if hands else outcome.counts))
    most = max(count for seat, count in counts.items() if seat != outcome.winner)
    tied = [seat for seat, count in counts.items() if count == most and seat != outcome.winner]
    if len(tied) == 1:
        return tied[0]
    if hands is None:
        return None

    def largest_play(seat: int) -> tuple[int, int]:
        plays = rules.moves(hands[seat])
        return max(((len(play), rules._native.power(play)) for play in plays), default=(0, 0))

    return min(tied, key=largest_play)


def signed(payoff: int) -> str:
    return f"{payoff:+}" if payoff else "0"


def _cell(row: SheetRow, seat: int) -> str:
    note = ", halved" if seat == row.halved else ""
    return f"({row.points[seat]}{note}) {signed(row.payoffs[seat])}"
