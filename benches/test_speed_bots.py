"""What the bots' turns and the coach's reviews cost."""

import pytest

import bigtwo as bt
from bigtwo.cli._workloads import Workload


def played(seed):
    """A hand between heuristic bots, and its positions with more than one legal move."""
    game, views, heuristic = bt.Game("standard", seed), [], bt.bot("heuristic")
    while not game.is_over:
        views += [game.view()] * (len(game.legal_moves()) > 1)
        game.play(heuristic(game.view()))
    return game, views


@pytest.mark.parametrize("name", ["expert", "master"])
def test_a_search(compare, name):
    views, bot = [view for seed in range(6) for view in played(seed)[1]], bt.bot(name)
    decisions = Workload(lambda: len([bot(view) for view in views]), "decisions")
    compare(f"{name} / yardstick games", decisions, "games", 1 / 5000, rounds=7)


def test_neural(compare):
    turns = Workload(lambda: int(bt.simulate("standard", 1000, "neural").turns.sum()), "turns")
    compare("neural, in simulate / yardstick games", turns, "games", 1 / 20, rounds=5)


def test_review(compare):
    games = [played(seed)[0] for seed in range(3)]
    hands = Workload(lambda: len([bt.review(game) for game in games]), "hands")
    compare("review / yardstick games", hands, "games", 1 / 400_000, rounds=3)
