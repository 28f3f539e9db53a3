"""The calls that a search written in Python makes, and the size of game that the solver handles."""

import random

import pytest

import bigtwo as bt
from bigtwo.cli import _workloads as work

RULES = bt.Rules()


def games_after(turns, count=200):
    """Random hands after so many random turns, or at their end."""
    games = [bt.Game(RULES, seed) for seed in range(count)]
    rng = random.Random(0)
    for game in games:
        for _ in range(turns):
            if not game.is_over:
                game.play(rng.choice(game.legal_moves()))
    return games


def score():
    games = games_after(1000) * 100

    def run():
        for game in games:
            game.score()
        return len(games)

    return run


def payoffs():
    games = games_after(1000) * 500

    def run():
        for game in games:
            _ = game.payoffs
        return len(games)

    return run


def new_game(seeds=40_000):
    def run():
        for seed in range(seeds):
            bt.Game(RULES, seed)
        return seeds

    return run


def sample():
    views = [game.view() for game in games_after(20)] * 50

    def run():
        for seed, view in enumerate(views):
            view.sample(seed)
        return len(views)

    return run


def history():
    games = games_after(20) * 50

    def run():
        for game in games:
            _ = game.history
        return len(games)

    return run


def key():
    games = games_after(20) * 200

    def run():
        for game in games:
            game.key()
        return len(games)

    return run


@pytest.mark.parametrize(
    ("name", "prepare", "most_games"),
    [
        ("score()", score, 0.8),
        ("payoffs", payoffs, 0.2),
        ("Game(rules, seed)", new_game, 0.6),
        ("view.sample at turn 20", sample, 1.5),
        ("history at turn 20", history, 2),
        ("key() at turn 20", key, 0.5),
    ],
)
def test_calls(compare, name, prepare, most_games):
    workload = work.Workload(prepare(), "calls")
    compare(f"{name} / yardstick games", workload, "games", 1 / most_games, rounds=5)


def test_duels_of_13(compare):
    compare("solve, 13 cards / yardstick games", work.solve(200), "games", 1 / 2700, rounds=3)


def test_solve_for_payoff(compare):
    games = [bt.Game(bt.Rules(players=2, hand_size=10), seed) for seed in range(50)]

    def run():
        return sum(bt.solve(game, objective="payoff").value is not None for game in games)

    workload = work.Workload(run, "deals")
    compare("solve for payoff, 10 cards / yardstick games", workload, "games", 1 / 20_000, 1)


def test_duels_of_17(share, yardstick):
    seconds = 200_000 / yardstick("games")
    games = [bt.Game("two-player", seed) for seed in range(200)]

    def solved():
        return sum(bt.solve(game, seconds=seconds).wins is not None for game in games)

    name = "17-card duels solved in 200,000 yardstick games"
    share(name, work.Workload(solved, "deals"), len(games), 0.9)
