"""What dealt hands are worth under some rules, learnt from a sample of hands between bots."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bigtwo._base.errors import BigTwoError
from bigtwo._base.types import CardsLike, Masks
from bigtwo._core import Cards
from bigtwo._hand.game import Game
from bigtwo._hand.search import partition, partition_batch
from bigtwo._rules.rules import Rules, RulesLike, as_rules
from bigtwo._runs.simulate import simulate

_SAMPLE_GAMES = 1500


@dataclass(frozen=True, repr=False)
class HandRating:
    """How good a dealt hand is."""

    better_than: float
    """The share of all dealt hands that are worth less, from 0 to 1."""
    payoff: float
    """What such a hand makes on average at a table of equal players."""
    plays: int | None
    """The fewest plays that empty it."""

    def __str__(self) -> str:
        return f"better than {self.better_than:.0%} of deals, and worth about {self.payoff:+.1f}"

    def __repr__(self) -> str:
        return f"<HandRating: {self}>"


class _Sample(NamedTuple):
    weights: NDArray[np.float64]
    """The least-squares fit of the payoff to `_features`."""
    worths: NDArray[np.float64]
    """The fitted payoffs of the sample's hands, ascending."""
    sizes: range
    stake: float


def rate_hand(hand: CardsLike, rules: RulesLike = "standard") -> HandRating:
    """Rate a dealt hand against all deals, by its ranks and the fewest plays that empty it.

    Raises `BigTwoError` for a number of cards that these rules do not deal.
    """
    rules, cards = as_rules(rules), Cards(hand)
    split, sample = partition(cards, rules), _sample(rules)
    if len(cards) not in sample.sizes:
        raise BigTwoError(f"these rules deal {sample.sizes[0]} cards, not {len(cards)}")
    [worth] = _features(np.array([int(cards)], np.uint64), rules) @ sample.weights
    better_than = np.searchsorted(sample.worths, worth) / len(sample.worths)
    return HandRating(float(better_than), float(worth), None if split is None else len(split))


def is_dealt_size(hand: Cards, rules: Rules) -> bool:
    return len(hand) in _sample(rules).sizes


def usual_stake(rules: Rules) -> float:
    """The mean absolute deviation of a seat's payoff, which sets the scale of the grades."""
    return _sample(rules).stake


@lru_cache(maxsize=32)
def _sample(rules: Rules) -> _Sample:
    run = simulate(rules, _SAMPLE_GAMES, "heuristic")
    games = (Game(rules, run.game_seed(game)) for game in range(_SAMPLE_GAMES))
    hands = np.array([int(hand) for game in games for hand in game.hands], np.uint64)
    features, payoffs, sizes = _features(hands, rules), run.payoffs.ravel(), np.bitwise_count(hands)
    weights = np.linalg.lstsq(features, payoffs)[0].astype(np.float64)
    return _Sample(
        weights,
        np.sort(features @ weights),
        range(sizes.min(), sizes.max() + 1),
        float(np.abs(payoffs - payoffs.mean()).mean()),
    )


def _features(hands: Masks, rules: Rules) -> NDArray[np.float64]:
    """A constant, the counts of each rank, of jokers and of the top card, and the fewest plays."""
    groups = [0xF << 4 * rank for rank in range(14)] + [int(rules._top_card)]
    held = np.bitwise_count(hands[:, None] & np.array(groups, np.uint64))
    fewest = partition_batch(hands, rules)
    fewest = np.where(fewest < 0, np.bitwise_count(hands), fewest)
    return np.column_stack([np.ones(len(hands)), held, fewest])
