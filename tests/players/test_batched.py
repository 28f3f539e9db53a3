import numpy as np
import pytest
from command_line import data
from outside_players import highest_mask, highest_masks

import bigtwo as bt


def first_moves(step):
    return np.zeros(len(step.seat), int)


@pytest.mark.parametrize(
    "rules", ["standard", "two-player", "bu-bu-gao-sheng", bt.Rules(players=3, jokers=True)]
)
def test_a_batched_player_gets_the_numbers_of_its_plain_twin(rules):
    others = ["random", "heuristic", "greedy"][: bt.Game(rules).rules.players - 1]
    result = bt.arena([bt.Batched(highest_masks, tables=5), *others], rules, deals=12)
    twin = bt.arena([highest_mask, *others], rules, deals=12)
    assert np.array_equal(result.payoffs, twin.payoffs)
    assert (result.win_rate, result.names[0]) == (twin.win_rate, "highest_masks")
    assert min(result.seconds_per_move) > 0


def test_each_player_gets_its_own_tables_and_arrays_as_a_view_would_give_them():
    seen = {"many": [], "one": []}

    def noting(where):
        def function(step):
            assert (step.all_hands, step.history_moves.shape[1]) == (None, 3)
            assert len(step.move_features) == len(step.moves)
            rows = zip(step.observation, step.history_moves, strict=True)
            seen[where].append(
                [observation.tobytes() + last.tobytes() for observation, last in rows]
            )
            return highest_masks(step)

        return bt.Batched(function, tables=4, move_features=True, history=3)

    def plain(step):
        assert step.move_features is step.history_moves is None
        return highest_masks(step)

    side_by_side = bt.arena([noting("many"), bt.Batched(plain)], "two-player", deals=8)
    in_turn = bt.arena([noting("one"), highest_mask], "two-player", deals=8)
    assert np.array_equal(side_by_side.payoffs, in_turn.payoffs)
    assert max(map(len, seen["one"])) == max(map(len, seen["many"])) == 4
    many, one = (sorted(row for step in steps for row in step) for steps in seen.values())
    assert many == one


def test_a_batched_player_sits_in_a_comparison_a_tournament_and_a_match():
    def figures(player):
        return (
            bt.compare(player, "greedy", player, "three-player", deals=4).mean_payoff,
            bt.tournament({"mine": player, "other": "random"}, deals=3),
            bt.Match(seed=1).run([player] * 4, hands=1).totals,
        )

    assert figures(bt.Batched(highest_masks)) == figures(highest_mask)


@pytest.mark.parametrize(
    ("function", "error", "reason"),
    [
        (lambda step: np.diff(step.offsets), bt.IllegalMoveError, "moves are numbered 0 to"),
        (lambda step: first_moves(step) - 1, bt.IllegalMoveError, "the action is -1"),
        (lambda step: [0] * 99, bt.BigTwoError, "actions must have shape"),
        (lambda step: first_moves(step) / 1, bt.BigTwoError, "whole numbers"),
        (lambda step: 1 / 0, bt.BigTwoError, "raised ZeroDivisionError"),
    ],
)
def test_a_bad_answer_says_how_to_repeat_the_hand(function, error, reason):
    with pytest.raises(error, match=rf"<lambda> in seat 0 .*{reason}.*Game\(rules, seed=\d"):
        bt.arena([bt.Batched(function), "greedy"], "two-player", deals=9)
    with pytest.raises((error, TypeError, ZeroDivisionError)):
        bt.Batched(function)(bt.Game(seed=1).view())


@pytest.mark.parametrize("preset", ["three-player", "bu-bu-gao-sheng"])
def test_every_way_of_playing_gives_the_same_files(preset, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")

    def mine(view):
        return highest_mask(view)

    players = [mine, bt.Batched(highest_masks)]
    players[1].name = "mine"
    others, tables, records = ["random"] * (bt.PRESETS[preset].players - 1), [], []
    for number, player in enumerate([*players, "greedy"]):
        export, save = tmp_path / f"{number}.parquet", tmp_path / f"{number}.jsonl"
        names = bt.arena([player, *others], preset, deals=5, export=export).names
        bt.arena([player, *others], preset, deals=5, save=save)
        rows = parquet.read_table(export).to_pylist()
        tables.append(sorted(rows, key=lambda row: (row["game"], row["line_up"])))
        records.append(save.read_text())
        for row, game in zip(tables[-1], bt.load_all(save), strict=True):
            assert row["moves"] == [int(turn.move) for turn in game.history]
            assert row["seats"] == [turn.seat for turn in game.history]
            assert (row["seed"], row["payoff_1"]) == (game.seed, game.score().payoffs[1])
            assert row["hand_1"] == int(bt.Game(preset, game.seed).hands[1])
            assert row[f"player_{row['line_up']}"] == names[0]
    assert (tables[0], records[0]) == (tables[1], records[1])


def test_the_command_exports_and_saves_at_once(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    files = f"--export '{tmp_path}/games.parquet' --save '{tmp_path}/hands.jsonl'"
    data(f"arena greedy random --rules two-player --deals 3 {files}")
    assert parquet.read_metadata(tmp_path / "games.parquet").num_rows == 6
    assert len(list(bt.load_all(tmp_path / "hands.jsonl"))) == 6


def test_a_huge_action_is_an_illegal_move():
    with pytest.raises(bt.IllegalMoveError, match="huge number"):
        bt.Batched(lambda step: [2**70])(bt.Game(seed=1).view())
