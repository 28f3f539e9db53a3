import json
import pickle
import random
from pathlib import Path

import pytest
from random_rules import random_rules

from bigtwo import BigTwoError, Cards, Outcome, Rules, Score
from bigtwo._rules.score_outcome import halved_score, score_outcome
from bigtwo._rules.scoring import is_zero_sum, payoff_range

DATA = Path(__file__).parents[1] / "data" / "scores.jsonl"
LINES = [json.loads(line) for line in DATA.read_text(encoding="utf-8").splitlines()]
SMALL_HANDS = ["", "3C", "3H 4H", "3S 4S 5S"]
DIAMONDS, CLUBS = (" ".join(rank + suit for rank in "3456789TJQKA2") for suit in "DC")


def score(remaining, rules=None, scoring=None, **facts):
    table = Rules(players=len(remaining), scoring=scoring or {}, **rules or {})
    return table.score(Outcome(remaining, **facts))


@pytest.mark.parametrize("line", LINES)
def test_worked_scores(line):
    result = Rules.from_dict(line["rules"]).score(Outcome(**line["outcome"]))
    assert result == Score(line["points"], line["payoffs"])
    assert {type(number) for number in result.points + result.payoffs} == {int}


@pytest.mark.parametrize(("card_values", "points"), [("one", 3), ("faces", 6), ("ranks", 15)])
def test_a_joker_is_worth_one_and_is_no_two(card_values, points):
    scoring = {"card_values": card_values, "double_per_two": True}
    assert score(["", "2S X1 X2"], {"jokers": True}, scoring).points == (0, 2 * points)


@pytest.mark.parametrize(("last_play", "points"), [("2D", 2), ("2D X1", 1), (None, 1)])
def test_only_a_finish_of_nothing_but_twos_doubles(last_play, points):
    scoring = {"double_on_twos_finish": True}
    assert score(["", "3C"], {"jokers": True}, scoring, last_play=last_play).points == (0, points)


def test_the_largest_penalty_does_not_overflow():
    scoring = {"card_values": "ranks", "tiers": [[1, 10_000]], "unplayed_multiplier": 10_000}
    result = score([0, 2**52 - 1], {}, scoring | {"double_per_two": True}, unplayed=[1])
    assert result.points == (0, 364 * 10**8 * 16)


@pytest.mark.parametrize("winner_holds", ["", DIAMONDS])
def test_a_dragons_opponents_played_nothing(winner_holds):
    result = score([CLUBS, winner_holds], {"dragon": True}, {"unplayed_multiplier": 2}, order=[1])
    assert result == Score((78, 0), (-78, 78))


def test_a_liable_seat_turns_card_difference_into_winner_takes():
    result = score(SMALL_HANDS, {}, {"settlement": "card_difference"}, liable=2)
    assert result == Score((0, 0, 6, 0), (6, 0, -6, 0))


@pytest.mark.parametrize(
    ("last_play", "unbeaten", "points"),
    [
        ("9D", [], -5),
        ("2D X1", [], -10),
        ("9D 9C 9H 9S", [], -40),
        ("9D 9C 9H 9S 2D", [(0, "9D 9C 9H 9S 2D")], -40),
        ("2D 2C 2H X2 9D", [(0, "2D 2C 2H joker 9D")], -160),
        ("9D", [(0, "4D 5D 6D 7D 8D"), (0, "KD KC")], -45),
    ],
)
def test_an_indonesian_winners_bonus(last_play, unbeaten, points):
    rules, scoring = {"jokers": True, "quads": "both"}, {"method": "indonesian"}
    result = score(["", "3C"], rules, scoring, last_play=last_play, unbeaten=unbeaten)
    assert result.points == (points, 1)


@pytest.mark.parametrize(
    ("hands", "suit_order", "liable", "loser"),
    [
        (["3D 3C 3H 3S 4D", "5C"], "DCHS", 2, 2),
        (["KD KC KH KS 2S", "3C 4C 5C 6C X1"], "DCHS", None, 2),
        (["2D", "2C 3D"], "CDHS", None, 1),
        (["2D 3D", "2C"], "DCHS", None, 2),
        (["KS", "X1 X2"], "DCHS", None, 2),
        (["3D X1", "3C 4C"], "DCHS", None, 2),
    ],
)
def test_who_the_single_loser_is(hands, suit_order, liable, loser):
    rules = {"jokers": True, "suit_order": suit_order}
    result = score(["", *hands], rules, {"method": "single_loser", "stake": 7}, liable=liable)
    assert (result.payoffs[0], result.payoffs[loser], sum(result.points)) == (7, -7, 7)


