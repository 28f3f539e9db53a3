"""The rarer options of the deal, the combinations and the turns, each as a table would meet it."""

import pytest
from helpers import legal, played

import bigtwo as bt

ALL_RUNS = {"low_straights": [], "high_straights": ["A2345=23456", "JQKA2=QKA23=KA234"]}


@pytest.mark.parametrize(
    ("options", "sizes", "stock"), [({"players": 3}, [17] * 3, 1), ({"jokers": True}, [13] * 4, 2)]
)
def test_unused_spares_are_a_stock_that_no_seat_sees(options, sizes, stock):
    game = bt.Game(bt.Rules(spares="unused", **options), seed=3)
    assert ([len(hand) for hand in game.hands], len(game.stock)) == (sizes, stock)
    view = game.view()
    assert not any(view.known)
    assert bt.View(game.rules, view.hand, seat=view.seat) == view
    assert len({view.sample(seed).stock for seed in range(20)}) > 5


def test_unused_spares_may_be_drawn():
    game = bt.Game(bt.Rules(players=3, spares="unused", draw_on_pass="one"), seed=3)
    (spare,) = game.stock
    game.play(game.legal_moves()[0])
    seat = game.to_move
    game.play("pass")
    assert (spare in game.hands[seat], game.stock) == (True, ())


def test_a_record_with_spares_does_not_open_under_rules_that_give_none(tmp_path):
    path = tmp_path / "game.jsonl"
    bt.save(bt.Game("three-player", seed=3), path)
    path.write_text(path.read_text().replace('"to_lowest"', '"unused"', 1))
    with pytest.raises(bt.RecordError, match="spare cards"):
        bt.load(path)


def test_each_run_round_the_corner_adds_its_straights_to_the_deck():
    kinds = [move.kind for move in bt.Rules(**ALL_RUNS).moves((1 << 52) - 1)]
    assert (kinds.count("straight"), kinds.count("straight_flush")) == (13 * 1020, 13 * 4)


def test_a_joker_takes_the_deciding_card_of_any_run_on_its_level():
    rules = bt.Rules(jokers=True, deciding_card="last", **ALL_RUNS)
    # As JQKA2 the 2D would decide. As QKA23 the joker does, and is the 3S.
    assert rules.beats("QD KC AH 2D X1", "JD QC KH AS 2H")
    assert not rules.replace(deciding_card="two").beats("QD KC AH 2D X1", "JD QC KH AS 2H")


@pytest.mark.parametrize(("deciding_card", "points"), [("by_level", 2), ("two", 2), ("last", 1)])
def test_a_finish_is_ranked_by_the_2_only_where_that_is_the_deciding_card(deciding_card, points):
    scoring = {"double_for_finish": ["deciding_two"]}
    hands = ["KD AC 2D 3S 4S", "5D"]
    game = played(hands, "KD+AC+2D+3S+4S", deciding_card=deciding_card, scoring=scoring, **ALL_RUNS)
    assert game.score().points == (0, points)


def test_a_royal_flush_stays_on_top_when_straight_flushes_go_by_suit():
    rules = bt.Rules(straight_flush="royal_above_quads", straight_flush_order="suit_first")
    assert rules.beats("3S 4S 5S 6S 7S", "9H TH JH QH KH")
    assert rules.beats("TD JD QD KD AD", "9S TS JS QS KS")


def test_highest_single_refuses_a_lower_single_and_makes_no_one_liable():
    game = played(["4C 9C", "5C 8C KC", "6C"], "4C", last_card="highest_single")
    with pytest.raises(bt.IllegalMoveError, match="the highest, KC"):
        game.play("8C")
    game.play("pass")
    game.play("6C")
    assert (game.outcome.winner, game.outcome.liable) == (2, None)


@pytest.mark.parametrize(("move", "may_hold_more"), [("5H", False), ("pass", True)])
def test_under_highest_single_only_a_single_shows_what_a_seat_lacks(move, may_hold_more):
    game = played(["4S 9D KD", "3H 5H", "6D"], f"4S {move}", last_card="highest_single")
    hands = game.view(0).sample_batch(200, seed=0)[:, 1]
    assert (int(hands.max()) > int(bt.Cards("5H"))) == may_hold_more


def test_a_banned_single_cannot_go_out_but_a_pair_of_them_can():
    banned = {"banned_last_singles": "2D 2C 2H 2S"}
    game = played(["3D 4D", "2H"], "3D", **banned)
    with pytest.raises(bt.IllegalMoveError, match="2H may not be played alone as the last card"):
        game.play("2H")
    assert legal(played(["2D 2C", "3D"], **banned)) == ["2D", "2C", "2D 2C"]


def test_a_leader_who_passed_holds_a_banned_card_in_every_sample():
    game = played(["2H", "3D 4D", "5D"], "pass", banned_last_singles="2H", top_card_finish=False)
    hands = game.view(1).sample_batch(200, seed=0)[:, 0]
    assert {str(bt.Cards(int(hand))) for hand in hands} == {"2H", "2S"}


def test_the_house_rule_of_the_highest_single_may_replace_that_option():
    rules = bt.Rules.preset("pusoy-dos", last_card="highest_single")
    drawn = {bt.draw_house_rule(rules, ["play"], seed).name for seed in range(60)}
    assert "highest-single" in drawn


@pytest.mark.parametrize(
    ("last_card", "breaches"),
    [("liable", ["pass", "5C", "8C"]), ("liable_singles", ["5C", "8C"]), ("off", [])],
)
def test_a_game_knows_which_moves_breach_the_duty(last_card, breaches):
    game = played(["4C 9C", "5C 8C KC", "6C"], "4C", last_card=last_card)
    assert [move for move in legal(game) if game._is_breach(move)] == breaches
