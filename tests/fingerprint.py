"""Prints the CPU path, and a hash of results that must be the same on every path and platform."""

import hashlib
import random

from random_rules import random_rules

import bigtwo as bt


def main():
    digest = hashlib.sha256()
    for rules in [*bt.PRESETS.values(), *(random_rules(random.Random(n)) for n in range(15))]:
        game = bt.Game(rules, 1)
        results = [
            bt.simulate(rules, 100).payoffs,
            bt.simulate(rules, 1, "heuristic").payoffs,
            bt.simulate(rules, 2, "neural").payoffs,
            rules.moves_batch(game.hands)[0],
            game.view(0).sample_batch(20, 0),
            bt.BatchEnv(rules, 5).reset().observation,
        ]
        digest.update(b"".join(array.tobytes() for array in results))
    digest.update(repr(bt.analyze(bt.Game(seed=1).view(), simulations=100)).encode())
    digest.update(bt.search([bt.Game(seed=1).view()]).values.tobytes())
    digest.update(repr(bt.solve(bt.Game(bt.Rules(players=2, hand_size=9), 1))).encode())
    print(bt._core.cpu_path(), digest.hexdigest())


if __name__ == "__main__":
    main()
