"""Recorded runs, their columns, and the file that `bigtwo simulate --export` streams."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from command_line import data, mistake
from random_rules import random_rules

import bigtwo as bt

RULES = [*bt.PRESETS.values(), *(random_rules(random.Random(seed)) for seed in range(20))]
COMMAND = [
    sys.executable,
    "-m",
    "bigtwo",
    "simulate",
    "--games",
    str(10**7),
    "--export",
    "g.parquet",
]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


def columns(run):
    return {
        name: [np.asarray(row).tolist() for row in rows] for name, rows in run.to_dict().items()
    }


@pytest.fixture
def parquet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return pytest.importorskip("pyarrow.parquet")


@pytest.mark.parametrize("bots", ["random", "greedy"])
@pytest.mark.parametrize("rules", RULES)
def test_a_recorded_run_replays_move_for_move(rules, bots):
    run = bt.simulate(rules, 12, bots, seed=2, record=True)
    assert np.array_equal(run.payoffs, bt.simulate(rules, 12, bots, seed=2).payoffs)
    assert run.offsets[-1] == len(run.moves) == len(run.seats)
    for index in range(12):
        game, turns = bt.Game(rules, run.game_seed(index)), slice(*run.offsets[index : index + 2])
        assert run.hands[index].tolist() == [int(hand) for hand in game.hands]
        for seat, move in zip(run.seats[turns], run.moves[turns], strict=True):
            assert game.to_move == seat
            game.play(move)
        assert list(game.score().payoffs) == run.payoffs[index].tolist()


def test_threads_and_executors_record_the_same():
    expected = columns(bt.simulate(games=1500, record=True))
    assert columns(bt.simulate(games=1500, threads=5, record=True)) == expected
    with ThreadPoolExecutor(2) as pool:
        assert columns(bt.simulate(games=1500, executor=pool, record=True)) == expected
        assert bt.simulate(games=0, executor=pool, record=True).offsets.tolist() == [0]


def test_a_plain_run_records_nothing():
    run = bt.simulate("two-player", games=3)
    assert (run.hands, run.moves, run.seats, run.offsets) == (None,) * 4
    assert list(run.to_dict()) == ["game", "seed", "turns", "winner", "payoff_0", "payoff_1"]


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("record", [False, True])
def test_a_data_frame_takes_the_columns_as_they_are(library, record):
    run = bt.simulate(games=20, seed=2**64 - 1, record=record)
    frame = pytest.importorskip(library).DataFrame(run.to_dict())
    assert list(frame["seed"]) == [run.game_seed(game) for game in range(20)]
    assert list(frame["payoff_3"]) == run.payoffs[:, 3].tolist()
    if record:
        assert list(frame["moves"][19]) == run.moves[run.offsets[19] :].tolist()


def test_the_exported_file_has_the_columns_of_the_run(parquet):
    report = data("simulate --rules three-player --games 2500 --seed 4 --export g.parquet")
    table, run = (
        parquet.read_table("g.parquet"),
        bt.simulate("three-player", 2500, seed=4, record=True),
    )
    assert parquet.ParquetFile("g.parquet").num_row_groups > 1
    assert table.to_pydict() == columns(run)
    assert report["mean_turns"] == run.turns.mean()
    settings = json.loads(table.schema.metadata[b"bigtwo"])
    assert (bt.Rules.from_dict(settings["rules"]), settings["seed"]) == (run.rules, "4")


def test_an_export_replaces_no_file_and_names_a_missing_folder(parquet, tmp_path):
    (tmp_path / "old.parquet").write_text("mine")
    assert "old.parquet exists" in mistake("simulate --games 1 --export old.parquet")
    assert "nowhere/g.parquet" in mistake("simulate --games 1 --export nowhere/g.parquet")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_export_without_pyarrow_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert '".[parquet]"' in mistake("simulate --games 1 --export g.parquet")
    assert os.listdir() == []


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_file_beyond_the_next_run(parquet, tmp_path, name):
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE) as process:
        try:
            while process.poll() is None and not any(
                path.stat().st_size > 10**5 for path in tmp_path.iterdir()
            ):
                time.sleep(0.05)
            process.send_signal(number := signal.Signals[name])
            assert process.wait(60) == (-number if name == "SIGKILL" else 128 + number)
        finally:
            process.kill()
    if name == "SIGKILL":
        data("simulate --games 1 --export g.parquet")
        os.remove("g.parquet")
    assert os.listdir() == []


@posix_only
def test_a_failed_write_names_the_file_and_leaves_none(parquet):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))

    failed = subprocess.run(COMMAND, preexec_fn=limit, capture_output=True, text=True, timeout=100)
    assert failed.returncode != 0
    assert "g.parquet" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert os.listdir() == []
