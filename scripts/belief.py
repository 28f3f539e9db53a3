"""How well `sample_weighted` places the hidden cards in mid-hand, against players it never met.

The figure is the log-loss for each hidden card under uniform deals, less that under 200 weighted
deals. Higher is better, and 0 means that the moves so far told it nothing.
"""

import argparse
import random
from collections.abc import Callable

import numpy as np

import bigtwo as bt

DEALS = 200
SEED = 20_261_231_000

Player = Callable[[bt.View], bt.Move]


def reluctant(player: Player, seed: int) -> Player:
    """A player that passes on a further tenth of the tables that it could beat, as people do."""
    rng = random.Random(seed)

    def play(view: bt.View) -> bt.Move:
        passes = [move for move in view.legal_moves() if not move]
        return passes[0] if passes and rng.random() < 0.1 else player(view)

    return play


def mid_hand(player: Player, rules: str, seed: int) -> bt.Game | None:
    """A game in which a third to two thirds of the cards are gone, unless it ends before that."""
    game = bt.Game(rules, seed=seed)
    left = sum(game.view().counts) * random.Random(seed).uniform(1 / 3, 2 / 3)
    while not game.is_over and sum(game.view().counts) > left:
        game.play(player(game.view()))
    return None if game.is_over else game


def gain(game: bt.Game, model: str, seed: int) -> float:
    view = game.view()
    masks, weights = view.sample_weighted(DEALS, seed, model=model)
    others = [seat for seat in range(len(view.counts)) if seat != view.seat]
    hidden, gains = sum(view.counts[seat] for seat in others), []
    for seat in others:
        uniform = view.counts[seat] / hidden
        for card in game.view(seat).hand:
            share = weights @ (masks[:, seat] & np.uint64(int(bt.Cards([card]))) > 0)
            # One uniform deal is mixed in, so that no chance is 0.
            gains.append(np.log((DEALS * share + uniform) / (DEALS + 1) / uniform))
    return float(np.mean(gains))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--rules", default="charlesworth-2018", help="one that deals every card")
    parser.add_argument("--model", default="master")
    options = parser.parse_args()
    players: dict[str, Player] = {
        "heuristic": bt.bot("heuristic", seed=0),
        "expert": bt.bot("expert", seed=0, simulations=8),
        "heuristic, reluctant": reluctant(bt.bot("heuristic", seed=0), 0),
    }
    for name, player in players.items():
        seeds = range(SEED, SEED + options.positions)
        games = ((seed, mid_hand(player, options.rules, seed)) for seed in seeds)
        gains = [gain(game, options.model, seed) for seed, game in games if game]
        margin = 1.96 * np.std(gains, ddof=1) / len(gains) ** 0.5
        print(f"{name}: {np.mean(gains):.3f} ± {margin:.3f} over {len(gains):,} positions")


if __name__ == "__main__":
    main()
