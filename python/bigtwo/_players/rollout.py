"""`rollout`: a position, played to its end many times."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.arrays import no_memory
from bigtwo._base.checks import checked_seed, checked_threads, sequence, whole
from bigtwo._base.types import CardsLike
from bigtwo._hand.game import Game, View, view_to_move
from bigtwo._players.adapters import raised_where
from bigtwo._players.bots import Player
from bigtwo._players.seating import players_by_seat, seating_of

MAX_ROLLOUTS = 10**9
MAX_MOVES = 10**6


def rollout(
    position: Game | View,
    n: int = 1000,
    policy: str | Player | Iterable[str | Player] = "random",
    seed: int = 0,
    threads: int = 1,
    *,
    moves: Iterable[CardsLike] | None = None,
) -> NDArray[np.int64]:
    """Play a position to its end `n` times, and give the exact payoffs.

    Args:
        position: A game, which is left as it is. Or a view: rollout j then starts from the hands in
            row j of `view.sample_batch(n, seed)`.
        n: The number of rollouts, up to a billion.
        policy: Any player, such as a bot's name or a `Network`, or one for each seat. Each sees
            only its own view.
        seed: Fixes the deals and the bots' choices. A bot's own seed is not used.
        threads: The threads for the built-in bots. No result depends on their number.
        moves: Legal moves of the seat to move, to compare. Each is followed by `n` rollouts, with
            the same deals and the same random numbers.

    Returns:
        The payoffs by seat, of shape (n, players), or (moves, n, players) with `moves`.

    Raises:
        IllegalMoveError: If one of `moves` is not legal.
        BigTwoError: If an argument is out of range, or the result does not fit in memory.
    """
    if not isinstance(position, Game | View):
        raise TypeError(f"rollout takes a Game or a View, not {type(position).__name__}")
    players, n = position.rules.players, whole("n", n, 0, MAX_ROLLOUTS)
    seating = seating_of(players_by_seat("policy", policy, players), position.rules)
    shape: tuple[int, ...] = (n, players)
    if moves is not None:
        moves = sequence("moves", moves, "moves", MAX_MOVES)
        shape = (len(moves), *shape)
        if moves and isinstance(position, View):
            view_to_move(position)
    seed, threads = checked_seed(seed), checked_threads(threads)
    try:
        return _core.rollout(position, seating, n, seed, threads, moves).reshape(shape)
    except MemoryError as error:
        if raised_where(error):
            raise
        raise no_memory(f"payoffs of shape {shape}", "make n smaller") from None
