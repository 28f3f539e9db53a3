"""What the bots' turns and the coach's reviews cost."""

import io
from contextlib import redirect_stdout

import pytest

import bigtwo as bt
from bigtwo.cli import main
from bigtwo.cli._workloads import Workload


def played(seed):
    """A hand between heuristic bots, and its positions with more than one legal move."""
    game, views, heuristic = bt.Game("standard", seed), [], bt.bot("heuristic")
    while not game.is_over:
        views += [game.view()] * (len(game.legal_moves()) > 1)
        game.play(heuristic(game.view()))
    return game, views


@pytest.mark.parametrize(("name", "time"), [("expert", 2400), ("master", 1500)])
def test_a_search(compare, name, time):
    views, bot = [view for seed in range(6) for view in played(seed)[1]], bt.bot(name)
    decisions = Workload(lambda: len([bot(view) for view in views]), "decisions")
    compare(f"{name} / yardstick games", decisions, "games", 1 / time, rounds=7)


@pytest.mark.parametrize(
    ("name", "games", "time"),
    [
        ("random", 100_000, 0.0055),
        ("greedy", 30_000, 0.032),
        ("heuristic", 5000, 0.23),
        ("expert", 2, 1300),
        ("neural", 2000, 0.6),
        ("master", 2, 800),
    ],
)
def test_a_turn(compare, name, games, time):
    turns = Workload(lambda: int(bt.simulate("standard", games, name).turns.sum()), "turns")
    compare(f"a turn of {name}, in simulate / yardstick games", turns, "games", 1 / time, rounds=5)


def test_training(compare, tmp_path_factory):
    def run():
        with redirect_stdout(io.StringIO()):
            folder = str(tmp_path_factory.mktemp("run"))
            assert main(["train", folder, "--start", "neural", "--hands", "7680"]) == 0
        return 7680

    run()
    compare("bigtwo train / yardstick games", Workload(run, "hands"), "games", 1 / 95, rounds=3)


def test_review(compare):
    games = [played(seed)[0] for seed in range(3)]
    hands = Workload(lambda: len([bt.review(game) for game in games]), "hands")
    compare("review / yardstick games", hands, "games", 1 / 2_000_000, rounds=3)


def test_hint(compare):
    _, views = played(0)
    hints = Workload(lambda: len([bt.analyze(view) for view in views]), "hints")
    compare("hint / yardstick games", hints, "games", 1 / 400_000, rounds=3)
