"""`View.from_position`: a position from a real table, without its history."""

import pickle
import random

import pytest
from helpers import legal, play_randomly
from random_rules import random_rules

import bigtwo as bt

at = bt.View.from_position
LOCKED = bt.Rules(passing="locked")
PLACINGS = bt.Rules(play_to_last=True, scoring={"method": "placings"})


def described(game):
    """The view of the seat to move, from what anyone at the table could say."""
    view = game.view()
    plays = [turn for turn in game.history if turn.move]
    table = view.table or bt.Cards()
    return at(
        game.rules,
        view.hand,
        view.counts,
        view.table,
        bt.Cards(sum(map(int, view.played))) - table,
        seat=view.seat,
        table_owner=view.table_owner,
        passed=view.passed,
        order=view.order,
        unplayed=set(range(game.rules.players)) - {turn.seat for turn in plays},
        starter=game.history[0].seat,
        stock_size=view.stock_size,
    )


def test_a_described_position_plays_on_as_the_real_one_does():
    rng, compared = random.Random(1), 0
    for _ in range(400):
        rules = random_rules(rng).replace(reshuffle=False)
        game = play_randomly(bt.Game(rules, rng.getrandbits(32)), rng, rng.randrange(1, 70))
        if game.is_over or game.out_of_turn or not game.history[0].move:
            continue
        if game.view().order and rules.scoring.method != "placings":
            continue
        view = described(game)
        assert view.legal_moves() == game.legal_moves(), rules
        assert (view.unseen, view.passed) == (game.view().unseen, game.view().passed)
        assert view.sample(seed=1).view(view.seat) == view == pickle.loads(pickle.dumps(view))

        twin = view.with_hands(game.hands)
        while not game.is_over and rules.draw_on_pass == "off":
            assert (twin.to_move, legal(twin)) == (game.to_move, legal(game)), rules
            move = rng.choice(game.legal_moves())
            game.play(move)
            twin.play(move)
        # A position does not say what bonuses were earned, or what duty was breached, before it.
        if game.is_over and rules.scoring.method != "indonesian" and game.outcome.liable is None:
            assert twin.payoffs == game.payoffs == rules.score(twin.outcome).payoffs, rules
            compared += 1
    assert compared > 30


def test_by_default_the_seat_before_played_the_table():
    view = at("standard", "9D AS", counts=[2, 2, 1, 1], table="TS", gone="2S 2H")
    assert (view.seat, view.to_move, view.table_owner, view.passed) == (0, 0, 3, ())
    assert (legal(view), view.history) == (["pass", "AS"], ())
    assert len(view.unseen) == 47
    assert not (view.sample_batch(200, seed=0) & int(bt.Cards("2S 2H TS"))).any()


def test_the_owner_and_the_passes_follow_from_each_other():
    view = at("standard", "9D AS", [2, 2, 1, 1], "TS", passed=[3])
    assert view == at("standard", "9D AS", [2, 2, 1, 1], "TS", table_owner=2)
    assert at(bt.Rules(direction="clockwise"), "9D AS", [2, 2, 1, 1], "TS").table_owner == 1


def test_a_locked_seat_is_skipped():
    game = at(LOCKED, "9D AS", [2, 2, 1, 1], "TS", passed=[1]).sample(seed=0)
    game.play("AS")
    assert game.to_move == 2
    game.undo()
    assert (game.to_move, str(game.table)) == (0, "TS")


def test_the_last_card_duty_binds_at_once():
    assert legal(at(bt.Rules(last_card="enforced"), "9D AS", [2, 1, 5, 5])) == ["AS"]


def test_a_seat_with_a_full_hand_has_played_nothing():
    rules = bt.Rules(players=2, hand_size=3, scoring={"unplayed_multiplier": 4})
    game = at(rules, "9D", [1, 3]).sample(seed=0)
    game.play("9D")
    assert game.payoffs == (12, -12)


