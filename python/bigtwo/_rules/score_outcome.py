"""Scoring one `Outcome`: by the rules, or by a user's own function."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed
from bigtwo._core import Cards
from bigtwo._rules.outcome import Outcome, Score

if TYPE_CHECKING:
    from bigtwo._rules.rules import Rules

Scorer: TypeAlias = Callable[[Outcome], Score | Sequence[int]]
"""A user's scoring function. Bare payoffs also stand as the points."""

_JOKERS = Cards("X1 X2")


def checked_scorer(scorer: Scorer | None) -> Scorer | None:
    if scorer is not None and not callable(scorer):
        raise TypeError(f"a scorer must be a function of an Outcome, not {type(scorer).__name__}")
    return scorer


def score_outcome(rules: Rules, outcome: Outcome, scorer: Scorer | None = None) -> Score:
    _check_fits(rules, outcome)
    if (scorer := checked_scorer(scorer)) is None:
        return _scored(rules, outcome)
    result = scorer(outcome)
    if not isinstance(result, Score):
        payoffs = tuple(result) if isinstance(result, Iterator) else result
        try:
            result = Score(payoffs, payoffs)
        except TypeError as error:
            raise TypeError(f"a scorer must return a Score or payoffs: {error}") from None
    if len(result.payoffs) != rules.players:
        raise BigTwoError(
            f"the scorer gave {len(result.payoffs)} payoffs for {rules.players} players"
        )
    return result


def halved_score(rules: Rules, outcome: Outcome, seat: int) -> Score:
    """A "penalty" hand settled again with the seat's points, fines aside, halved and rounded up."""
    return _scored(rules, outcome, seat)


def missing_facts(rules: Rules, outcome: Outcome) -> dict[str, str]:
    """The keywords of `Outcome.from_counts` that the score still needs, with what each takes."""
    return dict(outcome._noted.missing(rules, outcome.liable)) if outcome._noted else {}


def _scored(rules: Rules, outcome: Outcome, halved: int | None = None) -> Score:
    if missing := missing_facts(rules, outcome):
        needs = (f"{keyword}= for {meaning}" for keyword, meaning in missing.items())
        raise BigTwoError(f"this scoring needs more than the counts: give {listed(needs, 'and')}")
    noted, winner, seats = outcome._noted, outcome.winner, range(rules.players)
    if noted is not None:
        unplayed = noted.unplayed_seats(rules) or ()
    elif rules.dragon and winner is not None and outcome.last_play is None:
        unplayed = tuple(seat for seat in seats if seat != winner)
    else:
        unplayed = outcome.unplayed
    described = vars(outcome) | {
        "remaining": [0 if seat == winner else int(outcome.remaining[seat]) for seat in seats],
        "last_play": int(outcome.last_play or 0),
        "unplayed": unplayed,
        "unbeaten": [(seat, int(play)) for seat, play in _unbeaten_plays(outcome)],
        "told": noted.told(rules) if noted else [],
        "halved": halved,
    }
    return Score(*rules._native.score(described))


def _check_fits(rules: Rules, outcome: Outcome) -> None:
    """Refuse an outcome that a hand under these rules cannot have."""
    if not isinstance(outcome, Outcome):
        raise TypeError(f"outcome must be an Outcome, not {type(outcome).__name__}")
    if len(outcome.remaining) != rules.players:
        raise BigTwoError(
            f"the outcome has {len(outcome.remaining)} hands, but the rules have"
            f" {rules.players} players"
        )
    noted = outcome._noted
    if noted is not None and max(noted.counts) > rules._most_cards_held:
        raise BigTwoError(
            f"a seat has {max(noted.counts)} cards left, but under these rules no seat holds more"
            f" than {rules._most_cards_held}"
        )
    plays = [play for _, play in _unbeaten_plays(outcome)]
    if not rules.jokers and any(cards & _JOKERS for cards in (*outcome.remaining, *plays)):
        raise BigTwoError("the outcome has a joker, but the rules have no jokers")
    for play in plays:
        if rules.classify(play) is None:
            raise BigTwoError(f"the outcome has the play {str(play)!r}, which these rules do not")
    winner = outcome.winner
    is_dragon = noted.dragon if noted else winner is not None and len(outcome.remaining[winner])
    if is_dragon and not rules.dragon:
        raise BigTwoError(f"seat {winner} won with a dragon, but the rules have no dragon")


def _unbeaten_plays(outcome: Outcome) -> list[tuple[int, Cards]]:
    """The unbeaten plays with the last play among them, whether the user listed it or not."""
    plays = list(outcome.unbeaten)
    winner, last_play = outcome.winner, outcome.last_play
    if winner is None or last_play is None:
        return plays
    is_listed = any(seat == winner and _same_play(play, last_play) for seat, play in plays)
    return plays if is_listed else [*plays, (winner, last_play)]


def _same_play(a: Cards, b: Cards) -> bool:
    # A plain "joker" may have been read as X1 in one and as X2 in the other.
    return len(a) == len(b) and a - _JOKERS == b - _JOKERS