@pytest.mark.parametrize("method", ["single_loser", "pusoy_dos", "placings"])
def test_with_no_winner_no_one_scores(method):
    assert score(["3D", "2S"], {"play_to_last": True}, {"method": method}) == Score((0, 0), (0, 0))


@pytest.mark.parametrize(
    ("players", "order", "points"),
    [(2, [0, 1], (5, 0)), (3, [0, 2, 1], (5, 0, 3)), (4, [0, 3], (5, 0, 0, 3))],
)
def test_the_last_seat_and_unplaced_seats_get_nothing(players, order, points):
    result = score(
        SMALL_HANDS[:players], {"play_to_last": True}, {"method": "placings"}, order=order
    )
    assert result == Score(points, points)


def test_a_fine_lowers_points_where_high_is_good():
    scoring = {"method": "pusoy_dos", "announce_fine": 5}
    result = score(["", "3C"], {"announce": "last_card"}, scoring, missed_announcements=[0, 0])
    assert result == Score((-4, 0), (-4, 0))


def test_halving_rounds_up_and_leaves_fines_whole():
    rules = Rules(announce="last_card", scoring={"announce_fine": 5})
    outcome = Outcome(SMALL_HANDS, missed_announcements=[3])
    assert halved_score(rules, outcome, 3) == Score((0, 1, 2, 7), (5, 1, -3, -8))
    assert halved_score(rules, Outcome(SMALL_HANDS, liable=1), 1).points == (0, 3, 0, 0)


def random_outcome(rng, rules):
    size = rules._deal_sizes.deck
    deck = [1 << card for card in rng.sample(range(size), size)]
    seats = rng.sample(range(rules.players), rules.players)
    hands = [Cards(sum(deck.pop() for _ in range(rng.randint(1, 13)))) for _ in seats]
    facts = {"starter": rng.choice(seats), "missed_announcements": rng.sample(seats, 1)}
    if rng.random() < 0.1:
        return Outcome(hands, **facts)
    plays = rules.moves(hands[seats[0]])
    hands[seats[0]] = 0
    return Outcome(
        hands,
        last_play=rng.choice(plays) if plays else None,
        order=seats if rules.play_to_last else None,
        liable=rng.choice([None, None, seats[1]]),
        unplayed=rng.sample(seats[1:], rng.randint(0, 1)),
        **facts,
    )


def test_settlements_balance_and_stay_within_their_bounds():
    rng = random.Random(0)
    for _ in range(200):
        rules = random_rules(rng, full_deck=True)
        lowest, highest = payoff_range(rules)
        for outcome in (random_outcome(rng, rules) for _ in range(8)):
            payoffs = rules.score(outcome).payoffs
            if is_zero_sum(rules):
                assert sum(payoffs) == -rules.scoring.announce_fine
            can_happen = outcome.liable is None or rules.last_card.startswith("liable")
            if can_happen and max(outcome.counts) <= rules._most_cards_held:
                assert lowest <= min(payoffs) <= max(payoffs) <= highest


@pytest.mark.parametrize(
    ("last_play", "rules", "is_doubled"),
    [
        ("2D", {}, True),
        ("2D 2C 5D 5C", {"two_pair": True}, True),
        ("2D 9D JD 5D 7D", {}, True),
        ("2D 2C KD KC X1", {}, True),
        ("2D KH KD KC X1", {}, False),
        ("X1 X2", {}, False),
        ("2D 3D 4D 5D 6D", {}, False),
        ("2D 3D 4D 5D 6D", {"low_straights": [], "high_straights": ["23456"]}, True),
        ("2D 3D 4D 5S X1", {"low_straights": ["A2345"], "high_straights": ["23456"]}, True),
        ("2D 3D 4D 5S AS", {"low_straights": ["A2345"], "high_straights": ["23456"]}, False),
        ("4D 5D 6D 7D 8D 2S 2H", {"straight_flush": "plus_two", "bombs": "both"}, False),
    ],
)
def test_a_finish_is_doubled_where_a_two_ranks_it(last_play, rules, is_doubled):
    scoring = {"double_for_finish": ["deciding_two"]}
    result = score(["", "3C"], rules | {"jokers": True}, scoring, last_play=last_play)
    assert result.points == (0, 1 + is_doubled)


