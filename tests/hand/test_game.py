import pickle

import pytest
from helpers import legal, played

import bigtwo as bt

HANDS = ["3D 7D 7C 9D", "4D 9H 9S JD", "5D 6C", "6D 8C"]
BOMBS = {"bombs": "both", "bombs_out_of_turn": True}
BOMBER = ["4D 5D", "6D 7C", "8D TC", "9D 9C 9H 9S 3C 2H"]


@pytest.mark.parametrize(
    ("game", "move", "reason"),
    [
        (played(HANDS), "3D AS", "does not hold AS"),
        (played(HANDS), "3D 7D", "3D 7D is not a play"),
        (played(HANDS), "pass", "the leader may not pass"),
        (played(HANDS, "9H+9S pass pass", leader=1), "7D 7C", "7D 7C does not beat 9H 9S"),
        (played(HANDS, "7D+7C"), "JD", "must have 2 card"),
        (played(HANDS, leader=None), "7D", "the opening play must include 3D"),
        (played(["3D 3C", "4D"], leader=None, opening="lowest_alone"), "3D 3C", "be 3D alone"),
        (played(["3D", "4D"], "3D"), "4D", "the hand is over"),
        (played(["3D X1", "4D"], jokers=True), "X1", "joker cannot be played alone"),
        (played(["2S", "4D"], top_card_finish=False), "2S", "may not be played alone as the last"),
        (played(["4S 9D", "5H 7D", "6D"], "4S", last_card="enforced"), "5H", "highest, 7D"),
        (played(["4S 9D", "5H 7D", "6D"], "4S", last_card="enforced"), "pass", "while 7D can"),
        (played(BOMBER, "4D", **BOMBS), "2H", "only a bomb"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(game, move, reason):
    before = pickle.dumps(game)
    with pytest.raises(bt.IllegalMoveError, match=reason):
        game.play(move)
    assert pickle.dumps(game) == before


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        ({"hands": ["3D", "4D", "5D"]}, bt.BigTwoError, "4 players, but 3 hands"),
        ({"hands": ["3D", "", "5D", "6D"]}, bt.BigTwoError, "seat 1 is empty"),
        ({"hands": ["3D", "4D", "5D", "3D 6D"]}, bt.BigTwoError, "3D appears twice"),
        ({"hands": HANDS, "stock": ["3D"]}, bt.BigTwoError, "3D appears twice"),
        ({"hands": HANDS, "stock": ["2D", "2D"]}, bt.BigTwoError, "2D appears twice"),
        ({"hands": HANDS, "stock": ["2D 2C"]}, bt.BigTwoError, "one card, not 2"),
        ({"hands": ["3D", "4D", "5D", "X1"]}, bt.BigTwoError, "no jokers"),
        ({"hands": HANDS, "leader": 4}, bt.BigTwoError, "leader must be from 0 to 3"),
        ({"hands": HANDS, "leader": -(10**30)}, bt.BigTwoError, "leader must be from 0 to 3"),
        ({"stock": "2D"}, bt.BigTwoError, "only together with hands"),
        ({"seed": -1}, bt.BigTwoError, "seed must be from 0"),
        ({"seed": 2**64}, bt.BigTwoError, "seed must be from 0"),
        ({"seed": 1.0}, TypeError, "whole number"),
        ({"hands": "3D 4D 5D 6D"}, TypeError, "must be a list"),
        ({"hands": HANDS, "leader": "0"}, TypeError, "seat's number"),
    ],
)
def test_a_bad_deal_is_refused(arguments, error, reason):
    with pytest.raises(error, match=reason):
        bt.Game("standard", **arguments)


def test_what_does_not_exist_is_none():
    game = played(["3D", "4D"])
    assert (game.table, game.outcome, game.seed) == (None, None, None)
    with pytest.raises(bt.BigTwoError, match="not over"):
        game.score()
    with pytest.raises(bt.BigTwoError, match="no move to undo"):
        game.undo()
    game.play("3D")
    assert (game.to_move, game.legal_moves()) == (None, [])


def test_a_game_without_a_seed_can_be_dealt_again():
    game = bt.Game()
    assert game.hands == bt.Game(seed=game.seed).hands != bt.Game().hands


def test_a_game_prints_its_hands_and_whose_turn_it_is():
    game = played(["3D 5D", "4D"], "3D")
    assert str(game) == "seat 0: 5D\nseat 1: 4D\nseat 1 to beat 3D"
    assert repr(game) == "<Game: seat 1 to beat 3D, cards 1/1>"


def test_a_game_can_be_scored_by_a_function():
    game = played(["3D", "4D 5D"], "3D")
    assert game.score(lambda end: [-len(hand) for hand in end.remaining]).payoffs == (0, -2)


def test_a_missed_announcement_is_fined_once_and_only_where_one_was_due():
    options = {"announce": "last_two", "scoring": {"announce_fine": 5}}
    game = played(["3D 4D 5D 6D", "7D 8D 9D TD"], **options)
    for move in ["3D", "7D", "pass", "8D", "pass", "9D", "pass", "TD"]:
        game.play(move, announce=False)
    missed = [str(turn.move) for turn in game.history if turn.missed_announcement]
    assert (missed, game.outcome.missed_announcements) == (["8D", "9D"], (1,))
    assert game.score().payoffs == (-3, 3 - 5)


def test_a_play_announces_itself():
    game = played(["3D 4D", "5D 6D"], "3D 5D pass 6D", announce="last_card")
    assert game.outcome.missed_announcements == ()


def test_a_pass_draws_from_the_top_of_the_stock_as_far_as_it_lasts():
    options = {"stock": "2S 4c 5C", "draw_on_pass": "play_size"}
    game = played(["3D 3C 9D 9C KD", "6D"], "3D+3C pass 9D+9C pass", **options)
    assert [str(turn.drawn) for turn in game.history if turn.drew] == ["4C 2S", "5C"]


def test_a_reshuffle_takes_finished_tricks_even_in_the_middle_of_a_draw():
    options = {"stock": "4C 5C 6C", "draw_on_pass": "play_size", "reshuffle": True}
    game = played(["3D 3C 9D 9C KD", "6D"], "3D+3C pass 9D+9C pass", **options)
    recycled = game.history[-1].drawn - "6C"
    assert len(recycled) == 1
    assert recycled | game.stock == bt.Cards("3D 3C")


def test_there_are_three_reshuffles_at_most():
    moves = "3D pass 4D pass 5D pass 6D pass 7D pass 8D pass"
    game = played(["3D 4D 5D 6D 7D 8D 9D", "2S"], moves, draw_on_pass="one", reshuffle=True)
    assert [turn.drew for turn in game.history[1::2]] == [0, 1, 1, 1, 0, 0]


def test_a_hand_in_which_nobody_can_lead_has_no_winner():
    game = played(["X1", "2S"], jokers=True, top_card_finish=False)
    assert legal(game) == ["pass"]
    game.play("pass")
    game.play("pass")
    assert (game.is_over, game.outcome.order) == (True, ())
