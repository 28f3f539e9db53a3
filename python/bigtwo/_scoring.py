"""The five scoring methods, on arrays with a row for each seat and a column for each hand."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from bigtwo._types import Masks

    from bigtwo._facts import Facts
    from bigtwo._options import ScoringOptions
    from bigtwo._rules import Rules

Points: TypeAlias = NDArray[np.int64]

JOKERS = 0b11 << 52
_TWOS = 0xF << 48
_LOWEST_ACE = 44
_DIAMONDS = 0x1_1111_1111_1111
_MOST_CARDS = 54

CARD_VALUES = {"one": (1,) * 13, "faces": (1,) * 8 + (2, 2, 2, 3, 4), "ranks": tuple(range(1, 14))}
"""By rank, from 3 to 2. A joker is always worth 1."""
_INDONESIAN_VALUES = (1,) * 12 + (5,)
_INDONESIAN_TIERS = ((11, 2), (13, 3))
_SPECIAL_BONUSES = np.array([-20, -40, -80])
_PLACING_POINTS = (5, 3, 1)
_HIGH_IS_GOOD = ("pusoy_dos", "placings")


def score_facts(
    rules: Rules, facts: Facts, halved_seats: tuple[int, ...] = ()
) -> tuple[Points, Points]:
    """Points and payoffs, each of shape (players, hands).

    Under "penalty", the points of `halved_seats` are halved before they are settled.
    """
    scoring = rules.scoring
    if scoring.method == "penalty":
        points = _penalty_points(scoring, facts)
        for seat in halved_seats:
            points[seat] = (points[seat] + 1) // 2
        payoffs = _settled(scoring, facts, points)
    elif scoring.method == "indonesian":
        points = _indonesian_points(facts)
        payoffs = _pairwise(points)
    elif scoring.method == "single_loser":
        points = _is_seat(_single_loser(rules, facts), facts) * np.int64(scoring.stake)
        payoffs = _winner_takes(points, facts)
    else:
        points = _placing_points(facts) if scoring.method == "placings" else _pusoy_points(facts)
        payoffs = points.copy()

    if scoring.announce_fine:
        fines = _has_bit(facts.missed, facts) * np.int64(scoring.announce_fine)
        points += -fines if scoring.method in _HIGH_IS_GOOD else fines
        payoffs -= fines
    return points, payoffs


def _penalty_points(scoring: ScoringOptions, facts: Facts) -> Points:
    counts = np.bitwise_count(facts.remaining)
    if scoring.card_values == "one" and not scoring.starter_only:
        points = _plain_penalties(scoring.tiers).take(counts)
    else:
        points = _multipliers(scoring.tiers).take(counts)
        if scoring.starter_only:
            points[(counts < 13) & ~_is_seat(facts.starter, facts)] = 1
        points *= _hand_values(facts.remaining, CARD_VALUES[scoring.card_values])

    if scoring.unplayed_multiplier is not None:
        points *= np.where(_has_bit(facts.unplayed, facts), scoring.unplayed_multiplier, 1)
    if scoring.double_per_two:
        points <<= _count(facts.remaining, _TWOS)
    if scoring.double_on_twos_finish:
        points <<= (facts.last_play != 0) & (facts.last_play & ~np.uint64(_TWOS) == 0)
    has_liable = facts.liable >= 0
    if has_liable.any():
        points = np.where(has_liable, _is_seat(facts.liable, facts) * points.sum(axis=0), points)
    return points


def _indonesian_points(facts: Facts) -> Points:
    points = _multipliers(_INDONESIAN_TIERS).take(np.bitwise_count(facts.remaining))
    points *= _hand_values(facts.remaining, _INDONESIAN_VALUES)
    for bonus, plays in zip(_SPECIAL_BONUSES, facts.unbeaten, strict=True):
        points += bonus * plays
    twos = _count(facts.last_play, _TWOS).astype(np.int64)
    plain_finish = np.where(twos > 0, -10 * twos, -5)
    # A special last play is among the unbeaten ones already, so this is its second count.
    finish = np.where(facts.last_special >= 0, _SPECIAL_BONUSES[facts.last_special], plain_finish)
    points += _is_seat(facts.order[0], facts) * finish
    return points


def _single_loser(rules: Rules, facts: Facts) -> NDArray[np.int64]:
    """The seat that pays in each hand, or -1 where there is no winner."""
    hands = facts.remaining
    honours = rules._native.best_honours(np.ascontiguousarray(hands).ravel()).reshape(hands.shape)
    # No two hands share a card, so the greater mask is the one with the highest card.
    ranked = _in_suit_order(hands, rules.suit_order)
    aces_and_twos = ranked >> np.uint64(_LOWEST_ACE)
    size_then_top_card = np.bitwise_count(hands).astype(np.uint64) << np.uint64(52) | ranked
    blame = np.where(aces_and_twos.any(axis=0), aces_and_twos, size_then_top_card)
    blame = np.where(honours.any(axis=0), honours, blame)
    loser = np.where(facts.liable >= 0, facts.liable, blame.argmax(axis=0))
    return np.where(facts.order[0] >= 0, loser, -1)


def _pusoy_points(facts: Facts) -> Points:
    return _is_seat(facts.order[0], facts).astype(np.int64) << _count(facts.last_play, _TWOS)


def _placing_points(facts: Facts) -> Points:
    points = np.zeros(facts.remaining.shape, np.int64)
    for seats, award in zip(facts.order[:-1], _PLACING_POINTS, strict=False):
        points += _is_seat(seats, facts) * award
    return points


def _settled(scoring: ScoringOptions, facts: Facts, points: Points) -> Points:
    if scoring.settlement == "pairwise":
        return _pairwise(points)
    if scoring.settlement == "winner_takes":
        return _winner_takes(points, facts)
    payoffs = _card_differences(scoring.tiers, facts)
    has_liable = facts.liable >= 0
    return (
        np.where(has_liable, _winner_takes(points, facts), payoffs) if has_liable.any() else payoffs
    )


def _pairwise(points: Points) -> Points:
    payoffs = points * -len(points)
    payoffs += points.sum(axis=0)
    return payoffs


def _winner_takes(points: Points, facts: Facts) -> Points:
    winner = facts.order[0]
    payoffs: Points = _is_seat(winner, facts) * points.sum(axis=0)
    payoffs -= points
    payoffs[:, winner < 0] = 0
    return payoffs


def _card_differences(tiers: tuple[tuple[int, int], ...], facts: Facts) -> Points:
    counts = np.bitwise_count(facts.remaining).astype(np.int8)
    payoffs = np.zeros(counts.shape, np.int64)
    for seat, other in combinations(range(len(counts)), 2):
        difference = counts[other] - counts[seat]
        owed = _plain_penalties(tiers).take(np.abs(difference)) * np.sign(difference)
        payoffs[seat] += owed
        payoffs[other] -= owed
    return payoffs


@lru_cache(maxsize=64)
def _multipliers(tiers: tuple[tuple[int, int], ...]) -> Points:
    """The tier's multiplier for each number of cards."""
    table = np.ones(_MOST_CARDS + 1, np.int64)
    for cards, multiplier in tiers:
        table[cards:] = multiplier
    return table


