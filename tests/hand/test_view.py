import pickle
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import legal, play_randomly, played
from random_rules import random_rules

import bigtwo as bt

BOMBS = {"bombs": "both", "bombs_out_of_turn": True}


def positions(count):
    rng = random.Random(0)
    for seed in range(count):
        game = play_randomly(bt.Game(random_rules(rng), seed), rng, rng.randrange(60))
        yield game, rng.randrange(game.rules.players)


def assert_uniform(samples, outcomes):
    tally = Counter(samples)
    assert set(tally) == set(outcomes)
    expected, freedom = len(samples) / len(tally), len(tally) - 1
    chi_square = sum((seen - expected) ** 2 / expected for seen in tally.values())
    assert chi_square < freedom + 5 * (2 * freedom) ** 0.5


def test_a_view_shows_the_table_as_its_seat_sees_it():
    view = played(["4D 9D", "JD 5C", "2C 6D", "AD 7D"], "4D JD pass").view()
    assert (view.seat, view.to_move, view.hand) == (3, 3, bt.Cards("AD 7D"))
    assert (str(view.table), view.table_owner, view.passed) == ("JD", 1, (2,))
    assert (view.counts, len(view.unseen)) == ((1, 1, 2, 2), 48)
    assert [str(cards) for cards in view.played] == ["4D", "JD", "", ""]
    assert legal(view) == ["pass", "AD"]


def test_changing_the_hidden_cards_changes_neither_a_view_nor_its_encoding():
    for game, seat in positions(200):
        view = game.view(seat)
        other = view.sample(seed=1).view(seat)
        assert other == view
        assert hash(other) == hash(view)
        assert other.encode().tolist() == view.encode().tolist()
        assert pickle.dumps(other) == pickle.dumps(view)
        assert pickle.loads(pickle.dumps(view)) == view


def test_no_other_seat_can_tell_that_a_bomb_was_offered():
    armed = played(["4D 5D", "6D 7C", "8D TC", "9D 9C 9H 9S 3C 3H"], "4D", **BOMBS)
    unarmed = played(["4D 5D", "6D 7C", "8D TC", "9D 9C 9H KS 3C QH"], "4D", **BOMBS)
    assert (armed.to_move, armed.view().out_of_turn, unarmed.to_move) == (3, True, 1)
    for _ in ("asked", "declined"):
        for seat in range(3):
            assert armed.view(seat) == unarmed.view(seat)
            assert armed.view(seat).encode().tolist() == unarmed.view(seat).encode().tolist()
            assert legal(armed.view(seat)) == legal(unarmed.view(seat))
        armed.play("pass")


def test_only_its_own_seat_sees_a_drawn_card():
    game = played(["3D 9D", "4D"], "3D pass", stock="2S", draw_on_pass="one")
    assert [game.view(seat).history[-1].drawn for seat in (0, 1)] == [None, bt.Cards("2S")]


def test_samples_are_uniform_over_the_deals_that_fit():
    game = play_randomly(bt.Game(seed=4), random.Random(4))
    while sum(game.view(0).counts[1:]) < 4 or game.is_over:
        game.undo()
    view = game.view(0)
    pairs = [int(bt.Cards(cards)) for cards in combinations(view.unseen, view.counts[1])]
    assert 1 < len(pairs) < 2000
    assert_uniform(view.sample_batch(40_000, seed=0)[:, 1].tolist(), pairs)


def test_samples_respect_an_enforced_last_card():
    game = played(["4S 9D KD", "3H 5H", "6D"], "4S 5H", last_card="enforced")
    lower = bt.Cards("3D 3C 3H 3S 4D 4C 4H 5D 5C")
    cards = [int(bt.Cards(card)) for card in lower]
    assert_uniform(game.view(0).sample_batch(9000, seed=0)[:, 1].tolist(), cards)
    assert_uniform([int(game.view(0).sample(seed).hands[1]) for seed in range(900)], cards)


@pytest.mark.parametrize("opening", ["include_lowest", "free"])
def test_samples_give_the_opener_the_lowest_card(opening):
    game = played(["4D", "3H"], leader=None, opening=opening)
    threes = [int(bt.Cards("3" + suit)) for suit in "DCHS"]
    assert_uniform(game.view(0).sample_batch(4000, seed=0)[:, 1].tolist(), threes)


def test_samples_stay_uniform_when_a_seat_has_drawn():
    # Seat 1 opened with 4D, so it was dealt no 3. Its second card was drawn, and may be one.
    options = {"leader": None, "hand_size": 2, "stock": "3D 3C", "draw_on_pass": "one"}
    game = played(["AD 2D", "4D 9C", "8D"], "4D pass AD pass", **options)
    hands = game.view(0).sample_batch(20_000, seed=0)[:, 1]
    threes = np.bitwise_count(hands & np.uint64(15))
    assert threes.max() == 1
    assert threes.mean() == pytest.approx(4 / 47, abs=0.01)


def test_samples_keep_a_face_up_spare_in_its_hand():
    game = bt.Game("three-player", seed=5)
    view = game.view((game.to_move + 1) % 3)
    certain = np.uint64(int(view.known[game.to_move] | "3D"))
    assert np.all(view.sample_batch(500, seed=0)[:, game.to_move] & certain == certain)


def test_a_view_built_from_notes_equals_the_games():
    for game, seat in positions(200):
        view, deal = game.view(seat), game._deal
        if deal.dragon is not None:
            continue
        spares = deal.spares
        if spares and not (game.rules.spare_face_up or spares[0] == seat):
            spares = (spares[0], None)
        noted = bt.View(
            game.rules,
            deal.hands[seat],
            view.history,
            seat=seat,
            starter=game.history[0].seat if game.history else game.to_move,
            drawn=[card for turn in view.history for card in turn.drawn or ()],
            spares=spares,
        )
        assert noted == view


