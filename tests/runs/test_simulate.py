import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from command_line import data, mistake, output
from helpers import FEW_RESERVES

import bigtwo as bt
from bigtwo._runs.simulate import Batch


def arrays(run):
    return run.turns.tolist(), run.winner.tolist(), run.payoffs.tolist()


def test_a_simulation_has_a_row_for_each_game():
    run = bt.simulate("three-player", games=500)
    assert (len(run), run.turns.shape, run.winner.shape) == (500, (500,), (500,))
    assert (run.payoffs.shape, run.payoffs.dtype) == ((500, 3), np.int64)
    assert (run.payoffs.sum(axis=1) == 0).all()
    assert (run.payoffs.argmax(axis=1) == run.winner).all()


def test_no_games_give_empty_arrays():
    assert bt.simulate(games=0).payoffs.shape == (0, 4)


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_chunks_and_threads_do_not_change_the_games(bots, threads):
    at_once = Batch.checked("standard", bots, seed=5, threads=1).play(0, 3000)
    assert arrays(bt.simulate(games=3000, bots=bots, seed=5, threads=threads)) == arrays(at_once)


def test_another_seed_gives_other_games():
    assert arrays(bt.simulate(games=20, seed=1)) != arrays(bt.simulate(games=20, seed=2))


@pytest.mark.parametrize("preset", bt.PRESETS)
def test_any_game_can_be_dealt_again_alone(preset):
    run, greedy = bt.simulate(preset, games=50, bots="greedy", seed=2**64 - 1), bt.bot("greedy")
    for index in 0, 17, 49:
        game = bt.Game(preset, seed=run.game_seed(index))
        while not game.is_over:
            game.play(greedy(game.view()))
        assert len(game.history) == run.turns[index]
        assert list(game.score().payoffs) == run.payoffs[index].tolist()


def test_each_seat_has_its_own_bot():
    run = bt.simulate(games=500, bots=["random", "random", bt.bot("heuristic"), "random"])
    assert (run.winner == 2).mean() > 0.5


def test_a_simulation_pickles_and_prints():
    run = bt.simulate("two-player", games=1200, seed=3)
    assert arrays(pickle.loads(pickle.dumps(run))) == arrays(run)
    first, second = np.bincount(run.winner)
    assert repr(run) == f"<Simulation: 1,200 games, seed 3, wins {first}/{second}>"


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ({"games": -1}, bt.BigTwoError, "games must be from 0 to 1,000,000,000"),
        ({"games": 10**30}, bt.BigTwoError, "games must be from"),
        ({"games": 1e6}, TypeError, "games must be a whole number"),
        ({"seed": -1}, bt.BigTwoError, "seed"),
        ({"threads": 0}, bt.BigTwoError, "threads"),
        ({"bots": "gredy"}, bt.BigTwoError, "gredy"),
        ({"bots": ["greedy"] * 3}, bt.BigTwoError, "one for each of 4, not 3"),
        ({"bots": 3}, TypeError, "bot"),
        ({"executor": 2}, TypeError, "concurrent.futures.Executor, not int"),
    ],
)
def test_bad_arguments_are_named(arguments, error, reason):
    with pytest.raises(error, match=reason):
        bt.simulate(**arguments)


def test_only_a_game_of_the_run_has_a_seed():
    with pytest.raises(bt.BigTwoError, match="index must be from 0 to 9"):
        bt.simulate(games=10).game_seed(10)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_results_that_do_not_fit_in_memory_are_refused():
    script = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import bigtwo as bt
try:
    bt.simulate(games=100_000_000)
except bt.BigTwoError as error:
    print(error, len(bt.simulate(games=1000)))
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script], text=True, env=os.environ | FEW_RESERVES
    )
    assert "no memory for the results of 100,000,000 games (3,700 MB)" in printed
    assert printed.endswith(" 1000\n")


def test_the_command_sums_what_the_function_returns():
    report = data(
        "simulate --rules taiwan --set jokers=true --games 3000 --seed 4 --threads 2"
        " --bots greedy,random,random,random"
    )
    rules = bt.Rules.preset("taiwan", jokers=True)
    run = bt.simulate(rules, 3000, ["greedy", "random", "random", "random"], seed=4)
    assert report["wins"] == [(run.winner == seat).sum() for seat in range(4)]
    assert report["no_winner"] == (run.winner < 0).sum()
    assert report["mean_payoff"] == run.payoffs.mean(axis=0).tolist()
    assert report["mean_turns"] == run.turns.mean()
    assert bt.Rules.from_dict(report["rules"]) == rules


def test_the_command_sums_the_largest_payoffs_exactly():
    scoring = {"tiers": [[1, 10_000]], "unplayed_multiplier": 10_000, "card_values": "ranks"}
    settings = " ".join(f'--set "{name}={value}"' for name, value in scoring.items())
    by_seat = bt.simulate(bt.Rules(scoring=scoring), 2000).payoffs.T.tolist()
    assert max(map(max, by_seat)) > 2**32
    means = [sum(payoffs) / 2000 for payoffs in by_seat]
    assert data(f"simulate --games 2000 {settings}")["mean_payoff"] == means


def test_the_command_shows_who_won_and_how_fast():
    lines = output("simulate --games 2000").splitlines()
    wins = (bt.simulate(games=2000).winner == 3).sum()
    assert lines[4].split()[:3] == ["3", "random", str(wins)]
    assert lines[-2].startswith("2,000 games, ")
    assert lines[-1].endswith("turns a second.")


def test_the_command_needs_a_game_and_a_bot_for_each_seat():
    assert "games must be from 1" in mistake("simulate --games 0")
    assert "not 2" in mistake("simulate --bots greedy,random")
