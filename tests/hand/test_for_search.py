"""What a search asks of games and views: payoffs, given hands, and cards in order."""

import inspect
import random

import pytest
from helpers import play_randomly, played
from random_rules import random_rules

import bigtwo as bt


def test_payoffs_are_those_of_the_outcome_under_any_rules():
    rng = random.Random(1)
    for seed in range(300):
        game = bt.Game(random_rules(rng), seed)
        assert game.is_over or game.payoffs is None
        while not game.is_over:
            game.play(rng.choice(game.legal_moves()), announce=rng.random() < 0.5)
        assert game.score() == game.rules.score(game.outcome), game.rules
        assert game.payoffs == game.score().payoffs


def test_a_dragon_has_payoffs_before_any_move():
    dragon = " ".join(rank + "D" for rank in "3456789TJQKA2")
    game = played([dragon, "3C 4C"], dragon=True, scoring={"unplayed_multiplier": 3})
    assert game.payoffs == (6, -6) == game.rules.score(game.outcome).payoffs


def test_a_sampled_row_and_the_true_hands_each_make_a_game_with_that_view():
    rng = random.Random(2)
    for seed in range(250):
        game = play_randomly(bt.Game(random_rules(rng), seed), rng, rng.randrange(80))
        view = game.view(rng.randrange(2))
        for hands in game.hands, view.sample_batch(1, seed)[0]:
            world = view.with_hands(hands)
            assert world.hands == tuple(map(bt.Cards, hands)), game.rules
            assert world.view(view.seat) == view


@pytest.mark.parametrize(
    ("hands", "why"),
    [
        (["9D", "5D 6D"], "need 3 hands, not 2"),
        (["9D", "5D", "7D"], "seat 1 has 2 card"),
        (["8D", "5D 6D", "7D"], "seat 0 is known to hold 9D"),
        (["9D", "4D 6D", "7D"], "seat 1 cannot hold 4D"),
        (["9D", "5D 6D", "6D"], "seat 2 cannot hold 6D"),
        (["9D", "3D 6D", "7D"], "do not fit the opening"),
    ],
)
def test_hands_that_do_not_fit_the_view_are_refused(hands, why):
    view = played(["4D 9D", "5D 6D", "7D"], "4D", leader=None).view(0)
    with pytest.raises(bt.BigTwoError, match=why):
        view.with_hands(hands)


@pytest.mark.parametrize("cards", [bt.Cards("9H 9C"), bt.Rules().classify("9H 9C")])
def test_a_stock_with_no_order_is_refused(cards):
    with pytest.raises(TypeError, match=r"stock .* text or a list.* no order.*'9C 9H'"):
        bt.Game("two-player", hands=["3D", "4D"], stock=cards)


def test_draws_with_no_order_are_refused():
    rules = bt.Rules(players=2, hand_size=3, draw_on_pass="one")
    moves, drawn = ["AS", "pass", "KS", "pass"], bt.Cards("9H 4C")
    with pytest.raises(TypeError, match="drawn must be cards in order"):
        bt.View(rules, "5D 6D 7D", moves, leader=1, drawn=drawn)


@pytest.mark.parametrize("stock", ["2S 9H 4C", ["2S", "9H", "4C"], bt.Cards("2S")])
def test_a_stock_with_an_order_keeps_it(stock):
    assert bt.Game("two-player", hands=["3D", "4D"], stock=stock).stock[0] == "2S"


@pytest.mark.parametrize("stock", [{"2S", "9H"}, frozenset({"2S"}), int(bt.Cards("2S 9H"))])
def test_a_set_or_a_mask_is_no_stock(stock):
    with pytest.raises(TypeError, match="stock must be cards in order, as text or a list"):
        bt.Game("two-player", hands=["3D", "4D"], stock=stock)


def test_one_place_in_a_stock_takes_one_card():
    with pytest.raises(bt.BigTwoError, match="one card, not 2"):
        bt.Game("two-player", hands=["3D", "4D"], stock=[bt.Cards("2S 9H"), "4C"])


@pytest.mark.parametrize("kind", [bt.Game, bt.View, bt.Solution])
def test_the_source_of_a_class_can_be_read(kind):
    assert f"class {kind.__name__}" in inspect.getsource(kind)
