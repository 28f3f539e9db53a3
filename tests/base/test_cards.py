import copy
import pickle

import numpy as np
import pytest

import bigtwo as bt

STANDARD = bt.Rules()


def test_cards_are_a_mask_that_prints_in_mask_order():
    hand = bt.Cards("10h 3S 3D X2")
    assert int(hand) == 1 | 1 << 3 | 1 << 4 * 7 + 2 | 1 << 53
    assert (str(hand), repr(hand)) == ("3D 3S TH X2", "Cards('3D 3S TH X2')")
    assert (list(hand), len(hand)) == (["3D", "3S", "TH", "X2"], 4)


@pytest.mark.parametrize(
    "given",
    ["3D 3S", 9, np.uint64(9), np.int32(9), ["3s", "3♦"], {"3D", "3S"}, STANDARD.classify(9)],
)
def test_cards_come_from_text_masks_lists_and_moves(given):
    assert bt.Cards(given) == bt.Cards("3D 3S")


def test_cards_are_a_set():
    hand = bt.Cards("3D 4D X2")
    assert [str(cards) for cards in (hand | "5D", hand & "4D 5D", hand - "3D", hand ^ "4D 5D")] == [
        "3D 4D 5D X2",
        "4D",
        "4D X2",
        "3D 5D X2",
    ]
    assert "3D 4D" in hand
    assert "3D 5D" not in hand
    assert bt.Cards("3D") < hand <= hand
    assert not bt.Cards()


def test_a_plain_joker_is_the_first_unless_the_other_is_held():
    assert str(bt.Cards("joker")) == "X1"
    assert str(bt.Cards(["joker", "joker"])) == "X1 X2"
    assert "joker" in bt.Cards("X2")
    game = bt.Game(bt.Rules(players=2, jokers=True), hands=["5D X2 9C", "6D X1"])
    game.play("5D joker")
    assert str(game.table) == "5D X2"


@pytest.mark.parametrize(
    ("given", "error", "reason"),
    [
        (1 << 54, bt.NotationError, "bits that are no cards"),
        (-1, bt.NotationError, "must be from 0"),
        (10**30, bt.NotationError, "must be from 0"),
        (["3D", "3d"], bt.NotationError, "3D appears twice"),
        (["joker"] * 3, bt.NotationError, "two jokers"),
        ("\ud800", bt.NotationError, "not a card"),
        (iter(str, None), bt.NotationError, "longer than a deck"),
        (1.0, TypeError, "not float"),
        (None, TypeError, "not NoneType"),
        (True, TypeError, "not bool"),
        (b"3D", TypeError, "not bytes"),
        ([0, 1], TypeError, "card's name"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_set_of_cards_is_refused(given, error, reason):
    with pytest.raises(error, match=reason):
        bt.Cards(given)


def test_moves_are_equal_and_hash_by_their_cards():
    move = STANDARD.classify("3S 3D")
    assert (move.kind, move.cards, int(move), str(move)) == ("pair", bt.Cards(9), 9, "3D 3S")
    assert {move} == {bt.Rules(suit_order="SHCD").classify("3D 3S")}
    assert move != STANDARD.classify("3D 3H")
    assert repr(move) == "<Move 3D 3S (pair)>"


def test_cards_and_moves_format_as_their_text():
    assert f"{bt.Cards('3D'):>4}|{bt.PASS:<5}|" == "  3D|pass |"


def test_a_pass_is_false_and_no_play():
    assert (bt.PASS.kind, bool(bt.PASS), int(bt.PASS), str(bt.PASS)) == ("pass", False, 0, "pass")
    assert STANDARD.classify("pass") is None


def test_cards_and_moves_pickle_and_copy():
    for clone in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        assert clone(bt.Cards("3D X1")) == bt.Cards("3D X1")
        assert clone(STANDARD.classify("3D 3S")).kind == "pair"
        assert clone(bt.PASS) is bt.PASS
