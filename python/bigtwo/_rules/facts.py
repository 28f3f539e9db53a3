"""What scoring needs to know about finished hands, as arrays with one column a hand."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from bigtwo._base.types import Masks
    from bigtwo._rules.options import ScoringOptions
    from bigtwo._rules.rules import Rules


class Facts(NamedTuple):
    """Seats come first in each shape, so that sums over seats run along whole rows."""

    remaining: NDArray[np.uint64]
    """(players, hands): the cards held when the first seat went out. The winner has none."""
    last_play: NDArray[np.uint64]
    """(hands,): the winner's last play; 0 for a dragon, or with no winner."""
    last_special: NDArray[np.int8]
    """(hands,): that play as a special: 0 four of a kind, 1 straight flush, 2 four 2s, else -1."""
    order: NDArray[np.int8]
    """(players, hands): the finishing order, padded with -1. Row 0 is the winner."""
    starter: NDArray[np.int8]
    """(hands,): the seat that had the first turn."""
    liable: NDArray[np.int8]
    """(hands,): the liable seat, or -1."""
    unplayed: NDArray[np.uint8]
    """(hands,): one bit for each seat that played no card."""
    missed: NDArray[np.uint8]
    """(hands,): one bit for each seat that missed an announcement."""
    unbeaten: NDArray[np.uint8]
    """(3, players, hands): unbeaten plays of each special, the last play included."""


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


def score_facts(rules: Rules, facts: Facts, halved: int | None = None) -> tuple[Points, Points]:
    """Points and payoffs, each of shape (players, hands).

    Under "penalty", the points of the seat `halved` are halved before they are settled.
    """
    scoring = rules.scoring
    # One block for both, filled in place: the allocator returns several smaller ones to the system
    # after each chunk of a simulation, and faulting them in again costs more than the arithmetic.
    points, payoffs = np.empty((2, *facts.remaining.shape), np.int64)
    if scoring.method == "penalty":
        _fill_penalties(scoring, facts, points)
        if halved is not None:
            points[halved] = (points[halved] + 1) // 2
        _settle(scoring, facts, points, payoffs)
    elif scoring.method == "indonesian":
        _fill_indonesian_points(facts, points)
        _settle_pairwise(points, payoffs)
    elif scoring.method == "single_loser":
        np.multiply(_is_seat(_single_loser(rules, facts), facts), scoring.stake, out=points)
        _settle_with_winner(facts, points, payoffs)
    else:
        awards = _placing_points(facts) if scoring.method == "placings" else _pusoy_points(facts)
        points[:] = payoffs[:] = awards

    if scoring.announce_fine:
        fines = _has_bit(facts.missed, facts) * np.int64(scoring.announce_fine)
        points += -fines if scoring.method in _HIGH_IS_GOOD else fines
        payoffs -= fines
    return points, payoffs


def _fill_penalties(scoring: ScoringOptions, facts: Facts, points: Points) -> None:
    counts = np.bitwise_count(facts.remaining)
    if scoring.card_values == "one" and not scoring.starter_only:
        _look_up(_plain_penalties(scoring.tiers), counts, points)
    else:
        _look_up(_multipliers(scoring.tiers), counts, points)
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
        np.multiply(_is_seat(facts.liable, facts), points.sum(axis=0), out=points, where=has_liable)


def _fill_indonesian_points(facts: Facts, points: Points) -> None:
    _look_up(_multipliers(_INDONESIAN_TIERS), np.bitwise_count(facts.remaining), points)
    points *= _hand_values(facts.remaining, _INDONESIAN_VALUES)
    for bonus, plays in zip(_SPECIAL_BONUSES, facts.unbeaten, strict=True):
        points += bonus * plays
    twos = _count(facts.last_play, _TWOS).astype(np.int64)
    plain_finish = np.where(twos > 0, -10 * twos, -5)
    # A special last play is among the unbeaten ones already, so this is its second count.
    finish = np.where(facts.last_special >= 0, _SPECIAL_BONUSES[facts.last_special], plain_finish)
    points += _is_seat(facts.order[0], facts) * finish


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


def _pusoy_points(facts: Facts) -> NDArray[np.uint8]:
    return _is_seat(facts.order[0], facts).astype(np.uint8) << _count(facts.last_play, _TWOS)


def _placing_points(facts: Facts) -> NDArray[np.uint8]:
    points = np.zeros(facts.remaining.shape, np.uint8)
    for seats, award in zip(facts.order[:-1], _PLACING_POINTS, strict=False):
        points += _is_seat(seats, facts) * np.uint8(award)
    return points


def _settle(scoring: ScoringOptions, facts: Facts, points: Points, payoffs: Points) -> None:
    if scoring.settlement == "pairwise":
        _settle_pairwise(points, payoffs)
        return
    _settle_with_winner(facts, points, payoffs)
    if scoring.settlement == "card_difference":
        np.copyto(payoffs, _card_differences(scoring.tiers, facts), where=facts.liable < 0)


def _settle_pairwise(points: Points, payoffs: Points) -> None:
    np.multiply(points, -len(points), out=payoffs)
    payoffs += points.sum(axis=0)


def _settle_with_winner(facts: Facts, points: Points, payoffs: Points) -> None:
    winner = facts.order[0]
    np.multiply(_is_seat(winner, facts), points.sum(axis=0), out=payoffs)
    payoffs -= points
    payoffs[:, winner < 0] = 0


def _card_differences(tiers: tuple[tuple[int, int], ...], facts: Facts) -> Points:
    counts = np.bitwise_count(facts.remaining).astype(np.int8)
    payoffs = np.zeros(counts.shape, np.int64)
    for seat, other in combinations(range(len(counts)), 2):
        difference = counts[other] - counts[seat]
        owed = _plain_penalties(tiers).take(np.abs(difference)) * np.sign(difference)
        payoffs[seat] += owed
        payoffs[other] -= owed
    return payoffs


def _look_up(table: Points, counts: NDArray[np.uint8], out: Points) -> None:
    # In its default mode, `take` fills a buffer of its own first.
    table.take(counts, out=out, mode="clip")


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
    counts: NDArray[np.uint8] = np.bitwise_count(hands & np.uint64(cards))
    return counts


def _is_seat(seats: NDArray[np.signedinteger[Any]], facts: Facts) -> NDArray[np.bool_]:
    """(players, hands): true at each hand's given seat, and nowhere for -1."""
    is_seat: NDArray[np.bool_] = np.arange(len(facts.remaining), dtype=np.int8)[:, None] == seats
    return is_seat


def _has_bit(seat_bits: NDArray[np.uint8], facts: Facts) -> NDArray[np.bool_]:
    """(players, hands): true at the seats whose bits are set."""
    seats = np.arange(len(facts.remaining), dtype=np.uint8)[:, None]
    return (seat_bits >> seats & 1).astype(np.bool_)
