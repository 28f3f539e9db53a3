"""`search`: many positions searched in lockstep, for a learner to train on."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bigtwo import _core
from bigtwo._base.checks import checked_seed, sequence
from bigtwo._base.types import Masks
from bigtwo._hand.game import View, view_to_move
from bigtwo._players.batched import Network
from bigtwo._players.bots import Bot, as_searcher, checked_budget

MAX_VIEWS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult:
    """What `search` gives.

    Attributes:
        moves: View i has `moves[offsets[i]:offsets[i + 1]]`, in the order of `view.as_step()`.
        offsets: (views + 1,)
        policy: For each move, its chance in the improved policy. A view's chances add up to 1.
        values: For each move, the seat's expected payoff, or its chance to win if that is the
            bot's aim. NaN for a move that was not tried.
        actions: For each view, the index of its best move among its own.
    """

    moves: Masks
    offsets: NDArray[np.int64]
    policy: NDArray[np.float32]
    values: NDArray[np.float32]
    actions: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"<SearchResult: {len(self):,} views, {len(self.moves):,} moves>"


def search(
    views: Iterable[View],
    *,
    bot: str | Bot | Network = "master",
    simulations: int | None = None,
    seed: int = 0,
) -> SearchResult:
    """Search each view as `master` does, side by side, so that a network gets full batches.

    A view's result depends on neither the other views nor the size of a batch.

    Args:
        views: Up to a million. Each one's seat must be to move.
        bot: A `Network`, or a built-in bot or its name. If the bot does not search, `master`'s
            search runs with that bot's policy.
        simulations: The most rollouts for each view; by default the bot's own budget, or else
            `master`'s.
        seed: Fixes the sampled deals and the rollouts.

    Raises:
        BigTwoError: If a seat is not to move, an argument is out of range, or the network's answer
            has the wrong shape or a NaN. An error in its function is raised as it is.
    """
    given = list(map(view_to_move, sequence("views", views, "views", MAX_VIEWS)))
    searcher, seed = as_searcher(bot), checked_seed(seed)
    if simulations is not None:
        searcher._budget = checked_budget(simulations, None)
    plays_to_win = searcher._aim == "win"
    parts = [_core.search(searcher._native_bot(), [], plays_to_win, seed)]
    for (rules, scorer), alike in groupby(given, lambda view: (view.rules, view._scorer)):
        parts.append(_core.search(searcher._native(rules, scorer), [*alike], plays_to_win, seed))
    moves, counts, policy, values, actions = map(np.concatenate, zip(*parts, strict=True))
    return SearchResult(moves, np.append(0, np.cumsum(counts)), policy, values, actions)
