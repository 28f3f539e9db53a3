"""Who chooses the moves: the built-in bots, users' networks, search and outside players."""

from bigtwo._players.adapters import raised_where
from bigtwo._players.advice import DEFAULT_ADVISER
from bigtwo._players.bots import (
    SEARCHING_BOTS,
    Aim,
    Player,
    as_adviser,
    as_player,
    can_advise,
    is_built_in,
    read_weights,
)
from bigtwo._players.figures import chance_text, decimals, loss_text, payoff_text
from bigtwo._players.loading import (
    PLAYER_FORMS,
    blaming,
    load_adviser,
    load_players,
    load_roster,
    player_name,
    split_players,
)
from bigtwo._players.protocol import MAX_MESSAGE_BYTES, Listener
from bigtwo._players.seating import name_of, native_player, native_table, seeded_for_seat
