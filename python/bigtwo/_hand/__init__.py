"""One hand: the game, a seat's view of it, partitions and the exact solver."""

from bigtwo._hand.deck import deck_of, deck_size, game_of_deck, packet, spares_seen
from bigtwo._hand.game import Game, View, checked_game, checked_view, perft, view_to_move
from bigtwo._hand.search import Solution, partition, partition_batch, solve
from bigtwo._hand.step import Step

__all__ = [
    "Game",
    "Solution",
    "Step",
    "View",
    "checked_game",
    "checked_view",
    "deck_of",
    "deck_size",
    "game_of_deck",
    "packet",
    "partition",
    "partition_batch",
    "perft",
    "solve",
    "spares_seen",
    "view_to_move",
]
