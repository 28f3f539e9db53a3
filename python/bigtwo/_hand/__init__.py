"""One hand: the game, a seat's view of it, partitions and the exact solver."""

from bigtwo._hand.deck import (
    cards_by_chance,
    deck_of,
    deck_size,
    game_of_deck,
    next_cards,
    packet,
    spares_seen,
)
from bigtwo._hand.game import Game, View, checked_game, checked_view
