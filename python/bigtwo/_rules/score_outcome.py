"""Scoring one `Outcome`: by the rules, as a batch of one hand, or by a user's own function."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from bigtwo._base.errors import BigTwoError
from bigtwo._core import Cards
from bigtwo._rules.facts import Facts
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.scoring import JOKERS, score_facts

if TYPE_CHECKING:
    from bigtwo._rules.rules import Rules

Scorer: TypeAlias = Callable[[Outcome], Score | Sequence[int]]
"""A user's scoring function. Bare payoffs also stand as the points."""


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


def _scored(rules: Rules, outcome: Outcome, halved: int | None = None) -> Score:
    points, payoffs = score_facts(rules, facts_of(rules, outcome), halved)
    return Score(points[:, 0].tolist(), payoffs[:, 0].tolist())


def _check_fits(rules: Rules, outcome: Outcome) -> None:
    """Refuse an outcome that a hand under these rules cannot have."""
    if not isinstance(outcome, Outcome):
        raise TypeError(f"outcome must be an Outcome, not {type(outcome).__name__}")
    if len(outcome.remaining) != rules.players:
        raise BigTwoError(
            f"the outcome has {len(outcome.remaining)} hands, but the rules have"
            f" {rules.players} players"
        )
    plays = [play for _, play in _unbeaten_plays(outcome)]
    if not rules.jokers and any(int(cards) & JOKERS for cards in (*outcome.remaining, *plays)):
        raise BigTwoError("the outcome has a joker, but the rules have no jokers")
    for play in plays:
        if rules.classify(play) is None:
            raise BigTwoError(f"the outcome has the play {str(play)!r}, which these rules do not")
    winner = outcome.winner
    if winner is not None and len(outcome.remaining[winner]) and not rules.dragon:
        raise BigTwoError(f"seat {winner} won with a dragon, but the rules have no dragon")


def facts_of(rules: Rules, outcome: Outcome) -> Facts:
    """The outcome as a batch of one hand."""
    seats = range(rules.players)
    winner, last_play = outcome.winner, outcome.last_play
    is_dragon = rules.dragon and winner is not None and last_play is None
    unplayed = [seat for seat in seats if seat != winner] if is_dragon else outcome.unplayed
    unbeaten = np.zeros((3, rules.players, 1), np.uint8)
    for seat, play in _unbeaten_plays(outcome):
        if (special := rules._native.special(play)) >= 0:
            unbeaten[special, seat] += 1
    remaining = [0 if seat == winner else int(outcome.remaining[seat]) for seat in seats]
    order = [*outcome.order, *[-1] * (rules.players - len(outcome.order))]
    last_special = -1 if last_play is None else rules._native.special(last_play)
    return Facts(
        remaining=np.array(remaining, np.uint64)[:, None],
        last_play=np.array([0 if last_play is None else int(last_play)], np.uint64),
        last_special=np.array([last_special], np.int8),
        order=np.array(order, np.int8)[:, None],
        starter=np.array([outcome.starter], np.int8),
        liable=np.array([-1 if outcome.liable is None else outcome.liable], np.int8),
        unplayed=np.array([sum(1 << seat for seat in unplayed)], np.uint8),
        missed=np.array([sum(1 << seat for seat in outcome.missed_announcements)], np.uint8),
        unbeaten=unbeaten,
    )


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
    return len(a) == len(b) and int(a) & ~JOKERS == int(b) & ~JOKERS
