from itertools import combinations

import pytest
from helpers import cases

import bigtwo as bt


def start(case):
    rules = bt.Rules.from_dict(case["rules"])
    return bt.Game(rules, hands=case["hands"], stock=case.get("stock", ()), leader=case["leader"])


@pytest.mark.parametrize("case", cases("combinations.jsonl"))
def test_combinations(case):
    rules = bt.Rules.from_dict(case["rules"])
    if "kind" in case:
        move = rules.classify(case["cards"])
        assert (move and move.kind) == case["kind"]
        return
    for first, later in combinations(case.get("descending") or case["unordered"], 2):
        assert rules.beats(first, later) == ("descending" in case)
        assert not rules.beats(later, first)


@pytest.mark.parametrize("case", cases("positions.jsonl"))
def test_positions(case):
    game = start(case)
    for move in case["moves"]:
        game.play(move)
    assert game.to_move == case["to_move"]
    assert [str(move) for move in game.legal_moves()] == case["legal"]


@pytest.mark.parametrize("case", cases("games.jsonl"))
def test_games(case):
    game = start(case)
    for seat, count, checksum, move in case["turns"]:
        moves = game.legal_moves()
        assert (game.to_move, len(moves), sum(map(int, moves)) % 1000003) == (seat, count, checksum)
        game.play(move)
    assert game.is_over
    assert (list(game.outcome.order), game.outcome.liable) == (case["order"], case["liable"])
    score = game.score()
    assert (list(score.points), list(score.payoffs)) == (case["points"], case["payoffs"])


@pytest.mark.parametrize("case", cases("perft.jsonl"))
def test_perft(case):
    game = bt.Game(case["preset"], hands=case["hands"])
    assert [bt.perft(game, depth) for depth in range(8)] == [1, *case["perft"]]
