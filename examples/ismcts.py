"""Information-set Monte Carlo tree search, with `heuristic` as its prior and its model of others.

Each iteration picks a deal that fits the view and walks down one tree, whose nodes are the
positions as this seat sees them. So what it learns in one deal guides it in all that look the same.
"""

import argparse
import functools

import numpy as np

import bigtwo as bt

GUIDE = bt.bot("heuristic")
EXPLORATION = 6.0  # In points of payoff.


class Node:
    """An information set: what the searching seat has learnt of each of its moves there."""

    def __init__(self, view: bt.View) -> None:
        self.moves = view.legal_moves()
        self.prior = 0.7 * GUIDE.policy(view) + 0.3 / len(self.moves)
        self.visits, self.gains = np.zeros((2, len(self.moves)))

    def select(self) -> int:
        """The PUCT rule: the mean gain, with a bonus for likely moves that were seldom tried."""
        bonus = EXPLORATION * self.prior * np.sqrt(self.visits.sum() + 1)
        return int(((self.gains + bonus) / (self.visits + 1)).argmax())


def rolled_out(game: bt.Game, seat: int) -> int:
    return int(bt.rollout(game, 1, GUIDE)[0, seat])


def iterate(tree: dict[bytes, Node], game: bt.Game, seat: int, par: int) -> None:
    """Plays down the tree, adds one node, rolls out, and backs up the gain over `par`."""
    path, is_in_tree = [], True
    while is_in_tree and not game.is_over:
        view = game.view()
        if view.seat != seat or len(view.legal_moves()) == 1:
            game.play(GUIDE(view))
            continue
        if not (is_in_tree := (key := view.key()) in tree):
            tree[key] = Node(view)
        node = tree[key]
        path.append((node, choice := node.select()))
        game.play(node.moves[choice])
    gain = rolled_out(game, seat) - par
    for node, choice in path:
        node.visits[choice] += 1
        node.gains[choice] += gain


def ismcts(view: bt.View, iterations: int, seed: int) -> bt.Move:
    root = Node(view)
    if len(root.moves) == 1:
        return root.moves[0]
    hands, weights = view.sample_weighted(iterations, seed=seed)

    @functools.cache
    def world(row: int) -> tuple[bt.Game, int]:
        """A deal, and what the guide makes of it. To subtract that cancels most of its luck."""
        game = view.with_hands(hands[row], seed=row)
        return game, rolled_out(game, view.seat)

    tree = {view.key(): root}
    for row in np.random.default_rng(seed).choice(len(hands), iterations, p=weights).tolist():
        game, par = world(row)
        iterate(tree, game.copy(), view.seat, par)
    return root.moves[root.visits.argmax()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100, help="each is played from every seat")
    parser.add_argument("--iterations", type=int, default=200, help="for each decision")
    parser.add_argument("--against", default="heuristic", choices=bt.BOTS)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    def player(view: bt.View) -> bt.Move:
        return ismcts(view, args.iterations, args.seed)

    player.__name__ = "ismcts"
    print(bt.arena([player, *[args.against] * 3], deals=args.deals, seed=args.seed))


if __name__ == "__main__":
    main()
