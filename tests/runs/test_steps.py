"""Recorded hands as steps."""

import random
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import play_randomly
from random_rules import random_rules

import bigtwo as bt

ARRAYS = {"all_hands": True, "move_features": True, "history": 4, "keys": True}
BY_TABLE = "seat", "observation", "all_hands", "history_moves", "history_seats", "keys"


def row_of(step, row):
    moves = slice(*step.offsets[row : row + 2])
    arrays = [getattr(step, name)[row] for name in BY_TABLE]
    return [each.tobytes() for each in (*arrays, step.moves[moves], step.move_features[moves])]


def decisions(steps):
    return [
        (row_of(step, row), int(step.moves[step.offsets[row] + action]), tuple(payoffs[row]))
        for step, actions, payoffs in steps
        for row, action in enumerate(actions)
    ]


def slowly(game, payoffs=None, skip_forced=False):
    """The same, from an environment that is set up anew for each turn."""
    game, found, payoffs = game.copy(), [], payoffs or game.score().payoffs
    env = bt.BatchEnv(game.rules, auto_reset=False, **ARRAYS)
    while game.history:
        move, step = game.undo(), env.reset(games=[game])
        if len(step.moves) > skip_forced:
            found.append((row_of(step, 0), int(move), tuple(payoffs)))
    return found[::-1]


def games_of(run):
    for index in range(len(run)):
        game = bt.Game(run.rules, run.game_seed(index))
        for move in run.moves[run.offsets[index] : run.offsets[index + 1]].tolist():
            game.play(move)
        yield game


@pytest.mark.parametrize("seed", range(30))
def test_each_row_is_what_an_environment_showed_under_any_rules(seed):
    run, skips = bt.simulate(random_rules(random.Random(seed)), 4, seed=seed, record=True), seed % 2
    steps = [*run.steps(tables=23, skip_forced=bool(skips), **ARRAYS)]
    expected = [each for game in games_of(run) for each in slowly(game, skip_forced=skips)]
    assert decisions(steps) == expected
    assert skips or all(len(actions) == 23 for _, actions, _ in steps[:-1])


def test_the_rows_are_in_the_order_of_the_runs_moves_and_a_hand_has_one_number():
    run = bt.simulate("hong-kong", 1500, record=True)
    steps = [*run.steps()]
    made = np.concatenate([step.moves[step.offsets[:-1] + actions] for step, actions, _ in steps])
    assert (made == run.moves).all()
    assert (np.concatenate([each[2] for each in steps]) == run.payoffs.repeat(run.turns, 0)).all()
    _, sizes = np.unique(np.concatenate([step.tables for step, *_ in steps]), return_counts=True)
    assert sizes.tolist() == run.turns[run.turns > 0].tolist()


def test_a_run_with_no_record_is_refused_at_once():
    with pytest.raises(bt.BigTwoError, match="record=True"):
        bt.simulate(games=1).steps()


def exported(path, games, *flags):
    command = "simulate", "--games", str(games), "--export", path, *flags
    subprocess.run([sys.executable, "-m", "bigtwo", *command], check=True, capture_output=True)
    return path


def test_an_export_gives_the_steps_of_its_run(tmp_path):
    path = exported(tmp_path / "games", 9, "--rules", "taiwan", "--seed", "3")
    run = bt.simulate("taiwan", 9, seed=3, record=True)
    assert decisions(bt.load_steps(path, **ARRAYS)) == decisions(run.steps(**ARRAYS))


def test_an_arenas_export_and_its_records_give_the_same_steps(tmp_path):
    save, export = tmp_path / "hands.jsonl", tmp_path / "hands.parquet"
    bt.arena(["random", "greedy", "heuristic"], "three-player", 2, save=save, export=export)
    expected = [each for game in bt.load_all(save) for each in slowly(game)]
    assert decisions(bt.load_steps(export, **ARRAYS)) == expected
    assert decisions(bt.load_steps(save, **ARRAYS)) == expected


def test_records_may_mix_rules_matches_own_scoring_and_hands_in_play(tmp_path):
    match = bt.Match("three-player", 1, scorer=lambda outcome: [7, 8, -15])
    match.run(["random"] * 3, hands=2)
    games = [play_randomly(bt.Game(seed=2), random.Random(0), turns) for turns in (5, 999)]
    bt.save([match, *games], tmp_path / "all.jsonl")
    expected = [each for game in match.games[:2] for each in slowly(game, (7, 8, -15))]
    found = decisions(bt.load_steps(tmp_path / "all.jsonl", **ARRAYS))
    assert found == expected + slowly(games[1])


def test_a_hand_that_was_halved_later_has_the_payoffs_that_it_was_played_for(tmp_path):
    match = bt.Match(bt.Rules(match={"halve_every": 2}), 1).run(["random"] * 4, hands=3)
    assert any(row.halved is not None for row in match.sheet)
    bt.save(match, tmp_path / "match.jsonl")
    expected = [each for game in match.games[:3] for each in slowly(game)]
    assert decisions(bt.load_steps(tmp_path / "match.jsonl", **ARRAYS)) == expected


def changed(table, name, change):
    values = change(table[name].to_pylist())
    column = pa.array(values, table[name].type)
    return table.set_column(table.column_names.index(name), name, column)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda table: table.replace_schema_metadata(), "metadata"),
        (lambda table: table.drop_columns("payoff_2"), "payoff_2"),
        (
            lambda table: changed(table, "seed", lambda seeds: seeds[::-1]),
            "of game 0 is not a legal",
        ),
        (lambda table: changed(table, "seed", lambda seeds: [None, *seeds[1:]]), "null"),
        (lambda table: changed(table, "moves", lambda all: [m[:-1] for m in all]), "before it is"),
        (lambda table: changed(table, "moves", lambda all: [[*m, 0] for m in all]), "not a legal"),
        (lambda table: changed(table, "moves", lambda all: [[2**60]] * 4), "no cards"),
    ],
)
def test_a_damaged_export_is_refused(tmp_path, damage, reason):
    run = pq.read_table(exported(tmp_path / "run", 4))
    pq.write_table(damage(run), tmp_path / "damaged")
    with pytest.raises(bt.RecordError, match=reason):
        list(bt.load_steps(tmp_path / "damaged"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no getrusage")
def test_memory_does_not_grow_with_the_export(tmp_path):
    script = """
import resource, sys, bigtwo as bt
for path in sys.argv[1:]:
    sum(1 for _ in bt.load_steps(path))
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    paths = [exported(tmp_path / str(games), games) for games in (32_000, 160_000)]
    small, large = map(int, subprocess.check_output([sys.executable, "-c", script, *paths]).split())
    assert large < 1.25 * small
