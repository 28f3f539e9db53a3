import random
import statistics

import numpy as np
import pytest
from helpers import play_randomly, played

import bigtwo as bt
from bigtwo._players.bots import ADVISERS, SEARCHING_BOTS, WEIGHTED_BOTS, as_adviser


@pytest.mark.parametrize("name", ADVISERS)
def test_analysis_has_every_legal_move_with_the_sure_win_first(name):
    view = played(["3D 2S", "KD", "5C", "7C"]).view()
    best, other = bt.analyze(view, simulations=400, bot=name)
    assert (str(best.move), best.payoff, best.win_chance) == ("2S", pytest.approx(3), 1)
    assert best.payoff_error == pytest.approx(0, abs=1e-6)
    assert (str(other.move), other.payoff, other.win_chance) == ("3D", pytest.approx(-1), 0)


@pytest.mark.parametrize("turns", [5, 25, 40])
def test_the_error_of_analysis_matches_its_scatter(turns):
    ratios = []
    for deal in range(6, 11):
        view = play_randomly(bt.Game(seed=deal), random.Random(deal), turns).view()
        move, budget = view.legal_moves()[-1], 40 * len(view.legal_moves())
        runs = [bt.analyze(view, simulations=budget, seed=seed, bot="expert") for seed in range(20)]
        advice = [next(item for item in run if item.move == move) for run in runs]
        error = statistics.mean(item.payoff_error for item in advice)
        ratios.append(statistics.stdev(item.payoff for item in advice) / error)
    assert 0.7 < statistics.median(ratios) < 1.35


def test_the_default_advice_is_masters_and_holds_still_in_mid_hand():
    spreads, errors = [], []
    for deal in range(3):
        game, player = bt.Game(seed=deal), bt.bot("heuristic")
        while len(game.history) < 8 or len(game.legal_moves()) < 2:
            game.play(player(game.view()))
        runs = [bt.analyze(game.view(), seed=seed) for seed in range(4)]
        of_best = [next(each for each in run if each.move == runs[0][0].move) for run in runs]
        spreads.append(statistics.stdev(each.win_chance for each in of_best))
        errors += [run[0].win_error for run in runs]
    assert statistics.mean(errors) < 0.025
    assert statistics.mean(spreads) < 0.035
    assert runs[0] == bt.analyze(game.view(), bot="master")


@pytest.mark.parametrize("budget", [{}, {"simulations": 3000}, {"seconds": 0.2}], ids=str)
def test_progress_adds_up_to_one_and_can_stop_the_search(budget):
    view, shares = bt.Game(seed=1).view(), []
    bt.analyze(view, progress=shares.append, **budget)
    assert (len(shares) > 1, min(shares) >= 0, sum(shares)) == (True, True, pytest.approx(1))
    with pytest.raises(ZeroDivisionError):
        bt.analyze(view, seconds=600, progress=lambda share: 1 / 0)


def test_a_network_that_does_not_search_advises_through_a_search_that_takes_weights(tmp_path):
    assert set(ADVISERS) == {*SEARCHING_BOTS, *WEIGHTED_BOTS}
    (path := tmp_path / "own.safetensors").write_bytes(bt._core.Weights.shipped().to_bytes())
    for name in WEIGHTED_BOTS:
        given = bt.bot(name, weights=path)
        adviser = as_adviser(given)
        assert adviser.name in set(SEARCHING_BOTS) & set(WEIGHTED_BOTS)
        assert adviser._weights is given._weights
    assert [as_adviser(name).name for name in SEARCHING_BOTS] == [*SEARCHING_BOTS]


def test_advice_counts_the_indonesian_bonuses():
    game = bt.Game("indonesia", hands=["9D 9C 9H 9S 3C", "4D", "5D", "6D"], leader=0)
    best = bt.analyze(game.view(), simulations=4000)[0]
    game.play(best.move)
    assert game.score().payoffs[0] == 123
    # Another seat's unseen card may be a 2, which costs it 4 more.
    assert best.payoff == pytest.approx(123 + 3 * 4 * 4 / 47, abs=4 * best.payoff_error)


@pytest.mark.parametrize("name", ADVISERS)
@pytest.mark.parametrize(
    "scoring",
    [
        {"method": "indonesian"},
        {"method": "single_loser", "stake": 7},
        {"card_values": "ranks", "starter_only": True, "unplayed_multiplier": 3},
        {"settlement": "card_difference"},
        {"double_for_holding": ["quads"], "double_on_twos_finish": True, "announce_fine": 5},
    ],
    ids=str,
)
def test_advice_is_exact_when_no_card_is_hidden(name, scoring):
    rules = bt.Rules(players=2, hand_size=26, announce="last_two", scoring=scoring)
    for seed in range(5):
        game, rng = bt.Game(rules, seed), random.Random(seed)
        while not game.is_over:
            view = game.view()
            game.play(rng.choice(game.legal_moves()), announce=False)
        advice = {each.move: each for each in bt.analyze(view, simulations=4, bot=name)}
        last = advice[game.history[-1].move]
        assert last.payoff == pytest.approx(game.score().payoffs[view.seat])


def test_weighted_deals_fit_the_view_and_repeat():
    game = play_randomly(bt.Game("three-player", seed=1), random.Random(1), 12)
    view = game.view(1)
    hands, weights = view.sample_weighted(200, seed=3)
    assert (hands.shape, hands.dtype, weights.shape) == ((200, 3), np.uint64, (200,))
    assert weights.min() > 0
    assert weights.sum() == pytest.approx(1)
    assert (np.bitwise_count(hands) == view.counts).all()
    assert (hands[:, 1] == int(view.hand)).all()
    assert (np.bitwise_count(np.bitwise_or.reduce(hands, axis=1)) == sum(view.counts)).all()
    again = view.sample(0).view(1).sample_weighted(200, seed=3)
    assert (again[0] == hands).all()
    assert (again[1] == weights).all()
    assert [array.shape for array in view.sample_weighted(0)] == [(0, 3), (0,)]


def test_weighted_deals_are_nearer_the_truth_than_uniform_ones():
    player, gains = bt.bot("heuristic"), []
    for seed in range(40):
        game = bt.Game(seed=seed)
        while min(game.view().counts) > 4:
            game.play(player(game.view()))
        view, truth = game.view(0), np.array([int(hand) for hand in game.hands], np.uint64)
        hands, weights = view.sample_weighted(200, seed=0)
        uniform = np.bitwise_count(view.sample_batch(200, seed=0) & truth).sum(axis=1).mean()
        gains.append(weights @ np.bitwise_count(hands & truth).sum(axis=1) - uniform)
    assert statistics.mean(gains) > 3 * statistics.stdev(gains) / len(gains) ** 0.5


@pytest.mark.parametrize(
    ("call", "error", "reason"),
    [
        (lambda: bt.analyze(played(["3D", "4D"], "3D").view(1)), bt.BigTwoError, "hand is over"),
        (lambda: bt.analyze(bt.Game().view(), bot="greedy"), bt.BigTwoError, "choose expert"),
        (lambda: bt.Game().view().sample_weighted(-1), bt.BigTwoError, "count must be"),
    ],
)
def test_bad_arguments_for_advice_are_named(call, error, reason):
    with pytest.raises(error, match=reason):
        call()


def test_advice_for_winning_is_ranked_by_wins_however_the_aim_is_typed():
    view = bt.Game(seed=1, leader=0).view()
    advice = bt.analyze(view, simulations=600, aim="Win")
    assert advice == bt.analyze(view, simulations=600, aim="win")
    assert advice != sorted(advice, key=lambda each: -each.payoff)
