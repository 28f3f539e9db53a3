"""One checker for random hands under every preset and under random valid rules."""

import pickle
import random

import pytest
from random_rules import random_rules

import bigtwo as bt
from bigtwo import _core

RULES = {
    **bt.PRESETS,
    **{f"random-{seed}": random_rules(random.Random(seed)) for seed in range(150)},
}
every_rule_set = pytest.mark.parametrize("rules", RULES.values(), ids=RULES)


def snapshot(game):
    views = [game.view(seat) for seat in range(game.rules.players)]
    return game.hands, game.stock, game.to_move, game.legal_moves(), game.outcome, views


def check_cards(game):
    places = [*game.hands, *game.view(0).played, bt.Cards(game.stock)]
    deck = bt.Cards(game.rules.deck or 2**52 - 1) | ("X1 X2" if game.rules.jokers else "")
    assert (sum(map(int, places)), sum(map(len, places))) == (int(deck), len(deck))


def check_score(game):
    scoring, outcome = game.rules.scoring, game.outcome
    fines = scoring.announce_fine * len(outcome.missed_announcements)
    if scoring.settlement == "none":
        assert game.score().payoffs == tuple(-points for points in game.score().points)
    elif scoring.method in ("penalty", "indonesian", "single_loser"):
        assert sum(game.score().payoffs) == -fines
    else:
        assert sum(game.score().payoffs) >= -fines + (outcome.winner is not None)


@every_rule_set
def test_a_random_hand_keeps_the_invariants(rules):
    rng = random.Random(0)
    game = bt.Game(rules, seed=1)
    while not game.is_over:
        assert len(game.history) < 3000
        check_cards(game)
        move, announce = rng.choice(game.legal_moves()), rng.random() < 0.7
        if rng.random() < 0.1:
            before, copy = snapshot(game), game.copy()
            assert snapshot(pickle.loads(pickle.dumps(game))) == before
            game.play(move, announce=announce)
            assert snapshot(copy) == before
            assert game.undo() == move
            assert snapshot(game) == before
        game.play(move, announce=announce)
    check_cards(game)
    check_score(game)
    assert snapshot(pickle.loads(pickle.dumps(game))) == snapshot(game)


@every_rule_set
def test_simulate_and_game_follow_the_same_rules(rules):
    names = ["random", "greedy", "random", "heuristic"][: rules.players]
    run = bt.simulate(rules, 3, names, seed=2)
    for index in range(3):
        game = bt.Game(rules, run.game_seed(index))
        bots = [bt.bot(name, _core.derive_seed(game.seed, seat)) for seat, name in enumerate(names)]
        while not game.is_over:
            game.play(bots[game.to_move](game.view()))
        assert len(game.history) == run.turns[index]
        assert (*game.outcome.order, -1)[0] == run.winner[index]
        assert game.score().payoffs == tuple(run.payoffs[index])
