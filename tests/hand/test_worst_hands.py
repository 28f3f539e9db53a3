"""Every kind of call on the hands with the most plays."""

import random

import pytest

import bigtwo as bt

DECK = [rank + suit for rank in "3456789TJQKA2" for suit in "DCHS"]
SEVENS = {"straight_flush": "plus_two", "bombs": "both", "draw_on_pass": "play_size"}
SHUFFLED = random.Random(0).sample(DECK[1:], 51)
WORST = {
    "a whole suit": ({}, DECK[3::4]),
    "26 cards with both jokers": ({"jokers": True}, [*SHUFFLED[:24], "X1", "X2"]),
    "most of the deck": (SEVENS, SHUFFLED[:45]),
    "most of the deck with both jokers": (SEVENS | {"jokers": True}, [*SHUFFLED[:43], "X1", "X2"]),
}


@pytest.fixture(params=WORST.values(), ids=WORST, scope="module")
def game(request):
    options, hand = request.param
    return bt.Game(bt.Rules(players=2, **options), hands=[hand, "3D"], leader=0)


def test_listing_counting_and_batches_agree(game):
    moves = game.legal_moves()
    assert len(moves) >= 1300
    assert len(set(moves)) == len(moves) == bt.perft(game, 1)
    assert set(game.rules.moves_batch([game.hands[0]])[0].tolist()) == set(map(int, moves))


def test_a_partition_empties_the_hand(game):
    plays = bt.partition(game.hands[0], game.rules)
    assert sum(map(int, plays)) == int(game.hands[0])
    assert all(game.rules.classify(play) for play in plays)


def test_the_solver_finds_the_win(game):
    assert bt.solve(game, 0).wins is True


@pytest.mark.parametrize("name", bt.BOTS)
def test_each_bot_has_a_legal_move(game, name):
    player = bt.bot(name, simulations=12) if name == "expert" else bt.bot(name)
    game = game.copy()
    game.play(player(game.view()))
    assert game.table
