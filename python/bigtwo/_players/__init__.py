"""Who chooses the moves: the built-in bots, advice, rollouts and outside players."""

from bigtwo._players.advice import Advice
from bigtwo._players.batched import Batched, no_such_move
from bigtwo._players.bots import (
    ADVISERS,
    BOTS,
    SEARCHING_BOTS,
    Aim,
    Bot,
    Player,
    as_adviser,
    as_bot,
    as_player,
    bot,
    is_built_in,
    native_bot,
    seeded_for_seat,
    within,
)
from bigtwo._players.loading import PLAYER_FORMS, load_adviser, load_players, player_name
from bigtwo._players.process import FaultError, OverrunError
from bigtwo._players.program import (
    GRACE_SECONDS,
    Conversation,
    Program,
    checked_move,
    end_conversations,
)
from bigtwo._players.protocol import MAX_MESSAGE_BYTES, Listener
from bigtwo._players.weights import read_weights
