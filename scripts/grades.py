"""How often a review's grades repeat with another seed: `python scripts/grades.py [HANDS]`.

Seat 0 is played by each bot in turn, from careless to sound, against three `heuristic` bots.
"""

import sys
from collections import Counter

import bigtwo as bt

REVIEWED = ("random", "greedy", "heuristic")


def main(hands: int = 20) -> None:
    for name in REVIEWED:
        pairs: Counter[tuple[str, str]] = Counter()
        for deal in range(hands):
            game, players = bt.Game(seed=deal), [bt.bot(name, deal), *[bt.bot("heuristic")] * 3]
            while (seat := game.to_move) is not None:
                game.play(players[seat](game.view()))
            first, second = (bt.review(game, seed=seed).decisions for seed in (0, 1))
            pairs.update((a.grade, b.grade) for a, b in zip(first, second, strict=True))
        same = sum(count for (a, b), count in pairs.items() if a == b)
        print(f"{name}: {same} of {pairs.total()} grades repeat, {dict(pairs)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
