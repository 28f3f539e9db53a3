"""What scoring needs to know about finished hands, as arrays with one column a hand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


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
