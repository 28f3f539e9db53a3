"""A match's score sheet, and who lost a hand."""

from collections.abc import Sequence
from typing import NamedTuple

from bigtwo._hand.game import Game
from bigtwo._rules.outcome import Outcome
from bigtwo._rules.rules import Rules
from bigtwo._rules.score_outcome import halved_score


class SheetRow(NamedTuple):
    """One finished hand on a match's score sheet."""

    number: int
    """Its place on the sheet, from 0."""
    dealer: int
    winner: int | None
    loser: int | None
    """None only under "single_loser" scoring, in a hand with no winner."""
    points: tuple[int, ...]
    payoffs: tuple[int, ...]
    halved: int | None
    """The seat whose points here were halved. `points` and `payoffs` are those after that."""
    outcome: Outcome


SheetRow.__module__ = "bigtwo"


def halved_row(rules: Rules, row: SheetRow, seat: int) -> SheetRow:
    score = halved_score(rules, row.outcome, seat)
    return row._replace(points=score.points, payoffs=score.payoffs, halved=seat)


def loser_of(game: Game, outcome: Outcome) -> int | None:
    rules = game.rules
    if rules.scoring.method == "single_loser":
        return _payer(rules, outcome)
    # The hands at the very end, so that with `play_to_last` only the last to hold cards has any.
    hands = {seat: hand for seat, hand in enumerate(game.hands) if seat != outcome.winner}
    most = max(map(len, hands.values()))
    tied = [seat for seat, hand in hands.items() if len(hand) == most]
    if len(tied) == 1:
        return tied[0]
    power = rules._native.power
    return min(tied, key=lambda seat: max(map(power, rules.moves(hands[seat])), default=0))


def _payer(rules: Rules, outcome: Outcome) -> int | None:
    for seat, points in enumerate(rules.score(outcome).points):
        if points > rules.scoring.announce_fine * (seat in outcome.missed_announcements):
            return seat
    return None


def sheet_cells(rows: Sequence[SheetRow], totals: Sequence[int]) -> list[list[str]]:
    """The sheet as people read it: hands from 1, payoffs with their points, then the totals."""
    lines = [
        [str(row.number + 1), *(_cell(row, seat) for seat in range(len(totals)))] for row in rows
    ]
    return [*lines, ["total", *map(_signed, totals)]]


def _cell(row: SheetRow, seat: int) -> str:
    note = ", halved" if seat == row.halved else ""
    return f"({row.points[seat]}{note}) {_signed(row.payoffs[seat])}"


def _signed(payoff: int) -> str:
    return f"{payoff:+}" if payoff else "0"
