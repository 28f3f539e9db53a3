"""One hand: the game, a seat's view of it, partitions and the exact solver."""

from bigtwo._hand.deck import deck_of, deck_size, game_of_deck, packet, spares_seen
from bigtwo._hand.game import Game, View, checked_game, checked_view
