"""`solve(objective="payoff")` against plain search."""

import pickle
import random

import pytest
from helpers import played
from random_rules import random_rules
from small_games import small_game

import bigtwo as bt


def values_by_plain_search(game, seat, known):
    values = {}
    for move in game.legal_moves():
        game.play(move)
        if (key := game.key()) not in known:
            best = max if game.to_move == seat else min
            after = values_by_plain_search(game, seat, known)
            known[key] = best(after.values()) if after else game.payoffs[seat]
        values[move] = known[key]
        game.undo()
    return values


def test_each_moves_value_is_exact_and_the_line_earns_it_under_any_rules():
    rng, differing = random.Random(1), 0
    for trial in range(400):
        rules = random_rules(rng, full_deck=True).replace(reshuffle=False)
        if trial % 2:  # Penalties that only fall are searched with bounds.
            penalty = {"method": "penalty", "tiers": [[2, 2], [4, 3]]}
            rules = rules.replace(scoring=penalty, last_card="off")
        game = small_game(rules, rng, 9 if rules.draw_on_pass == "off" else 7)
        game.play(rng.choice(game.legal_moves()), announce=rng.random() < 0.5)
        if game.is_over:
            continue
        seat = rng.randrange(rules.players)
        expected = values_by_plain_search(game, seat, {})
        solution = bt.solve(game, seat, objective="payoff")
        assert list(solution.values.items()) == list(expected.items()), (rules, game.hands)
        assert solution.value == (max if game.to_move == seat else min)(expected.values())
        assert solution.value == expected[solution.move]
        assert solution.wins == bt.solve(game, seat).wins
        differing += len(set(expected.values())) > 1
        for move in solution.line:
            game.play(move)
        assert game.payoffs[seat] == solution.value
    assert differing > 80


def test_reshuffles_are_searched_as_the_game_will_make_them():
    rules = bt.Rules(players=2, draw_on_pass="one", reshuffle=True)
    for seed in range(5):
        game = bt.Game(rules, seed, hands=["4D 9D KS", "5D AD 3C"], leader=0)
        assert bt.solve(game, objective="payoff").values == values_by_plain_search(game, 0, {})


def test_going_out_with_quads_is_worth_its_bonus():
    game = bt.Game("indonesia", hands=["9D 9C 9H 9S 3C", "4D", "5D", "6D"], leader=0)
    solution = bt.solve(game, objective="payoff")
    assert (solution.value, solution.move.kind) == (123, "quads")
    assert pickle.loads(pickle.dumps(solution)) in {solution}


def test_a_seat_that_cannot_win_sheds_what_it_can():
    solution = bt.solve(played(["3D 3C 5H", "2S"]), objective="payoff")
    values = {str(move): value for move, value in solution.values.items()}
    assert values == {"3D": -2, "3C": -2, "5H": -2, "3D 3C": 1}
    solution = bt.solve(played(["3D 3C 5H 6H", "2S"]), objective="payoff")
    assert (solution.wins, solution.value, str(solution.move)) == (False, -1, "3D 3C")


def test_a_finished_hand_has_its_payoff_and_no_move():
    solution = bt.solve(played(["3D", "4D 5D"], "3D"), 1, objective="payoff")
    assert solution == bt.Solution(False, None, (), 0, -2, {})


def test_what_the_budget_leaves_unknown_is_none():
    game = bt.Game(bt.Rules(players=2, hand_size=7), 3)
    whole, seen = bt.solve(game, objective="payoff"), set()
    for nodes in range(whole.nodes):
        part = bt.solve(game, objective="payoff", nodes=nodes)
        assert list(part.values) == game.legal_moves()
        assert all(value in (None, whole.values[move]) for move, value in part.values.items())
        seen.add((part.wins, part.value))
    assert seen == {(None, None), (whole.wins, None), (whole.wins, whole.value)}


def test_an_unknown_objective_is_named():
    with pytest.raises(bt.BigTwoError, match="did you mean 'payoff'"):
        bt.solve(bt.Game(seed=0), objective="payoffs")
