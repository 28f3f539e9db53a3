"""What the Gymnasium and PettingZoo adapters share: one hand as an episode."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from bigtwo._base.checks import one_of
from bigtwo._base.errors import BigTwoError, IllegalMoveError
from bigtwo._core import OBSERVATION_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bigtwo._core import Move
    from bigtwo._hand.game import Game
    from bigtwo._hand.view import View
    from bigtwo.envs._actions import Actions

RENDER_MODES = ("ansi", "human")
_MOST_CARDS = 54


def observation_box() -> spaces.Space[Any]:
    return spaces.Box(0, _MOST_CARDS, (OBSERVATION_SIZE,), np.uint8)


# Neither library lets `reset` end an episode or give a reward. A hand that is over before an agent
# has moved (a dragon) therefore has one step, a pass, which collects the payoffs.


def pending_mask(actions: Actions, view: View) -> NDArray[np.int8]:
    """The legal actions of a seat for which the episode is waiting."""
    mask = actions.mask(view)
    if view.is_over:
        mask[0] = 1
    return mask


def play_pending(game: Game, move: Move) -> None:
    if not game.is_over:
        game.play(move)
    elif move:
        raise IllegalMoveError("the hand ended before this seat's first turn, so it can only pass")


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
