import random

import numpy as np
import pytest
from helpers import played
from reason_checks import GAINS, REASONS, Checker, random_decisions

import bigtwo as bt
from bigtwo._players.advice import weigh
from bigtwo._players.bots import as_adviser
from bigtwo._players.facts import Facts
from bigtwo._players.figures import chance_text, payoff_text
from bigtwo._players.reasons import Tried, gains_of, reasons_for

OTHERS = ["4C 4H 8C 8H 2C", "5C 5H 9C 9H KH", "6C 6H TC TH KS"]


def untried(view, move):
    return Tried(view.rules.classify(move) if move != "pass" else bt.PASS, 0, 0)


def reasons(view, move):
    view = view.view() if isinstance(view, bt.Game) else view
    return reasons_for(Facts(view), untried(view, move))


@pytest.mark.parametrize(
    ("hand", "move", "broken"),
    [
        ("3D 4S 5D 6D 7D JD", "5D", ["a flush", "a straight"]),
        ("3D 4S 5D 6D 7D JS", "JS", []),
        ("3D 4S 5D 6D 7D 8S", "3D", []),
        ("3D 4S 5D 5S 6D 7S", "5D", []),
        ("3D 5D 7D 9D JD QS", "9D", ["a flush"]),
        ("3D 4D 5D 6D 7D 7S", "3D 4D 5D 6D 7D", []),
        ("JD JS 3D", "JD", ["a pair"]),
        ("JD JS JC JH 3D 3S", "JD JS", ["four of a kind"]),
        ("JD JS JC 3D 3S 7D 7S", "3D 3S", []),
    ],
)
def test_what_a_lead_breaks(hand, move, broken):
    found = reasons(played([hand, *OTHERS]), move)
    assert [each.removeprefix("breaks ") for each in found if "breaks" in each] == broken


def test_a_hint_says_what_the_move_does_before_what_it_costs():
    game = played(["2S 2H AS 7D 7S", *OTHERS])
    assert reasons(game, "AS") == (
        "takes the hand from 3 plays to 2",
        "can be beaten only by 2D 2C",
        "keeps 2H 2S, which cannot be beaten",
    )
    assert reasons(game, "2H") == (
        "still leaves 3 plays",
        "cannot be beaten",
        "keeps 2S, which cannot be beaten",
        "breaks a pair",
    )
    assert reasons(played(["JD JS", *OTHERS]), "JD JS") == ("goes out",)


def test_a_straight_that_breaks_a_flush_says_so():
    view = bt.View("standard", "3H 4C 4H 5D 5C 6D 7C 9C TH JH QH AD 2D", ["3D 4D 5H AC 2C"])
    assert "breaks a flush" in reasons(view, "3H 4C 5D 6D 7C")


def test_a_single_that_breaks_a_bomb_says_so():
    hand = "6H 7C 7H 9C 9D TD TH JD QD QH KD KH"
    view = bt.View.from_position("taiwan", hand, [12, 12, 12, 12], table="KC")
    assert "breaks a straight-flush bomb" in reasons(view, "KD")
    gains = gains_of(Facts(view), untried(view, "KH"), untried(view, "KD"))
    assert gains[0] == "keeps a straight-flush bomb"


def test_a_control_is_judged_by_the_cards_gone_and_the_sizes_of_hands():
    game = played(["2S 2H 3D 4D", "5D 6D", "7D 8D"], "2S pass pass")
    assert "cannot be beaten" in reasons(game, "2H")
    assert "cannot be beaten" in reasons(played(["3D 3C 4D", "5D", "7D"]), "3D 3C")


def test_the_next_seat_is_the_one_that_would_answer():
    hands, warning = ["3D 9D JD", "4D", "5D 6D", "7D 8D"], "the next seat has one card"
    assert warning in reasons(played(hands), "9D")
    assert warning not in reasons(played(hands, direction="clockwise"), "9D")
    assert warning in reasons(played(hands, "3D pass 5D 7D", passing="locked"), "9D")
    assert warning in reasons(played(hands, "3D pass pass 7D", passing="locked"), "pass")


def test_every_reason_and_every_gain_is_true():
    rng, reasons_seen, gains_seen = random.Random(0), set(), set()
    for game in random_decisions(160):
        view = game.view()
        adviser = as_adviser("expert", budget=(50 * min(len(view.legal_moves()), 8), None))
        [found] = weigh([view], [None], adviser, 0, lambda done: None)
        moves = rng.sample(view.legal_moves(), min(len(view.legal_moves()), 5))
        for move, other in zip(moves, [*moves[1:], moves[0]], strict=True):
            advice, worse = found.advice(move), found.advice(other)
            assert advice.reasons
            assert sorted(card for play in advice.split for card in play) in (
                sorted(view.hand - move),
                [],  # A joker alone is no play.
            )
            reasons_seen.update(map(Checker(view, advice).check, advice.reasons))
            gains = gains_of(found.facts, found.tried(move), found.tried(other))
            assert gains
            gains_seen.update(map(Checker(view, advice, worse).check, gains))
    assert (reasons_seen, gains_seen) == ({*REASONS}, {*GAINS})


@pytest.mark.parametrize("passing", ["free", "locked", "locked_self_beat"])
def test_against_seats_that_always_answer_a_play_holds_the_lead_when_they_cannot(passing):
    rules = bt.Rules(passing=passing)
    view = bt.View.from_position(rules, "4D 9C 9S AH 2D", [5, 6, 1, 4])
    answers = bt.Network(lambda step: np.bitwise_count(step.moves).astype(float))
    deals = view.sample_batch(2000, seed=1)[:, 1:].tolist()
    for advice in bt.analyze(view, bot=answers, simulations=12_000):
        holds = np.mean([not any(rules.moves(hand, advice.move) for hand in d) for d in deals])
        assert advice.holds_lead == pytest.approx(holds, abs=0.08)


@pytest.mark.parametrize(
    ("payoff", "error", "text"),
    [
        (22.894, 1.16, "+23 ± 1"),
        (6.114, 0.203, "+6.1 ± 0.2"),
        (0.378, 0.062, "+0.38 ± 0.06"),
        (-0.04, 0.96, "+0 ± 1"),
        (9, 0, "+9.0"),
    ],
)
def test_a_figure_ends_at_the_first_digit_of_its_error(payoff, error, text):
    assert payoff_text(payoff, error) == text


def test_advice_shows_its_reasons_and_rounded_figures():
    advice = bt.analyze(played(["2S 3D 7D", *OTHERS]).view(), simulations=90)
    [two] = (each for each in advice if str(each.move) == "2S")
    for shown in (repr(advice), advice._repr_html_(), two._repr_html_()):
        assert "spends the last control" in shown
        assert payoff_text(two.payoff, two.payoff_error) in shown
        assert chance_text(two.win_chance, two.win_error) in shown
    assert chance_text(0.3926, 0.0212) == "39% ± 2"