def test_jokers_complete_nothing_that_doubles_a_holding():
    scoring = {"double_for_holding": ["any_two", "top_card", "quads", "straight_flush"]}
    assert score(["", "3C 3D 3H 4C 5C 6C X1 X2"], {"jokers": True}, scoring).points == (0, 8)


def test_liability_for_payments_leaves_gains_and_fines_where_they_are():
    scoring = {"liability": "payments", "announce_fine": 5}
    result = score(
        SMALL_HANDS, {"announce": "last_card"}, scoring, liable=1, missed_announcements=[3]
    )
    assert result == Score((0, 1, 2, 8), (6, -6, 0, -5))


def test_a_users_function_scores_with_payoffs_or_a_whole_score():
    rules, outcome = Rules(players=2), Outcome(["", "3C 4C"])
    by_cards = score_outcome(rules, outcome, lambda end: [-len(hand) for hand in end.remaining])
    assert by_cards == Score((0, -2), (0, -2))
    assert score_outcome(rules, outcome, lambda _: Score([0, 1], [9, -9])).payoffs == (9, -9)


@pytest.mark.parametrize(
    ("result", "error", "reason"),
    [
        (None, TypeError, "must return a Score or payoffs"),
        ({0: 1, 1: -1}, TypeError, "not dict"),
        ([0.5, -0.5], TypeError, "whole numbers"),
        ([1, 2, 3], BigTwoError, "3 payoffs for 2 players"),
    ],
)
def test_a_users_function_is_checked(result, error, reason):
    with pytest.raises(error, match=reason):
        score_outcome(Rules(players=2), Outcome(["", "3C"]), lambda _: result)


def test_an_outcome_fills_in_what_is_left_out():
    outcome = Outcome(["joker", 0, ["3C"], "4D joker"])
    assert (outcome.order, outcome.winner, outcome.starter, outcome.last_play) == ((1,), 1, 0, None)
    assert outcome.remaining == tuple(map(Cards, ["X1", "", "3C", "4D X2"]))
    assert Outcome(["3C", "4C"]).winner is None


def test_outcomes_and_scores_are_frozen_values():
    outcome = Outcome(SMALL_HANDS, last_play="9D", starter=2, liable=1, unbeaten=[(1, "3C")])
    assert repr(Outcome(["", "3c"])) == "Outcome(remaining=['', '3C'], order=[0])"
    for value in (outcome, Rules().score(outcome)):
        assert {value, pickle.loads(pickle.dumps(value)), eval(repr(value))} == {value}
        with pytest.raises(AttributeError):
            value.points = ()


@pytest.mark.parametrize(
    ("facts", "error", "reason"),
    [
        ({"remaining": "3C 4C"}, TypeError, "list of hands"),
        ({"remaining": ["3C"]}, BigTwoError, "2 to 4 seats"),
        ({"remaining": ["", "3C", "3C"]}, BigTwoError, "3C appears twice"),
        ({"remaining": ["joker", "X1", "joker"]}, BigTwoError, "two jokers"),
        ({"remaining": ["", "", "3C"]}, BigTwoError, "seats 0 and 1 have no cards"),
        ({"remaining": ["3C", "4C"], "order": [0]}, BigTwoError, "only a dragon"),
        ({"remaining": ["3C", "4C"], "last_play": "9D"}, BigTwoError, "needs a winner"),
        ({"last_play": "3C"}, BigTwoError, "3C appears twice"),
        ({"order": [1, 0]}, BigTwoError, "must start with seat 0"),
        ({"order": [0, 1, 1]}, BigTwoError, "a seat twice"),
        ({"starter": 4}, BigTwoError, "starter"),
        ({"liable": 0}, BigTwoError, "cannot be liable"),
        ({"unplayed": 3}, TypeError, "unplayed must be a list"),
        ({"unplayed": [0], "last_play": "9D"}, BigTwoError, "made the last play"),
        ({"unbeaten": ["9D"]}, TypeError, "pairs"),
        ({"missed_announcements": [-1]}, BigTwoError, "missed_announcements"),
        ({"remaining": ["", "3C"]}, BigTwoError, "2 hands, but the rules have 4"),
        ({"last_play": "9D X1"}, BigTwoError, "no jokers"),
        ({"last_play": "9D TD"}, BigTwoError, "9D TD"),
        ({"remaining": [DIAMONDS, *SMALL_HANDS[1:]], "order": [0]}, BigTwoError, "no dragon"),
    ],
)
def test_an_impossible_outcome_says_why(facts, error, reason):
    with pytest.raises(error, match=reason):
        Rules().score(Outcome(**{"remaining": SMALL_HANDS} | facts))
