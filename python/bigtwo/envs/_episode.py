"""What the Gymnasium and PettingZoo adapters share: one hand as an episode."""

from typing import Any

import numpy as np
from gymnasium import spaces

from bigtwo import OBSERVATION_SIZE, BigTwoError, Game
from bigtwo._base import one_of

RENDER_MODES = ("ansi", "human")
_MOST_CARDS = 54


def observation_box() -> spaces.Space[Any]:
    return spaces.Box(0, _MOST_CARDS, (OBSERVATION_SIZE,), np.uint8)


def dealt(game: Game | None) -> Game:
    if game is None:
        raise BigTwoError("no cards have been dealt yet: call reset() first")
    return game


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def rendered(game: Game | None, mode: str | None) -> str | None:
    """Every hand and the table as text, which "human" prints and "ansi" returns."""
    if mode == "human":
        print(dealt(game), end="\n\n")
    return str(dealt(game)) if mode == "ansi" else None
