"""Who chooses the moves: the built-in bots, advice, rollouts and outside players."""

from bigtwo._players.advice import Advice, analyze
from bigtwo._players.bots import (
    BOTS,
    SEARCHING_BOTS,
    WEIGHTED_BOTS,
    Aim,
    Bot,
    Player,
    as_bot,
    as_player,
    bot,
    is_built_in,
    native_bot,
    seeded_for_seat,
    within,
)

__all__ = [
    "BOTS",
    "SEARCHING_BOTS",
    "WEIGHTED_BOTS",
    "Advice",
    "Aim",
    "Bot",
    "Player",
    "analyze",
    "as_bot",
    "as_player",
    "bot",
    "is_built_in",
    "native_bot",
    "seeded_for_seat",
    "within",
]
