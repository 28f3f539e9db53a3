"""Type aliases that several modules share."""

from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigtwo._core import Cards, Move

CardsLike: TypeAlias = str | SupportsIndex | Cards | Move | Iterable[str]
"""Text, a mask, `Cards`, a `Move` or a list of card names."""

Masks: TypeAlias = NDArray[np.uint64]
