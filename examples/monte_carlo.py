"""A Monte Carlo bot: try every move in deals that fit the view, and make the one that pays best."""

import argparse
import random

import bigtwo as bt


def play_out(game: bt.Game, move: bt.Move) -> tuple[int, ...]:
    """The payoffs after this move, if each seat then makes the weakest of its largest plays."""
    game.play(move)
    while not game.is_over:
        game.play(max(game.legal_moves(), key=len))
    return game.score().payoffs


def choose(view: bt.View, samples: int, rng: random.Random) -> bt.Move:
    moves = view.legal_moves()
    if len(moves) == 1:
        return moves[0]
    # Every move meets the same deals, so their luck cancels.
    worlds = [view.sample(seed=rng.getrandbits(64)) for _ in range(samples)]
    return max(moves, key=lambda move: sum(play_out(w.copy(), move)[view.seat] for w in worlds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=50, help="each is played from every seat")
    parser.add_argument("--samples", type=int, default=20, help="deals sampled for a decision")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = random.Random(args.seed)

    def monte_carlo(view: bt.View) -> bt.Move:
        return choose(view, args.samples, rng)

    for opponent in ("random", "greedy"):
        print(bt.arena([monte_carlo, *[opponent] * 3], deals=args.deals, seed=args.seed))


if __name__ == "__main__":
    main()
