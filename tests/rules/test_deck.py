"""The option `deck`: the other cards exist nowhere."""

from collections import Counter

import numpy as np
import pytest

import bigtwo as bt
from bigtwo import Cards, Counts, Outcome, Rules
from bigtwo.envs import Actions

TINY = bt.PRESETS["tiny"]
DECK = Cards("3D 3C 4D 4C 5D 5C 2H 2S")
MIDDLE = Rules(players=2, hand_size=2, deck="5D 5S 6D 7C 9D 9H")


def test_a_deck_is_read_from_any_notation():
    assert Rules(players=2, deck="♠2 ♥2 10d, 3D").deck == "3D TD 2H 2S"


@pytest.mark.parametrize(
    ("players", "cards", "jokers", "hand", "spares"),
    [(2, 8, False, 4, 0), (3, 8, False, 2, 2), (3, 8, True, 3, 1), (2, 40, False, 17, 0)],
)
def test_an_unset_hand_size_is_the_usual_one_or_a_share_of_the_deck(
    players, cards, jokers, hand, spares
):
    game = bt.Game(Rules(players=players, deck=Cards(2**cards - 1), jokers=jokers), seed=0)
    assert sorted(map(len, game.hands)) == [hand] * (players - 1) + [hand + spares]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"deck": "3D 4D 5D 6D joker"}, "deck must have no joker"),
        ({"deck": "3D 4D 5D"}, "more than the deck's 3 cards"),
        ({"deck": "3D 4D 5D 6D", "hand_size": 2}, "more than the deck's 4 cards"),
        ({"deck": "3D 3D"}, "deck must be cards"),
    ],
)
def test_bad_decks_are_refused(options, reason):
    with pytest.raises(bt.RulesError, match=reason):
        Rules(**options)


def test_naming_all_the_cards_changes_no_deal_and_no_action():
    rules = Rules(deck=Cards(2**52 - 1))
    assert bt.Game(rules, 7).hands == bt.Game("standard", 7).hands
    assert list(Actions(rules)) == list(Actions())


def test_seeds_give_every_deal_about_equally_often():
    seen = Counter(bt.Game(TINY, seed).hands for seed in range(28_000))
    assert set(seen) == {game.hands for game, _ in bt.deals(TINY)}
    # About five standard deviations above the mean of 559.
    assert sum((count - 50) ** 2 / 50 for count in seen.values()) < 730


def test_views_and_samples_have_only_the_decks_cards():
    view = bt.Game(TINY, 1).view()
    assert view.unseen == DECK - view.hand
    assert bt.View(TINY, view.hand, seat=view.seat) == view
    late = bt.View.from_position(TINY, "3D 2H", [2, 2], gone="3C 4D")
    for each in view, late:
        for hands in each.sample_batch(50, seed=0), each.sample_weighted(50, seed=0)[0]:
            assert Cards(int(np.bitwise_or.reduce(hands, axis=None))) <= DECK


@pytest.mark.parametrize(
    "call",
    [
        lambda: bt.Game(TINY, hands=["3D", "9D"]),
        lambda: bt.Game(TINY, hands=["3D", "4D"], stock="9D"),
        lambda: bt.View(TINY, "3D 4D 9D"),
        lambda: bt.View.from_position(TINY, "9D", [1, 1]),
        lambda: TINY.moves("9D"),
        lambda: TINY.moves_batch([int(Cards("9D"))]),
        lambda: bt.partition("9D", TINY),
        lambda: TINY.score(Outcome(["", "9D"])),
        lambda: TINY.score(Counts([0, 1], last_play="9D")),
    ],
)
def test_a_card_outside_the_deck_is_refused(call):
    with pytest.raises(bt.BigTwoError, match="9D, but that is not in the rules' deck"):
        call()


def test_a_card_outside_the_deck_is_no_play():
    nine, three = ([int(Cards(card))] for card in ("9D", "3D"))
    assert TINY.classify("9D") is None
    assert not TINY.beats("9D", "3D")
    assert TINY.beats_batch(nine, three).tolist() == [False]
    with pytest.raises(bt.IllegalMoveError, match="cannot have held 9D"):
        bt.View(TINY, "4D 5D 2S", ["9D"])


def test_the_highest_and_the_lowest_card_are_those_of_the_deck():
    game = bt.Game(MIDDLE.replace(top_card_finish=False), hands=["9H", "5D"], leader=0)
    assert game.legal_moves() == [bt.PASS]
    doubling = {"double_for_holding": ["top_card"], "double_for_finish": ["lowest_card"]}
    rules = MIDDLE.replace(scoring=doubling)
    assert rules.score(Outcome(["", "9H"], last_play="5D")).points == (0, 4)
    assert rules.score(Outcome(["", "9D"], last_play="5S")).points == (0, 1)
    assert rules.score(Counts([0, 1], last_play="5S", top_card=[1], twos=[0, 0])).points == (0, 2)
    with pytest.raises(bt.BigTwoError, match="top_card="):
        rules.score(Counts([0, 1], last_play="5S", twos=[0, 0]))


def test_a_match_shows_only_the_decks_cards_and_its_record_opens(tmp_path):
    match, shown = bt.Match(TINY.replace(match={"round_length": 2}), seed=0), set()
    for hands in range(1, 60):
        shown.add(str(match.run(["greedy"] * 2, hands).exposed_card))
    assert shown == set(DECK)
    bt.save(match, tmp_path / "match.jsonl")
    assert bt.load(tmp_path / "match.jsonl").sheet == match.sheet


def test_only_the_decks_plays_have_numbers():
    assert len(Actions(TINY)) == 1 + 8 + 4


@pytest.mark.parametrize("name", bt.BOTS)
def test_every_bot_plays_a_small_deck(name):
    assert bt.arena([name, "random"], TINY, deals=20).hands == 40


def test_no_house_rule_is_drawn_that_the_deck_could_never_meet():
    drawn = {bt.draw_house_rule(MIDDLE, seed=seed).name for seed in range(200)}
    assert drawn.isdisjoint({"twos-double", "quads-bomb", "no-flush", "dragon"})
    assert "jokers" in drawn
