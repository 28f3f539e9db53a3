import dataclasses
import pickle
import random

import pytest
from helpers import play_randomly
from random_rules import random_rules

import bigtwo as bt
from bigtwo import BigTwoError, Counts, Outcome, Rules
from bigtwo._rules.needs import missing_facts

TWOS = bt.Cards("2D 2C 2H 2S")


def test_counts_are_enough_for_the_standard_game():
    assert Rules().score(Counts([0, 3, 10, 13])).points == (0, 3, 20, 39)


def test_twos_are_given_by_seat():
    outcome = Counts([0, 3, 10, 13], twos=[0, 0, 1, 2], liable=None)
    assert Rules(scoring={"double_per_two": True}).score(outcome).points == (0, 3, 40, 156)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ({"scoring.double_per_two": True}, ["twos"]),
        ({"scoring.card_values": [1] * 12 + [10]}, ["twos"]),
        ({"scoring.card_values": "faces"}, ["cards"]),
        ({"scoring.method": "indonesian"}, ["twos", "last_play"]),
        ({"scoring.method": "pusoy_dos"}, ["last_play"]),
        ({"scoring.method": "single_loser"}, ["loser"]),
        ({"scoring.method": "placings", "play_to_last": True}, ["order"]),
        ({"scoring.starter_only": True}, ["starter"]),
        ({"scoring.double_for_holding": ["top_card", "quads"]}, ["top_card", "quads"]),
        ({"scoring.double_for_holding": ["straight_flush"]}, ["straight_flushes"]),
    ],
)
def test_the_error_names_each_fact_that_is_missing(options, keywords):
    rules, outcome = Rules.from_dict(options), Counts([0, 3, 10, 13])
    assert list(missing_facts(rules, outcome)) == keywords
    with pytest.raises(BigTwoError, match=".*".join(f"{keyword}=" for keyword in keywords)):
        rules.score(outcome)


def test_a_fact_that_cannot_change_the_score_is_not_asked_for():
    scoring = {"starter_only": True, "double_for_holding": ["quads", "straight_flush"]}
    assert Rules(scoring=scoring).score(Counts([0, 1, 2, 3])).points == (0, 1, 2, 3)


def test_no_dragon_is_assumed():
    rules = Rules(dragon=True, scoring={"unplayed_multiplier": 2})
    assert rules.score(Counts([0, 3, 10, 13])).points == (0, 3, 20, 78)
    assert rules.score(Counts([0, 13, 13, 13], dragon=True)).points == (0, 78, 78, 78)


def test_a_full_hand_proves_that_a_seat_did_not_play_only_without_spares_or_draws():
    rules = Rules(players=3, scoring={"unplayed_multiplier": 2, "tiers": []})
    assert list(missing_facts(rules, Counts([0, 17, 5]))) == ["unplayed"]
    assert rules.score(Counts([0, 17, 5], unplayed=[])).points == (0, 17, 5)
    assert rules.score(Counts([0, 17, 18])).points == (0, 34, 36)


def noted_facts(rules, outcome):
    """All that a person could have written down about the hand."""
    hands = outcome.remaining
    plain = Rules(players=2, low_straights=rules.low_straights, high_straights=rules.high_straights)

    def holding(kind):
        held = (plain.moves(hand - "X1 X2") for hand in hands)
        return [seat for seat, moves in enumerate(held) if any(m.kind == kind for m in moves)]

    ranks = [[card[0] for card in hand] for hand in hands]
    fined = outcome.missed_announcements
    points = rules.score(outcome).points
    return {
        "twos": [len(hand & TWOS) for hand in hands],
        "last_play": outcome.last_play,
        "starter": outcome.starter,
        "unplayed": outcome.unplayed,
        "order": outcome.order,
        "top_card": [s for s, hand in enumerate(hands) if rules._top_card & hand],
        "quads": [s for s, held in enumerate(ranks) if any(held.count(r) == 4 for r in held)],
        "straight_flushes": holding("straight_flush"),
        "loser": points.index(max(points)) if not fined else None,
        "cards": hands,
    }


def test_counts_with_only_the_facts_asked_for_score_as_the_whole_hand_does():
    rng = random.Random(0)
    for seed in range(400):
        rules = random_rules(rng)
        outcome = play_randomly(bt.Game(rules, seed), rng).outcome
        facts = noted_facts(rules, outcome)
        is_dragon = outcome.winner is not None and outcome.last_play is None
        given = {"liable": outcome.liable, "unbeaten": outcome.unbeaten, "dragon": is_dragon}
        missing = missing_facts(rules, Counts(outcome.counts, **given))
        given |= {keyword: facts[keyword] for keyword in missing}
        if "last_play" not in given and outcome.last_play is not None:
            given["unbeaten"] = ()
        assert rules.score(Counts(outcome.counts, **given)) == rules.score(outcome)