def test_the_present_hand_and_the_moves_are_notes_enough():
    for seed in range(30):
        rules = bt.Rules(jokers=True, hand_size=12) if seed % 2 else bt.Rules()
        game = play_randomly(bt.Game(rules, seed), random.Random(seed), seed)
        if game.is_over:
            game.undo()
        moves = [str(turn.move) for turn in game.history]
        assert bt.View(rules, game.view().hand, moves, seat=game.to_move) == game.view()


def test_a_plain_joker_in_notes_is_the_one_that_fits():
    rules = bt.Rules(players=2, jokers=True)
    view = bt.View(rules, "9D X1 KD", ["5D joker", "9D joker"], leader=1, counts=[3, 3])
    assert [str(turn.move) for turn in view.history] == ["5D X2", "9D X1"]


def test_a_bomb_that_the_seat_kept_need_not_be_noted():
    game = played(["4D 5D", "6D 7C", "8D TC", "9D 9C 9H 9S 3C 3H"], "4D pass 6D", **BOMBS)
    options = {"seat": 3, "leader": 0, "counts": [2, 2, 2, 6]}
    assert bt.View(game.rules, game.hands[3], ["4D", "6D"], **options) == game.view(3)


def test_a_bomb_out_of_turn_does_not_make_the_notes_name_a_wrong_starter():
    game = bt.Game(bt.Rules(**BOMBS), hands=["4C 5C", "3D 6C", "7C 8C", "9D 9C 9H 9S 3C 3H"])
    for move in ("3D", "9D 9C 9H 9S 3C"):
        game.play(move)
    rules, hand, bomb = game.rules, "4C 5C", (3, "9D 9C 9H 9S 3C")
    with pytest.raises(bt.BigTwoError, match="seat 1 or 2 may have opened"):
        bt.View(rules, hand, ["3D", bomb], counts=[2, 2, 2, 6])
    assert bt.View(rules, hand, [(1, "3D"), bomb], counts=[2, 2, 2, 6]) == game.view(0)
    # Seat 0 holds all its cards, and seat 2 would have gone out.
    assert bt.View(rules, hand, ["3D", bomb], counts=[2, 2, 1, 6]).counts == (2, 1, 1, 1)
    with pytest.raises(bt.BigTwoError, match="seat 1 is not next"):
        bt.View(rules, hand, ["3D", bomb], counts=[2, 2, 2, 6], seat=1)


@pytest.mark.parametrize(
    ("moves", "options", "reason"),
    [
        (["3D", "3C"], {"starter": 1}, "seat 2 cannot have held 3C"),
        (["3D", "5H", "4H"], {"starter": 1}, r"move 3 \(seat 3\): 4H does not beat 5H"),
        (["3D", (3, "5H")], {"starter": 1}, "the turn of seat 2, not of seat 3"),
        (["4H"], {"starter": 1}, "the opening play must include 3D"),
        ([], {"starter": 0}, "no deal fits"),
        (["3D", "pass", "pass", "4H"], {"starter": 1}, "does not hold 4H"),
        ([], {"counts": [5, 5, 5, 5]}, "started with 5 cards"),
        ([], {"counts": [13, 20, 20, 20]}, "more cards than the deck"),
        (["3D"], {"starter": 1, "drawn": "2S"}, r"has drawn 0 card\(s\), but 1 are given"),
        ([], {"seat": 4}, "seat must be from 0 to 3"),
        ([], {"leader": 4}, "leader must be from 0 to 3"),
        ([(9, "3D")], {}, "the seat of move 1 must be from 0 to 3, not 9"),
        (["3D", (-1, "4D")], {}, "the seat of move 2 must be from 0 to 3, not -1"),
        (["3D"], {"tribute": (1, 2)}, "no match.tribute"),
        ([], {"spares": "2S"}, "this deal has none"),
        ([], {"starter": 1, "leader": 1}, "not both"),
    ],
)
def test_notes_that_cannot_be_true_are_refused(moves, options, reason):
    with pytest.raises(bt.BigTwoError, match=reason):
        bt.View("standard", [rank + "C" for rank in "3456789TJQKA2"], moves, **options)


@pytest.mark.parametrize(
    ("drawn", "reason"),
    [("", "drawn more cards than are given"), ("3D", "cannot have drawn 3D")],
)
def test_draws_that_cannot_be_true_are_refused(drawn, reason):
    rules = bt.Rules(players=2, hand_size=2, draw_on_pass="one")
    notes = (rules, "4D 5D", ["3D", "pass"])
    assert bt.View(*notes, starter=1, drawn="2S").hand == bt.Cards("4D 5D 2S")
    with pytest.raises(bt.BigTwoError, match=reason):
        bt.View(*notes, starter=1, drawn=drawn)


@pytest.mark.parametrize(
    ("tribute", "error", "reason"),
    [
        ((None, 1), TypeError, "the tribute's loser must be a whole number"),
        ((1, 3), bt.BigTwoError, "the tribute's winner must be from 0 to 2"),
        ((1, 2, "2S", None), bt.BigTwoError, "tribute must be"),
        ("12", TypeError, "tribute must be a list"),
    ],
)
def test_half_a_tribute_is_refused_and_not_ignored(tribute, error, reason):
    rules = bt.Rules(players=3, hand_size=1, match={"tribute": True})
    assert bt.View(rules, "3D", tribute=(1, 2)).seat == 0
    with pytest.raises(error, match=reason):
        bt.View(rules, "3D", tribute=tribute)
