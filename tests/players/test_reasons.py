import random

import pytest
from helpers import play_randomly, played
from random_rules import random_rules

import bigtwo as bt
from bigtwo._players.reasons import BREAKS, REASONS, reasons_for

OTHERS = ["4C 4H 8C 8H 2C", "5C 5H 9C 9H KH", "6C 6H TC TH KS"]


def reasons(game, move):
    [found] = reasons_for(game.view(), [game.rules.classify(move) or bt.PASS])
    return found


@pytest.mark.parametrize(
    ("hand", "move", "expected"),
    [
        ("3D 4S 5D 6D 7D JD", "5D", ("breaks a straight",)),
        ("3D 4S 5D 6D 7D JD", "JD", ()),
        ("3D 4S 5D 6D 7D 8S", "3D", ()),
        ("3D 4S 5D 5S 6D 7S", "5D", ()),
        ("3D 5D 7D 9D JD QS", "9D", ("breaks a flush",)),
        ("JD JS 3D", "JD", ("breaks a pair",)),
        ("2S 3D 7D", "2S", ("cannot be beaten", "spends the last control")),
        ("2S 2H 7D", "2H", ("cannot be beaten", "breaks a pair")),
        ("JD JS", "JD JS", ("goes out",)),
    ],
)
def test_what_is_said_of_a_lead(hand, move, expected):
    assert reasons(played([hand, *OTHERS]), move) == expected


def test_a_control_is_judged_by_the_cards_gone_and_the_sizes_of_hands():
    game = played(["2S 2H 3D 4D", "5D 6D", "7D 8D"], "2S pass pass")
    assert "cannot be beaten" in reasons(game, "2H")
    assert "cannot be beaten" in reasons(played(["3D 3C 4D", "5D", "7D"]), "3D 3C")


def test_the_next_seat_is_the_one_that_would_answer():
    hands = ["3D 9D JD", "4D", "5D 6D", "7D 8D"]
    assert reasons(played(hands), "9D") == ("the next seat has one card",)
    assert reasons(played(hands, direction="clockwise"), "9D") == ()
    assert reasons(played(hands, "3D pass 5D 7D", passing="locked"), "9D") == (
        "the next seat has one card",
    )
    assert reasons(played(hands, "3D pass pass 7D", passing="locked"), "pass") == (
        "the next seat has one card",
    )


def test_every_reason_is_true_of_the_real_hands():
    rng, seen = random.Random(0), set()
    for seed in range(150):
        rules = random_rules(rng, full_deck=True).replace(hand_size=9)
        game = play_randomly(bt.Game(rules, seed), rng, rng.randrange(25))
        if game.is_over:
            continue
        view, moves = game.view(), game.legal_moves()
        others = [hand for seat, hand in enumerate(game.hands) if seat != view.seat]
        for move, found in zip(moves, reasons_for(view, moves), strict=True):
            seen.update(found)
            if "cannot be beaten" in found:
                assert not any(rules.moves(hand, move) for hand in others)
            for kinds in ({k for k in BREAKS if BREAKS[k] == reason} for reason in found):
                before, after = (
                    sum(play.kind in kinds for play in rules.moves(hand))
                    for hand in (view.hand, view.hand - move)
                )
                assert before > after or not kinds
    assert {"breaks a straight", "breaks a flush", "cannot be beaten"} < seen <= set(REASONS)


def test_advice_carries_its_reasons_and_shows_rounded_figures():
    advice = bt.analyze(played(["2S 3D 7D", *OTHERS]).view(), simulations=90)
    [two] = (each for each in advice if str(each.move) == "2S")
    assert two.reasons == ("cannot be beaten", "spends the last control")
    assert f"{two.payoff:+.2f}" in repr(two)
    for shown in (repr(advice), advice._repr_html_(), two._repr_html_()):
        assert "spends the last control" in shown
        assert str(two.payoff_error) not in shown
