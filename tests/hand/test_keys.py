"""`key()` is equal only for the same future, and is equal for the same position."""

import contextlib
import pickle
import random

import pytest
from helpers import played
from random_rules import random_rules
from small_games import TooLargeError, fold, small_deal

import bigtwo as bt


def positions(rules, rng):
    """The positions that one small deal reaches from each leader, with all that can follow them."""
    found = []

    def note(game, future):
        found.append((game, hash(future)))
        return hash(future)

    def at_end(game):
        return note(game, str(game.payoffs))

    def at_turn(game, futures):
        return note(game, (game.to_move, *futures.items()))

    deal = small_deal(rules, rng, 6)
    for leader in None, 0, 1:
        game = bt.Game(rules, leader=leader, **deal)
        if not game.is_over:
            game.play(rng.choice(game.legal_moves()), announce=rng.random() < 0.5)
        with contextlib.suppress(TooLargeError):
            fold(game, at_end, at_turn, iter(range(500)))
    return found


def is_a_function(pairs):
    """Whether equal firsts have equal seconds."""
    return len(set(pairs)) == len(dict(pairs))


def sight(game):
    views = [game.view(seat) for seat in range(len(game.hands))]
    turn = [(view.to_move, view.out_of_turn) for view in views]
    trick = (game.table, views[0].table_owner, views[0].passed)
    return game.hands, game.to_move, *turn, trick, views[0].order


def test_equal_keys_have_the_same_moves_and_payoffs_under_any_rules():
    rng, merged = random.Random(1), 0
    for _ in range(150):
        rules = random_rules(rng, full_deck=True)
        found = positions(rules, rng)
        assert is_a_function([(game.key(), future) for game, future in found]), rules
        merged += len(found) - len({game.key() for game, _ in found})

        views = [(game, game.view(rng.randrange(2))) for game, _ in found]
        assert is_a_function([(view.key(), tuple(view.legal_moves())) for _, view in views]), rules
        if rules.draw_on_pass == "off":
            with_hidden = [((v.key(), g.hands, g.to_move), g.key()) for g, v in views]
            assert is_a_function(with_hidden), rules
    assert merged > 2000


@pytest.mark.parametrize("last_card", ["off", "enforced", "liable"])
def test_the_same_position_has_one_key_however_it_was_reached(last_card):
    rng, merged = random.Random(2), 0
    # These rules remember nothing of the past but who is liable, or has just played.
    plain = {"announce": "off", "draw_on_pass": "off", "reshuffle": False, "play_to_last": False}
    # Nor can a leader be stuck, which a view does not show.
    plain |= {"jokers": False, "top_card_finish": True, "banned_last_singles": "", "hand_size": 3}
    for _ in range(60):
        options = random_rules(rng, full_deck=True).to_dict() | plain | {"last_card": last_card}
        rules = bt.Rules.from_dict(options | {"scoring": {}, "match": {}})
        found = [(game, future) for game, future in positions(rules, rng) if not game.is_over]
        if last_card == "liable":
            pairs = [((sight(game), future), game.key()) for game, future in found]
        else:
            pairs = [(sight(game), (game.key(), game.view(0).key())) for game, _ in found]
        assert is_a_function(pairs), rules
        merged += len(pairs) - len(set(pairs))
    assert merged > 200


HANDS = ["3D 9D 9C 9H 9S 4D 5D", "6D 7D"]


@pytest.mark.parametrize(("method", "is_equal"), [("penalty", True), ("indonesian", False)])
def test_a_bonus_earned_is_in_the_key_only_if_it_is_scored(method, is_equal):
    quads = played(HANDS, "9D+9C+9H+9S+3D pass", scoring={"method": method})
    pairs = played(HANDS, "9D+9C pass 9H+9S pass 3D pass", scoring={"method": method})
    assert (quads.key() == pairs.key()) == is_equal
    assert (quads.view(1).key() == pairs.view(1).key()) == is_equal


def test_keys_tell_rules_seats_and_stocks_apart():
    games = [
        played(HANDS),
        played(HANDS, scoring={"double_per_two": True}),
        played(HANDS, stock="2S 2H", draw_on_pass="one"),
        played(HANDS, stock="2H 2S", draw_on_pass="one"),
    ]
    assert len({game.key() for game in games}) == 4
    assert games[0].view(0).key() != games[0].view(1).key()
    assert pickle.loads(pickle.dumps(games[2])).key() == games[2].key()


def test_a_views_key_holds_nothing_hidden():
    rng = random.Random(3)
    for _ in range(200):
        game = bt.Game(random_rules(rng), rng.getrandbits(32))
        for _ in range(rng.randrange(90)):
            if not game.is_over:
                game.play(rng.choice(game.legal_moves()))
        view = game.view(1)
        assert view.sample(seed=0).view(1).key() == view.key(), game.rules
