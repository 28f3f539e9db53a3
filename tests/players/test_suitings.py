import pytest
from reason_checks import random_decisions

import bigtwo as bt
from bigtwo._players.suitings import plainest_suitings


def view_of(hand, others=(9, 9, 9), gone="", **options):
    counts = [len(bt.Cards(hand)), *others]
    return bt.View.from_position(bt.Rules(**options), hand, counts, gone=gone)


@pytest.mark.parametrize(
    ("view", "move", "plainest"),
    [
        (view_of("5D 5S 9C"), "5S", "5D"),
        (view_of("5D 5C 9C", suit_order="CDHS"), "5D", "5C"),
        (view_of("4D 4S 5H 6C 7D 8C 8S"), "4S 5H 6C 7D 8S", "4D 5H 6C 7D 8C"),
        (view_of("AD AS 9C", gone="AC AH"), "AS", "AD"),
        (view_of("5D 5S 7D 9D JD KD", flush="off"), "5S", "5D"),
    ],
)
def test_a_suit_that_makes_no_difference(view, move, plainest):
    assert str(plainest_suitings(view)[view.rules.classify(move)]) == plainest


@pytest.mark.parametrize(
    ("view", "move"),
    [
        (view_of("5D 5S 7D 9D JD KD"), "5S"),  # It keeps the flush.
        (view_of("5D 5S 6D 7D 8D 9D", flush="off"), "5S"),
        (view_of("AD AS 9C"), "AS"),  # Two more unseen cards beat the other.
        (view_of("5D 5S 9C", others=(9, 1, 9)), "5S"),
        (view_of("2H 2S 9C"), "2S"),
        (view_of("3D 3C 9C", scoring={"double_for_finish": ["lowest_card"]}), "3C"),
        (view_of("2D 2C 9C", banned_last_singles="2C"), "2C"),
        (view_of("4D 4S 5S 6S 7S 8S"), "4S 5S 6S 7S 8S"),
    ],
)
def test_a_suit_that_matters(view, move):
    assert str(plainest_suitings(view)[view.rules.classify(move)]) == move


def test_analysis_has_every_legal_move_and_a_suiting_follows_its_play_with_the_same_figures():
    folded = 0
    for game in random_decisions(40):
        ranked = bt.analyze(game.view(), simulations=1, bot="expert")
        assert sorted(int(each.move) for each in ranked) == sorted(map(int, game.legal_moves()))
        for each in ranked:
            if each.same_as is None:
                play = each
            folded += each is not play
            assert each.same_as in (None, play.move)
            assert (each.payoff, each.move.kind) == (play.payoff, play.move.kind)
            assert [card[0] for card in each.move] == [card[0] for card in play.move]
    assert folded > 20
