import pickle

import pytest
from helpers import cases, played

import bigtwo as bt

DUEL = bt.Rules(players=2, hand_size=13)


@pytest.mark.parametrize("case", cases("endgames.jsonl"))
def test_endgames(case):
    game = bt.Game(bt.Rules.from_dict(case["rules"]), hands=case["hands"], leader=case["leader"])
    assert [bt.solve(game, seat).wins for seat in range(len(game.hands))] == case["forces_win"]


def test_a_solution_has_the_only_winning_move_and_a_line_to_the_end():
    game = played(["3D 2S", "KD"])
    solution = bt.solve(game)
    assert (solution.wins, str(solution.move)) == (True, "2S")
    assert [str(move) for move in solution.line] == ["2S", "pass", "3D"]
    assert game.history == ()
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_finished_hand_is_solved_with_no_move():
    assert bt.solve(played(["3D", "4D"], "3D"), 0) == bt.Solution(True, None, (), 0)


def test_the_answer_is_unknown_when_a_budget_runs_out():
    game = bt.Game("standard", seed=1)
    assert bt.solve(game, nodes=5) == bt.Solution(None, None, (), 5)
    assert bt.solve(bt.Game(bt.Rules(players=2, hand_size=26), 1), seconds=1e-6).wins is None


def test_a_small_table_and_earlier_searches_do_not_change_the_answer():
    games = [bt.Game(DUEL, seed) for seed in range(6)]
    first = [bt.solve(game) for game in games]
    assert [bt.solve(game) for game in games] == first
    assert [bt.solve(game, memory_mb=1).wins for game in games] == [one.wins for one in first]
    assert [bt.solve(game, 1 - game.to_move).wins for game in games] == [
        not one.wins for one in first
    ]


@pytest.mark.parametrize(
    "limit",
    [{"nodes": -1}, {"seconds": 0}, {"seconds": float("nan")}, {"memory_mb": 0}, {"seat": 4}],
)
def test_a_bad_limit_is_named(limit):
    with pytest.raises(bt.BigTwoError, match=next(iter(limit))):
        bt.solve(bt.Game(seed=0), **limit)


def test_a_partition_has_the_fewest_plays():
    plays = bt.partition("3D 4C 5H 6S 7D 7C 8D 9C TH JS KD KS")
    assert [play.kind for play in plays] == ["pair", "straight", "straight"]
    assert len(bt.partition("3D 3C 3H", "singapore")) == 2
    assert bt.partition("") == []


def test_a_lone_joker_has_no_partition():
    rules = bt.Rules(jokers=True)
    assert bt.partition("X1", rules) is None
    assert bt.partition_batch(["X1", "X1 X2", "", "3D 5D"], rules).tolist() == [-1, 1, 0, 2]