@lru_cache(maxsize=64)
def _plain_penalties(tiers: tuple[tuple[int, int], ...]) -> Points:
    """Each number of cards times its tier."""
    return _multipliers(tiers) * np.arange(_MOST_CARDS + 1)


def _hand_values(hands: Masks, rank_values: tuple[int, ...]) -> NDArray[np.uint16]:
    """Every card counts 1, and each binary digit of what it is worth beyond that adds a count."""
    total = np.bitwise_count(hands).astype(np.uint16)
    for digit in range((max(rank_values) - 1).bit_length()):
        cards = sum(
            0xF << 4 * rank for rank, value in enumerate(rank_values) if value - 1 >> digit & 1
        )
        if cards:
            total += _count(hands, cards).astype(np.uint16) << digit
    return total


def _in_suit_order(hands: Masks, suit_order: str) -> Masks:
    """The hands without jokers, with each rank's bits moved so that a higher card is higher."""
    ranked = np.zeros_like(hands)
    for place, suit in enumerate(suit_order):
        ranked |= (hands >> np.uint64("DCHS".index(suit)) & np.uint64(_DIAMONDS)) << np.uint64(
            place
        )
    return ranked


def _count(hands: Masks, cards: int) -> NDArray[np.uint8]:
    return np.bitwise_count(hands & np.uint64(cards))


def _is_seat(seats: NDArray[np.signedinteger[Any]], facts: Facts) -> NDArray[np.bool_]:
    """(players, hands): true at each hand's given seat, and nowhere for -1."""
    return np.equal(np.arange(len(facts.remaining), dtype=np.int8)[:, None], seats)


def _has_bit(seat_bits: NDArray[np.uint8], facts: Facts) -> NDArray[np.bool_]:
    """(players, hands): true at the seats whose bits are set."""
    seats = np.arange(len(facts.remaining), dtype=np.uint8)[:, None]
    return np.not_equal(seat_bits >> seats & 1, 0)
