"""The payoff table that native search uses, found by scoring made-up hands."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.types import Masks
from bigtwo._rules.facts import Facts
from bigtwo._rules.rules import Rules
from bigtwo._rules.scoring import score_facts

_WINNER, _HOLDER, _OTHER = 0, 1, 2
_USUAL_CARDS = 4
_TRIALS = 12
"""Where the ranks of cards matter, each entry is the mean over this many hands."""


class Terms(NamedTuple):
    """A seat's payoff is the sum of those that apply to it. The native module reads these."""

    winning: list[float]
    losing: list[float]
    to_holder: list[list[float]]
    to_winner: list[list[float]]
    to_others: list[list[float]]
    places: list[float]
    liable: float


@lru_cache(maxsize=64)
def payoff_table(rules: Rules, aim: str) -> _core.Payoffs:
    return _core.Payoffs(_terms(rules) if aim == "payoff" else None)


def _terms(rules: Rules) -> Terms:
    """Changes one thing at a time in an ordinary end, where seat 0 has won with a single."""
    cards, twos = np.indices((55, 5))
    usual = _payoffs(rules)
    by_hand = _payoffs(rules, cards=cards, twos=twos) - usual[:, None, None]
    by_finish = _payoffs(rules, last_twos=np.arange(5))

    places = np.zeros(4)
    if rules.scoring.method == "placings":
        places[: rules.players] = usual
        by_finish -= usual[:, None]
    liable = _payoffs(rules, liable=_HOLDER)[_HOLDER] - usual[_HOLDER]
    return Terms(
        winning=by_finish[_WINNER].tolist(),
        losing=by_finish[1:].mean(axis=0).tolist(),
        to_holder=by_hand[_HOLDER].tolist(),
        to_winner=by_hand[_WINNER].tolist(),
        to_others=(by_hand[_OTHER:].sum(axis=0) / max(rules.players - 2, 1)).tolist(),
        places=places.tolist(),
        liable=float(liable),
    )


def _payoffs(
    rules: Rules,
    cards: NDArray[np.int_] | int = _USUAL_CARDS,
    twos: NDArray[np.int_] | int = 0,
    last_twos: NDArray[np.int_] | int = 0,
    liable: int = -1,
) -> NDArray[np.float64]:
    """Mean payoffs, of shape (players, *the arguments' shape), with seat 1 holding such cards."""
    players, shape = rules.players, np.broadcast(cards, last_twos).shape
    remaining = np.zeros((players, _TRIALS, *shape), np.uint64)
    for trial in range(_TRIALS):
        for seat in range(_OTHER, players):
            remaining[seat, trial] = _hands(trial, seat)[_USUAL_CARDS]
        others = np.clip(np.subtract(cards, twos), 0, 48)
        remaining[_HOLDER, trial] = _hands(trial, _HOLDER)[others] | _twos(twos)
    last_play = np.where(np.equal(last_twos, 0), np.uint64(1), _twos(last_twos))
    count = remaining[0].size
    facts = Facts(
        remaining=remaining.reshape(players, count),
        last_play=np.broadcast_to(last_play, remaining[0].shape).ravel(),
        last_special=np.full(count, -1, np.int8),
        order=np.repeat(np.arange(players, dtype=np.int8)[:, None], count, axis=1),
        starter=np.zeros(count, np.int8),
        liable=np.full(count, liable, np.int8),
        unplayed=np.zeros(count, np.uint8),
        missed=np.zeros(count, np.uint8),
        unbeaten=np.zeros((3, players, count), np.uint8),
    )
    means: NDArray[np.float64] = score_facts(rules, facts)[1].reshape(remaining.shape).mean(axis=1)
    return means


def _twos(count: NDArray[np.int_] | int) -> Masks:
    return np.asarray(np.left_shift(1, count) - 1, np.uint64) << np.uint64(48)


@lru_cache
def _hands(trial: int, seat: int) -> Masks:
    """Hands of 0 to 48 cards below the 2s, each the last with one more card."""
    order = sorted(range(48), key=lambda card: _core.derive_seed(4 * trial + seat, card))
    return np.cumsum([0, *(1 << card for card in order)], dtype=np.uint64)
