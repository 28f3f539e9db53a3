import csv
import errno
import os
import shutil
import signal

import pytest
from command_line import data, mistake, output, run, started
from helpers import DATA

import bigtwo as bt

torch = pytest.importorskip("torch")

FLAGS = "--width 16 --imitate 128 --every 700 --device cpu"
SMALL = f"{FLAGS} --rules two-player --set hand_size=5"


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def log(folder):
    with (folder / "log.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, output(f"train '{folder}' --hands 2500 {SMALL}")


def test_a_short_training_from_nothing_beats_heuristic(tmp_path):
    report = data(f"train '{tmp_path}' --rules patwa-2026 --imitate 15000 --hands 20000")
    players = [f"'neural:weights={report['weights']}'", *["heuristic"] * 3]
    result = data(f"arena {' '.join(players)} --rules patwa-2026 --deals 1000")
    assert result["players"][0]["payoff_interval"][0] > 0


def test_reinforcement_alone_learns(tmp_path):
    flags = "--rules patwa-2026 --against greedy --width 16 --imitate 0"
    first = data(f"train '{tmp_path}' {flags} --hands 1")["log"][-1]
    last = data(f"train '{tmp_path}' {flags} --hands 12000")["log"][-1]
    assert last["gain_low"] > 1
    assert last["payoff_low"] > first["payoff"]


def test_each_report_is_printed_and_logged(finished):
    folder, printed = finished
    rows = log(folder)
    assert [row["hands"] for row in rows] == ["896", "1664", "2432", "2816"]
    for row, line in zip(rows, printed.splitlines(), strict=False):
        assert f"{float(row['payoff']):+.2f} a hand against heuristic" in line
    assert rows[0]["gain"] == ""
    for row in rows[1:]:
        assert float(row["gain_low"]) <= float(row["gain"]) <= float(row["gain_high"])
        assert f"{float(row['gain']):+.2f} on the last report" in printed
    assert printed.endswith(f"{folder / 'weights.safetensors'}\n")


def test_every_report_keeps_its_snapshot(finished):
    names = {path.name for path in finished[0].glob("snapshot-*")}
    assert names == {f"snapshot-{row['hands']}.safetensors" for row in log(finished[0])}


def hold_open(monkeypatch, name, is_held):
    """As Windows does while another program has the file open."""
    replace = os.replace

    def refuse(draft, target):
        if target.endswith(name) and os.path.exists(target) and is_held():
            raise PermissionError(errno.EACCES, "Access is denied", draft)
        replace(draft, target)

    monkeypatch.setattr(os, "replace", refuse)


@pytest.mark.parametrize("name", ["log.csv", "weights.safetensors", "checkpoint.pt"])
def test_a_file_that_is_open_for_a_while_is_saved_later(finished, tmp_path, monkeypatch, name):
    hold_open(monkeypatch, name, lambda: len([*tmp_path.glob("snapshot-*")]) == 1)
    code, _, err = run(f"train '{tmp_path}' --hands 2500 {SMALL}")
    assert (code, err.count("\n")) == (0, 1)
    assert f"{name} (Access is denied): trying again" in err
    assert (weights(tmp_path), len(log(tmp_path))) == (weights(finished[0]), 4)


@pytest.mark.parametrize(("name", "code"), [("log.csv", 0), ("weights.safetensors", 2)])
def test_the_same_command_writes_a_file_that_was_open_at_the_end(tmp_path, monkeypatch, name, code):
    line = f"train '{tmp_path}' --hands 1 {SMALL}"
    with monkeypatch.context() as patch:
        hold_open(patch, name, lambda: True)
        ended, _, err = run(line)
    assert (ended, "run the same command again" in err) == (code, True)
    output(line)
    assert weights(tmp_path) == (tmp_path / "snapshot-64.safetensors").read_bytes()
    assert len(log(tmp_path)) == 1


def test_pytorch_refuses_nondeterministic_kernels_while_it_learns(tmp_path, monkeypatch):
    modes, grad = [], torch.autograd.grad

    def noted(*arguments):
        modes.append(torch.get_deterministic_debug_mode())
        return grad(*arguments)

    monkeypatch.setattr(torch.autograd, "grad", noted)
    output(f"train '{tmp_path}' --hands 1 {SMALL}")
    assert (modes, torch.get_deterministic_debug_mode()) == ([2], 0)


def test_a_killed_run_resumes_and_ends_as_one_that_was_not(finished, tmp_path):
    line = f"train '{tmp_path}' --hands 2500 {SMALL}"
    with started(line) as process:
        assert b"896 hands" in process.stdout.readline()
        process.kill()
    assert output(line).startswith("Resuming after")
    assert weights(tmp_path) == weights(finished[0])
    assert [row["payoff"] for row in log(tmp_path)] == [row["payoff"] for row in log(finished[0])]


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_folder_has_one_run_at_a_time_and_ctrl_c_ends_it(tmp_path):
    line = f"train '{tmp_path}' --threads 2 {SMALL}"
    with started(line) as process:
        try:
            process.stdout.readline()
            assert "another process" in mistake(line)
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (130, b"")
        finally:
            process.kill()
    assert not [*tmp_path.glob(".*")]
    bt.bot("neural", weights=tmp_path / "weights.safetensors")


def test_other_flags_do_not_resume_a_run(finished):
    folder, before = finished[0], weights(finished[0])
    assert "another --seed (0)" in mistake(f"train '{folder}' {SMALL} --seed 1")
    assert "another --rules" in mistake(f"train '{folder}' {SMALL} --set jokers=true")
    assert weights(folder) == before


@pytest.mark.parametrize("keeps_length", [False, True])
def test_a_damaged_checkpoint_is_refused_and_left_alone(finished, tmp_path, keeps_length):
    whole = (finished[0] / "checkpoint.pt").read_bytes()
    half = len(whole) // 2
    damaged = whole[:half] + (b"?" * 2000 + whole[half + 2000 :]) * keeps_length
    (tmp_path / "checkpoint.pt").write_bytes(damaged)
    assert "is damaged" in mistake(f"train '{tmp_path}' {SMALL}")
    assert (tmp_path / "checkpoint.pt").read_bytes() == damaged


def test_files_of_something_else_are_not_replaced(tmp_path):
    (tmp_path / "weights.safetensors").write_text("mine")
    assert "new folder" in mistake(f"train '{tmp_path}'")
    assert weights(tmp_path) == b"mine"


def test_a_run_may_start_from_the_shipped_weights(tmp_path):
    flags = "--start neural --against neural --aim win --rules two-player --hands 1"
    assert data(f"train '{tmp_path}' {flags}")["hands"] == 384
    trained = bt.bot("neural", weights=tmp_path / "weights.safetensors")
    assert bt.arena([trained, "greedy"], "two-player", deals=50).payoff_interval[0][0] > 0


def test_the_mixture_of_rules_gives_the_same_weights_for_a_seed(tmp_path):
    for name in "ab":
        output(f"train '{tmp_path / name}' --start neural --hands 700")
    assert weights(tmp_path / "a") == weights(tmp_path / "b")
    assert weights(tmp_path / "a") != bt._core.Weights.shipped().to_bytes()


def test_rules_that_leave_no_choice_can_be_trained_for(tmp_path):
    report = data(f"train '{tmp_path}' --set hand_size=1 --hands 500 {FLAGS}")
    assert report["log"][-1]["entropy"] == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--hands 0", "--hands must be from 1"),
        ("--width 100000", "--width must be from 8 to 512"),
        ("--every 0", "--every must be from 1"),
        ("--threads 0", "threads must be from 1"),
        ("--device abacus", "cannot use the device"),
        ("--device cuda:99", "cannot use the device"),
        ("--aim lose", "there is no aim"),
        ("--against expert", "does not search"),
        ("--start neural --width 64", "the weights to start from have"),
    ],
)
def test_a_mistake_leaves_no_folder(tmp_path, flags, message):
    assert message in mistake(f"train '{tmp_path / 'run'}' {flags}")
    assert not [*tmp_path.iterdir()]


def test_a_run_of_the_last_release_goes_on(tmp_path):
    folder = shutil.copytree(DATA / "0.2.0/training", tmp_path / "run")
    flags = "--width 8 --imitate 384 --every 384 --rules two-player --seed 1"
    report = data(f"train '{folder}' {flags} --hands 1100")
    assert [row["hands"] for row in report["log"]] == [384, 768, 1152]
    assert report["log"][1]["payoff"] == -7.2