def test_quads_on_the_table_earn_their_bonus_unless_beaten():
    rules = bt.Rules(players=2, scoring={"method": "indonesian"})
    view = at(rules, "KD KC KH KS 3D", [5, 1], "9D 9C 9H 9S 4D")
    for moves, seat in [(["KD KC KH KS 3D"], 0), (["pass", "5D"], 1)]:
        game = view.with_hands([view.hand, "5D"])
        for move in moves:
            game.play(move)
        assert [owner for owner, _ in game.outcome.unbeaten] == [seat]
        assert game.score() == rules.score(game.outcome)


def test_seats_that_are_out_keep_their_places():
    game = at(PLACINGS, "9D", [1, 0, 0, 2], order=[2, 1]).sample(seed=0)
    game.play("9D")
    assert (game.outcome.order, game.payoffs) == ((2, 1, 0, 3), (1, 3, 5, 0))


def test_plain_jokers_are_different_cards():
    view = at(bt.Rules(jokers=True), "joker 5D", [2, 3, 3, 3], gone="X1")
    assert str(view.hand) == "5D X2"


@pytest.mark.parametrize("name", bt.BOTS)
def test_every_bot_moves(name):
    view = at("standard", "3D 9D AS", [3, 2, 4, 4], "8S", "2S 2H")
    assert bt.bot(name)(view) in view.legal_moves()


def test_advice_uses_the_cards_gone():
    view = at("standard", "3D 2D", [2, 2, 1, 1], gone="2S 2H 2C")
    best = bt.analyze(view, seed=0)[0]
    assert (str(best.move), best.win_chance) == ("2D", 1)


def test_a_game_from_a_position_is_not_saved_as_a_deal(tmp_path):
    with pytest.raises(bt.RecordError, match="starts from a position"):
        bt.save(at("standard", "9D AS", [2, 2, 1, 1]).sample(seed=0), tmp_path / "game.jsonl")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"counts": [3, 2, 1, 1]}, "the hand has 2 cards, but counts gives seat 0 3"),
        ({"counts": [2, 2, 1]}, "need 4 counts"),
        ({"counts": [2, 14, 1, 1]}, "seat 1 has 14 cards, but was dealt 13"),
        ({"counts": [2, 2, 1, 13], "table": "5D"}, "seat 3, with the table, has 14 cards"),
        ({"counts": [2, 0, 1, 1]}, "seat 1 has no cards, so the hand is over"),
        ({"counts": [2, 0, 1, 1], "rules": bt.Rules(play_to_last=True)}, "score is settled"),
        ({"counts": [2, 0, 0, 1], "rules": PLACINGS}, "order must name each seat"),
        ({"counts": [2, 13, 13, 13], "gone": 2**12 - 1}, "make 53 cards, but only 52"),
        ({"hand": "", "counts": [0, 2, 1, 1]}, "the hand has no cards"),
        ({"gone": "AS 3D"}, "AS is in both the hand and the cards gone"),
        ({"table": "5D", "gone": "5D"}, "5D is in both the table and the cards gone"),
        ({"gone": "X1"}, "X1, but the rules have no jokers"),
        ({"table": "5D 6D"}, "5D 6D, is not a play"),
        ({"passed": [1]}, "with no table"),
        ({"table": "5D", "passed": [0]}, "seat 0 is to move"),
        ({"table": "5D", "passed": [1]}, "seat 1 has had no turn since seat 3"),
        ({"table": "5D", "passed": [1, 2, 3]}, "seat 0 leads"),
        ({"table": "5D", "passed": [2], "table_owner": 2}, "seat 2 played the table"),
        ({"unplayed": [1]}, "seat 1 has less than a full hand"),
        ({"stock_size": 47}, "stock_size must be from 0 to 46"),
        ({"seat": 4}, "seat must be from 0 to 3"),
    ],
)
def test_an_impossible_position_says_why(changes, why):
    with pytest.raises(bt.BigTwoError, match=why):
        at(**{"rules": "standard", "hand": "9D AS", "counts": [2, 2, 1, 1]} | changes)
