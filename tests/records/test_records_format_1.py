"""Files of format 1, which every release must open. Neither they nor these answers may change.

A match's record is checked against its seed, so these also pin how a seed deals a match.
"""

from helpers import DATA

import bigtwo as bt

SAMPLES = DATA / "records"


def test_a_finished_hand():
    game = bt.load(SAMPLES / "1-game.jsonl")
    assert (game.rules, game.seed, len(game.history)) == (bt.Rules(), 7, 65)
    assert game.outcome == bt.Outcome(["", "3H 4C", "6C", "5H"], last_play="8H")
    assert game.score().payoffs == (4, -4, 0, 0)


def test_a_match_that_waits_for_the_card_given_back():
    match = bt.load(SAMPLES / "1-match.jsonl")
    assert (match.seed, match.names) == (2**64 - 1, ("阿明", "greedy 1", "greedy 2"))
    assert (match.decision, match.to_move, match.tribute) == ("give_back", 1, bt.Cards("2H"))
    assert (match.dealer, match.exposed_card) == (2, bt.Cards("QC"))
    assert [row.halved for row in match.sheet] == [1, None, None]
    assert [row.outcome.missed_announcements for row in match.sheet] == [(1,)] * 3
    assert match.totals == (-1, -10, -4)


def test_a_finished_match_with_its_own_scoring_and_a_dragon():
    match = bt.load(SAMPLES / "1-own-scoring.jsonl")
    assert (match.is_over, match.totals, match.winners) == (True, (1, 1, 0), (0, 1))
    assert match.games[1].history == ()


def test_hands_with_reshuffles_a_bomb_out_of_turn_and_a_tribute():
    seeded, ordered, bombed, paid = bt.load_all(SAMPLES / "1-many.jsonl")
    assert (seeded.hands[0], seeded.stock) == (bt.Cards("3D 4D 5D 6D KS X1"), ("7D",))
    assert (ordered.hands[0], ordered.stock) == (bt.Cards("4D 5D 6D 7D KS X1"), ("3D",))
    assert (bombed.history[-1].out_of_turn, bombed.to_move) == (True, 0)
    assert [str(hand) for hand in paid.hands] == ["", "4D", "3S"]
