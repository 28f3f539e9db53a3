"""Scoring one `Outcome` or `Counts`: by the rules, or by a user's own function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from bigtwo._base.errors import BigTwoError
from bigtwo._base.text import listed
from bigtwo._core import Cards
from bigtwo._rules.counts import Counts
from bigtwo._rules.end_facts import TWOS
from bigtwo._rules.needs import missing_facts, noted_facts, unplayed_seats
from bigtwo._rules.outcome import Outcome, Score
from bigtwo._rules.scoring import CompiledOptions

Scorer: TypeAlias = Callable[[Any], Score | Sequence[int]]
"""A user's function of an `Outcome` or `Counts`. Plain payoffs are also used as the points."""

_JOKERS = Cards("X1 X2")
_DRAGON_CARDS = 13


def checked_scorer(scorer: Scorer | None) -> Scorer | None:
    if scorer is not None and not callable(scorer):
        raise TypeError(f"a scorer must be a function of an Outcome, not {type(scorer).__name__}")
    return scorer


def score_outcome(
    rules: CompiledOptions, outcome: Outcome | Counts, scorer: Scorer | None = None
) -> Score:
    _check_fits(rules, outcome)
    if (scorer := checked_scorer(scorer)) is None:
        return _scored(rules, outcome)
    if isinstance(outcome, Counts):
        outcome = replace(outcome, unplayed=unplayed_seats(rules, outcome))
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


def halved_score(rules: CompiledOptions, outcome: Outcome | Counts, seat: int) -> Score:
    """A "penalty" hand settled again with the seat's points halved, rounding up. Fines stay."""
    return _scored(rules, outcome, seat)


def _scored(rules: CompiledOptions, outcome: Outcome | Counts, halved: int | None = None) -> Score:
    described = {
        "order": outcome.order,
        "last_play": int(outcome.last_play or 0),
        "starter": outcome.starter or 0,
        "liable": outcome.liable,
        "missed_announcements": outcome.missed_announcements,
        "unbeaten": [(seat, int(play)) for seat, play in _unbeaten_plays(outcome)],
        "halved": halved,
    }
    if isinstance(outcome, Counts):
        return Score(*rules._native.score(described | _hands_counted(rules, outcome)))
    return Score(*rules._native.score(described | _hands_shown(rules, outcome)))


def _hands_shown(rules: CompiledOptions, outcome: Outcome) -> dict[str, object]:
    winner, seats = outcome.winner, range(rules.players)
    is_dragon = winner is not None and outcome.last_play is None
    if is_dragon and not rules.dragon:
        # A missing last play means a win on the deal only if the counts show that no one played.
        is_as_dealt = {*outcome.counts} <= {0, rules._deal_sizes.hand}
        is_dragon = 0 not in outcome.counts or (bool(rules.instant_wins) and is_as_dealt)
    return {
        "remaining": [0 if seat == winner else int(outcome.remaining[seat]) for seat in seats],
        "unplayed": [seat for seat in seats if seat != winner] if is_dragon else outcome.unplayed,
        "counted": None,
        "told": [],
    }


def _hands_counted(rules: CompiledOptions, hand: Counts) -> dict[str, object]:
    if missing := missing_facts(rules, hand):
        needs = (f"{keyword}= for {meaning}" for keyword, meaning in missing.items())
        raise BigTwoError(f"this scoring needs more than the counts: give {listed(needs, 'and')}")
    held = zip(hand.counts, hand.twos or [0] * rules.players, strict=True)
    return {
        "remaining": [*map(int, hand.cards or ())],
        "counted": None if hand.cards else list(held),
        "unplayed": unplayed_seats(rules, hand) or (),
        "told": noted_facts(rules, hand),
    }


def _check_fits(rules: CompiledOptions, outcome: Outcome | Counts) -> None:
    """Refuse an outcome that a hand under these rules cannot have."""
    if not isinstance(outcome, Outcome | Counts):
        raise TypeError(f"outcome must be an Outcome or Counts, not {type(outcome).__name__}")
    if len(outcome.counts) != rules.players:
        raise BigTwoError(
            f"the outcome has {len(outcome.counts)} hands, but the rules have"
            f" {rules.players} players"
        )
    if isinstance(outcome, Counts):
        _check_counts_fit(rules, outcome)
        hands = outcome.cards or ()
    else:
        _check_instant_win(rules, outcome)
        hands = outcome.remaining
    plays = [play for _, play in _unbeaten_plays(outcome)]
    for cards in (*hands, *plays):
        if not rules.jokers and cards & _JOKERS:
            raise BigTwoError("the outcome has a joker, but the rules have no jokers")
        if outside := cards - rules._cards:
            raise BigTwoError(f"the outcome has {outside}, but that is not in the rules' deck")
    for play in plays:
        if rules._native.classify(play) is None:
            raise BigTwoError(f"the outcome has the play {str(play)!r}, which these rules do not")


def _check_instant_win(rules: CompiledOptions, outcome: Outcome) -> None:
    if outcome.winner is None or not (hand := outcome.remaining[outcome.winner]):
        return
    wins = set(rules._native.instant_wins_in(hand))
    if wins.isdisjoint([*rules.instant_wins, *["dragon"] * rules.dragon]):
        lacking = "dragon" if "dragon" in wins else f"instant win {min(wins)!r}"
        raise BigTwoError(f"seat {outcome.winner} won on the deal, but the rules have no {lacking}")


def _check_counts_fit(rules: CompiledOptions, hand: Counts) -> None:
    most, finish, deck = max(hand.counts), hand.last_play or Cards(), rules._cards
    if most > rules._most_cards_held:
        raise BigTwoError(
            f"a seat has {most} cards left, but under these rules no seat holds more than"
            f" {rules._most_cards_held}"
        )
    if sum(hand.counts) + len(finish) > len(deck):
        raise BigTwoError(f"the counts add up to {sum(hand.counts)}, more than the deck leaves")
    if hand.dragon and not (rules.dragon or rules.instant_wins):
        raise BigTwoError(f"seat {hand.winner} won with a dragon, but the rules have no dragon")
    dealt = rules._deal_sizes.hand if rules.instant_wins else _DRAGON_CARDS
    if hand.dragon and most != dealt:
        raise BigTwoError(f"after a dragon no one has played, so each other count is {dealt}")
    if hand.twos is None:
        return
    if sum(hand.twos) + len(finish & TWOS) > len(deck & TWOS):
        raise BigTwoError("twos and last_play have more 2s than the rules' deck")
    if sum(hand.counts) - sum(hand.twos) + len(finish - TWOS) > len(deck - TWOS):
        raise BigTwoError("the counts need more 2s than twos has")
    for seat in hand.top_card or ():
        if rules._top_card & TWOS and not hand.twos[seat]:
            raise BigTwoError(f"seat {seat} cannot hold the top card with no 2")


def _unbeaten_plays(outcome: Outcome | Counts) -> list[tuple[int, Cards]]:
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