def test_counts_are_a_value():
    outcome = Counts([0, 3, 4], twos=[0, 1, 0], last_play="9D", quads=[], liable=1)
    assert repr(Counts([3, 0])) == "Counts(counts=[3, 0])"
    assert (outcome.counts, outcome.winner) == ((0, 3, 4), 0)
    assert {outcome, pickle.loads(pickle.dumps(outcome)), eval(repr(outcome))} == {outcome}
    assert Counts([0, 3]) != Counts([0, 3], twos=[0, 0])


@pytest.mark.parametrize(
    "change",
    [{}, {"liable": 1}, {"starter": 2}, {"unplayed": [3]}, {"order": [0, 2]}, {"last_play": "3D"}],
    ids=str,
)
def test_replace_keeps_unknown_facts_unknown(change):
    counts, twos = [0, 3, 10, 13], [0, 0, 1, 2]
    original = pickle.loads(pickle.dumps(Counts(counts, twos=twos)))
    replaced = dataclasses.replace(original, **change)
    assert replaced == Counts(counts, twos=twos, **change)
    with pytest.raises(BigTwoError, match="cards="):
        Rules(scoring={"card_values": "faces"}).score(replaced)


def test_an_order_that_no_one_noted_stays_unnoted():
    rules, hand = Rules(play_to_last=True, scoring={"method": "placings"}), Counts([1, 0, 2, 3])
    assert hand.order == (1,)
    assert list(missing_facts(rules, dataclasses.replace(hand, starter=0))) == ["order"]
    assert rules.score(dataclasses.replace(hand, order=[1, 3, 0, 2])).points == (1, 5, 0, 3)


def test_from_counts_gives_counts():
    assert Outcome.from_counts([0, 3], twos=[0, 1]) == Counts([0, 3], twos=[0, 1])


def test_a_scorer_gets_the_sizes_of_hands_and_no_invented_cards():
    def by_size(hand):
        return [-len(left) - (seat in hand.unplayed) for seat, left in enumerate(hand.remaining)]

    def by_kings(hand):
        return [-sum(card[0] == "K" for card in left) for left in hand.remaining]

    assert bt.ScoreSheet(scorer=by_size).add(Counts([0, 3, 4, 13])).payoffs == (0, -3, -4, -14)
    sheet = bt.ScoreSheet("two-player", scorer=by_kings)
    with pytest.raises(BigTwoError, match="cards="):
        sheet.add(Counts([0, 2]))
    assert sheet.add(Counts([0, 2], cards=["", "KD 3C"])).payoffs == (0, -1)


@pytest.mark.parametrize(
    ("counts", "facts", "reason"),
    [
        ([0], {}, "2 to 4 seats"),
        ([0, 0, 3, 4], {}, "seats 0 and 1"),
        ([0, -1, 3, 4], {}, r"counts\[1\] must be from 0"),
        ([0, 14, 3, 4], {}, "no seat holds more than 13"),
        ([0, 30, 30, 4], {}, "more than a deck"),
        ([0, 1, 3, 4], {"twos": [0, 2, 0, 0]}, "seat 1 cannot hold 2 2s"),
        ([0, 1, 3, 4], {"twos": [0, 1]}, "need 4 twos"),
        ([0, 1, 3, 4], {"twos": [0, 0, 0, 4], "last_play": "2S"}, "four 2s"),
        ([0, 1, 3, 4], {"quads": [2]}, "seat 2 cannot hold four of a kind"),
        ([0, 1, 3, 4], {"top_card": [2], "twos": [0] * 4}, "cannot hold the top card"),
        ([0, 1, 1, 1], {"cards": ["", "3D", "4D", "5D 6D"]}, "seat 3 do not fit"),
        ([0, 1, 3, 4], {"loser": 0}, "cannot be the loser"),
        ([0, 13, 13, 13], {"dragon": True}, "no dragon"),
        ([0, 1, 3, 4], {"dragon": True}, "no one has played"),
    ],
)
def test_impossible_counts_say_why(counts, facts, reason):
    with pytest.raises(BigTwoError, match=reason):
        Rules().score(Counts(counts, **facts))


@pytest.mark.parametrize("winner", [0, ""])
def test_counts_given_as_hands_are_refused(winner):
    with pytest.raises(BigTwoError, match=r"use Counts, .* Cards\(mask\)"):
        Outcome(remaining=[winner, 3, 4, 8])


def test_masks_that_are_no_counts_are_hands():
    assert Outcome(remaining=[0, 3, 1 << 20, 8]).counts == (0, 2, 1, 1)
    assert Outcome(remaining=map(bt.Cards, [0, 3, 4, 8])).counts == (0, 2, 1, 1)
