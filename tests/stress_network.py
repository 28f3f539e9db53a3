"""A `Network` among the built-in bots under random rules, with every move checked.

python tests/stress_network.py HANDS [SEED]
"""

import random
import sys

import numpy as np
from random_rules import random_rules

import bigtwo as bt

HANDS_PER_RULES = 500
# Limits the work on rules with huge hands, which would otherwise take nearly all the time.
MOVES_PER_RULES = 1_000_000


class Noise:
    """Gives random logits, and checks one row of each step against that table's view."""

    def __init__(self, seed):
        self.rng, self.moves = np.random.default_rng(seed), 0

    def __call__(self, step):
        row = int(self.rng.integers(len(step.seat)))
        view, moves = step.view(row), step.moves[step.offsets[row] : step.offsets[row + 1]]
        assert sorted(moves.tolist()) == sorted(map(int, view.legal_moves()))
        assert np.array_equal(step.observation[row], view.encode())
        assert not step.all_hands.any()
        self.moves += len(step.moves)
        return self.rng.random(len(step.moves), np.float32)


def check_run(run):
    """`steps` refuses an illegal move. One hand is also played and scored as a `Game`."""
    assert sum(len(actions) for _, actions, _ in run.steps()) == len(run.moves)
    game = bt.Game(run.rules, run.game_seed(0))
    for move in run.moves[: run.offsets[1]].tolist():
        game.play(move)
    assert list(game.payoffs) == run.payoffs[0].tolist()


def play(rng):
    """Plays under one set of rules, and returns the number of hands."""
    rules, noise, hands = random_rules(rng), Noise(rng.getrandbits(64)), 0
    network = bt.Network(
        noise,
        tables=rng.choice([50, 4096]),
        history=rng.choice([0, 8]),
        move_features=rng.random() < 0.25,
        all_hands=True,
        temperature=rng.choice([0, 1]),
    )
    others = [network, "random", "greedy", "heuristic", "neural"]
    seats = [network, *rng.choices(others, [6, 6, 2, 1, 1], k=rules.players - 1)]
    rng.shuffle(seats)
    while hands < HANDS_PER_RULES and noise.moves < MOVES_PER_RULES:
        games = min(max(10, 8 * hands), HANDS_PER_RULES - hands)
        try:
            check_run(bt.simulate(rules, games, seats, seed := rng.getrandbits(64), record=True))
        except Exception as error:
            error.add_note(f"seed {seed} with {seats} under {rules!r}")
            raise
        hands += games
    return hands


def stress(wanted, seed=0):
    rng, hands, rule_sets = random.Random(seed), 0, 0
    while hands < wanted:
        hands, rule_sets = hands + play(rng), rule_sets + 1
    print(f"no fault in {hands} hands with a Network seated, {rule_sets} rule sets")


if __name__ == "__main__":
    stress(*map(int, sys.argv[1:]))
