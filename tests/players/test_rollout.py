import random

import numpy as np
import pytest
from helpers import play_randomly, played
from random_rules import random_rules

import bigtwo as bt

RULES = [*bt.PRESETS.values(), *(random_rules(random.Random(seed)) for seed in range(25))]


def begun(rules="standard", turns=12, seed=0):
    return play_randomly(bt.Game(rules, seed), random.Random(seed), turns)


def payoffs_after(game, names):
    game, bots = game.copy(), [bt.bot(name) for name in names]
    while not game.is_over:
        game.play(bots[game.to_move](game.view()))
    return list(game.score().payoffs)


@pytest.mark.parametrize("rules", RULES)
def test_a_rollout_has_the_payoffs_of_the_same_bots_in_a_game(rules):
    game, names = begun(rules), ["greedy", "heuristic", "greedy", "heuristic"][: rules.players]
    history = game.history
    assert bt.rollout(game, 2, names).tolist() == [payoffs_after(game, names)] * 2
    assert game.history == history


def test_random_rollouts_have_the_chances_of_uniform_play():
    def expected(game):
        if game.is_over:
            return np.array(game.score().payoffs, float)
        children = [game.copy() for _ in game.legal_moves()]
        for child, move in zip(children, game.legal_moves(), strict=True):
            child.play(move)
        return np.mean([expected(child) for child in children], axis=0)

    game = played(["3D 3C 9H", "4D 4C", "8D KS"])
    payoffs = bt.rollout(game, 20_000)
    assert (payoffs.shape, payoffs.dtype) == ((20_000, 3), np.int64)
    assert (abs(payoffs.mean(axis=0) - expected(game)) < 4 * payoffs.std(axis=0) / 141).all()


@pytest.mark.parametrize("preset", ["standard", "indonesia", "taiwan"])
def test_every_move_is_tried_on_the_deals_of_sample_batch(preset):
    view = begun(preset).view()
    moves = view.legal_moves()
    payoffs = bt.rollout(view, 5, "greedy", seed=7, moves=moves)
    assert payoffs.shape == (len(moves), 5, 4)
    for row, hands in enumerate(view.sample_batch(5, seed=7)):
        for move, by_deal in zip(moves, payoffs, strict=True):
            game = view.with_hands(hands)
            game.play(move)
            assert by_deal[row].tolist() == payoffs_after(game, ["greedy"] * 4)


def test_a_moves_rollouts_do_not_depend_on_the_other_moves():
    view = begun(turns=0).view()
    moves = view.legal_moves()
    together = bt.rollout(view, 50, moves=moves)
    assert np.array_equal(together[-1], bt.rollout(view, 50, moves=[str(moves[-1])])[0])


def test_a_view_gives_away_no_hidden_card():
    view = begun().view()
    assert np.array_equal(bt.rollout(view, 200), bt.rollout(view.sample(seed=1).view(), 200))


def test_a_missed_announcement_is_fined_in_rollouts_too():
    game = played(["4D 2S", "5D 6D 7D"], announce="last_card", scoring={"announce_fine": 50})
    game.play("2S", announce=False)
    for position in game, game.view():
        assert bt.rollout(position, 3).tolist() == [payoffs_after(game, ["greedy"] * 2)] * 3


@pytest.mark.parametrize(
    ("policy", "n"), [("random", 999), ("heuristic", 70), (bt.bot("expert", simulations=4), 3)]
)
def test_threads_and_the_count_do_not_change_a_rollout(policy, n):
    view = begun(turns=30).view()
    moves = view.legal_moves()[:3]
    longer = bt.rollout(view, n + 1, policy, seed=3, threads=3, moves=moves)
    assert np.array_equal(bt.rollout(view, n, policy, seed=3, moves=moves), longer[:, :n])


def test_another_seed_gives_other_rollouts():
    assert not np.array_equal(bt.rollout(begun(), 20, seed=1), bt.rollout(begun(), 20, seed=2))


def test_a_finished_game_gives_its_payoffs():
    game = begun(turns=1000)
    assert bt.rollout(game, 2).tolist() == [list(game.score().payoffs)] * 2


def test_nothing_to_do_gives_empty_arrays():
    assert bt.rollout(begun(), 0).shape == (0, 4)
    assert bt.rollout(begun(), 5, moves=[]).shape == (0, 5, 4)


GAME = played(["4D 9D", "JD 5C"])


@pytest.mark.parametrize(
    ("position", "arguments", "error", "reason"),
    [
        ("standard", {}, TypeError, "a Game or a View, not str"),
        (GAME, {"n": -1}, bt.BigTwoError, "n must be from 0 to 1,000,000,000"),
        (GAME, {"policy": 3}, TypeError, "a player must be"),
        (GAME, {"policy": ["greedy"] * 3}, bt.BigTwoError, "one for each of 2, not 3"),
        (GAME, {"moves": "4D"}, TypeError, "moves must be a list"),
        (GAME, {"moves": ["4D", "JD"]}, bt.IllegalMoveError, r"moves\[1\].*does not hold JD"),
        (GAME.view(), {"moves": ["pass"]}, bt.IllegalMoveError, "may not pass"),
        (GAME.view(1), {"moves": ["JD"]}, bt.BigTwoError, "seat 1 has no move to make"),
        (played(["4D", "5D"], "4D"), {"moves": ["pass"]}, bt.IllegalMoveError, "hand is over"),
    ],
)
def test_bad_arguments_are_named(position, arguments, error, reason):
    with pytest.raises(error, match=reason):
        bt.rollout(position, **arguments)
