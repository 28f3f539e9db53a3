"""One hand: the game, a seat's view of it, partitions and the exact solver."""
