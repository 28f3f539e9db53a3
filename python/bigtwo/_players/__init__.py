"""Who chooses the moves: the built-in bots, advice, rollouts and outside players."""

from bigtwo._players.bots import (
    SEARCHING_BOTS,
    Aim,
    Player,
    as_bot,
    as_player,
    is_built_in,
    native_bot,
    read_weights,
    seeded_for_seat,
    within,
)
from bigtwo._players.loading import PLAYER_FORMS, load_adviser, load_players
from bigtwo._players.program import checked_move
from bigtwo._players.protocol import MAX_MESSAGE_BYTES, Listener
