import pickle
import random
import statistics

import pytest
from helpers import play_randomly, played

import bigtwo as bt


def test_greedy_makes_its_first_play_and_passes_only_when_it_must():
    greedy, game = bt.bot("greedy"), bt.Game("taiwan", seed=1)
    while not game.is_over:
        move = greedy(game.view())
        assert move == next(filter(None, game.legal_moves()), bt.PASS)
        game.play(move)


def test_random_picks_every_legal_move_pass_included():
    view, player = played(["4D 9D", "3C 5C 6C"], "4D").view(), bt.bot("random")
    picks = [str(player(view)) for _ in range(3000)]
    assert all(900 < picks.count(move) < 1100 for move in ["pass", "5C", "6C"])


@pytest.mark.parametrize("name", bt.BOTS)
def test_a_seed_repeats_a_bot_whatever_the_hidden_cards(name):
    view = play_randomly(bt.Game(seed=2), random.Random(2), 8).view()
    player = bt.bot(name, 5, **{"simulations": 60} if name == "expert" else {})
    twin, other_view = pickle.loads(pickle.dumps(player)), view.sample(0).view(view.seat)
    assert [player(view) for _ in range(5)] == [twin(other_view) for _ in range(5)]


@pytest.mark.parametrize("name", ["heuristic", "expert"])
@pytest.mark.parametrize("aim", ["payoff", "win"])
def test_good_bots_take_a_sure_win(name, aim):
    game = played(["3D 2S", "KD", "5C 6C", "7C 8C"])
    assert str(bt.bot(name, aim=aim)(game.view())) == "2S"


def test_the_expert_can_think_for_a_time():
    view = bt.Game(seed=3).view()
    assert bt.bot("expert", seconds=0.01)(view) in view.legal_moves()


def test_the_bots_come_in_order_of_strength():
    def payoff(player, opponent, deals):
        return bt.arena([player, *[opponent] * 3], "patwa-2026", deals=deals).mean_payoff[0]

    assert payoff("greedy", "random", 200) > 4
    assert payoff("heuristic", "greedy", 200) > 4
    assert payoff(bt.bot("expert", simulations=4), "heuristic", 500) > 0.3


@pytest.mark.parametrize("preset", bt.PRESETS)
def test_heuristic_beats_greedy_under_every_preset(preset):
    others = ["greedy"] * (bt.PRESETS[preset].players - 1)
    result = bt.arena(["heuristic", *others], preset, deals=150)
    assert result.mean_payoff[0] > max(result.mean_payoff[1:])


def test_analysis_has_every_legal_move_with_the_sure_win_first():
    view = played(["3D 2S", "KD", "5C", "7C"]).view()
    best, other = bt.analyze(view, simulations=400)
    assert (str(best.move), best.payoff, best.win_chance) == ("2S", pytest.approx(3), 1)
    assert best.payoff_error == pytest.approx(0, abs=1e-6)
    assert (str(other.move), other.payoff, other.win_chance) == ("3D", pytest.approx(-1), 0)


@pytest.mark.parametrize("turns", [5, 25, 40])
def test_the_error_of_analysis_matches_its_scatter(turns):
    ratios = []
    for deal in range(6, 11):
        view = play_randomly(bt.Game(seed=deal), random.Random(deal), turns).view()
        move, budget = view.legal_moves()[-1], 40 * len(view.legal_moves())
        runs = [bt.analyze(view, simulations=budget, seed=seed) for seed in range(20)]
        advice = [next(item for item in run if item.move == move) for run in runs]
        error = statistics.mean(item.payoff_error for item in advice)
        ratios.append(statistics.stdev(item.payoff for item in advice) / error)
    assert 0.7 < statistics.median(ratios) < 1.35


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda: bt.bot("exprt"), bt.BigTwoError, "did you mean 'expert'"),
        (lambda: bt.bot("expert", aim="fun"), bt.BigTwoError, "no aim 'fun'"),
        (lambda: bt.bot("expert", simulations=0), bt.BigTwoError, "simulations must be"),
        (lambda: bt.bot("expert", simulations=1, seconds=1), bt.BigTwoError, "not both"),
        (lambda: bt.bot("greedy", simulations=1), bt.BigTwoError, "takes no budget"),
        (lambda: bt.bot("greedy")(bt.Game()), TypeError, "expected a View"),
        (lambda: bt.bot("greedy")(played(["3D", "4D"]).view(1)), bt.BigTwoError, "seat 0 is to"),
        (lambda: bt.analyze(played(["3D", "4D"], "3D").view(1)), bt.BigTwoError, "hand is over"),
    ],
)
def test_bad_arguments_are_named(call, error, reason):
    with pytest.raises(error, match=reason):
        call()
