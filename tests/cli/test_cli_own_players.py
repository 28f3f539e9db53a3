"""Users' weights, networks and functions, wherever a command takes a player."""

import io
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from command_line import data, mistake, output, run
from helpers import DATA
from match_helpers import winner_takes_one

import bigtwo as bt

WEIGHTS = "neural:weights=mine.safetensors"
FORMS = [WEIGHTS, "mine.py:net", "mine.py:batched", "mine.py:play", "master:network=mine.py:net"]
SOURCE = """
from pathlib import Path

import numpy as np
import bigtwo as bt

def asked(answer):
    Path("asked").touch()
    return answer

net = bt.Network(lambda step: asked(np.bitwise_count(step.moves)))
batched = bt.Batched(lambda step: asked(np.zeros(len(step.seat), int)))
play = lambda view: asked(view.legal_moves()[-1])
broken = bt.Network(lambda step: 1 / 0)

def failing(view):
    raise KeyError("no plan")
"""


@pytest.fixture(autouse=True)
def typing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)
    shutil.copy(DATA / "0.2.0/training/weights.safetensors", "mine.safetensors")
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.mark.parametrize("player", FORMS)
def test_simulate_and_play_take_every_form_of_player(player, typing):
    report = data(f"simulate --bots {player},greedy --rules two-player --games 2")
    assert report["bots"] == [player, "greedy"]
    Path("asked").unlink(missing_ok=player == WEIGHTS)
    typing("quit\n")
    assert player[:12] in output(f"play --bots {player} --seed 1 --seat 1 --save match.jsonl")
    assert len(bt.load("match.jsonl").game.history) > 0
    assert Path("asked").exists() == (player != WEIGHTS)


def test_the_terminal_plays_the_weights_and_not_the_shipped_ones(typing):
    def first_moves(player):
        for seed in range(6):
            typing("quit\n")
            output(f"play --bots {player} --seed {seed} --save {seed}{player[-1]}.jsonl")
            yield bt.load(f"{seed}{player[-1]}.jsonl").game.history

    assert list(first_moves(WEIGHTS)) != list(first_moves("neural"))


def test_a_record_never_loads_a_player(typing):
    typing("quit\n")
    output("play --bots mine.py:play --seed 1 --save match.jsonl")
    Path("mine.py").write_text("open('loaded', 'w').close()\n" + SOURCE)
    assert "name its players with --bots" in mistake("play --resume match.jsonl")
    assert not Path("loaded").exists()
    typing("quit\n")
    output("play --resume match.jsonl --bots mine.py:play")


def test_a_player_that_fails_at_the_terminal_is_named():
    code, _, error = run("play --bots mine.py:broken --seed 1 --seat 1")
    assert (code, error.count("\n")) == (2, 1)
    assert "mine.py:broken failed with ZeroDivisionError" in error


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("simulate --bots mine.py:failing", "KeyError: 'no plan' (in the function of failing)"),
        ("simulate --bots mine.py:broken", "ZeroDivisionError"),
        ("review match.jsonl --bot mine.py:broken", "ZeroDivisionError"),
        ("analyze match.jsonl --hand 1 --turn 1 --bot mine.py:broken", "ZeroDivisionError"),
    ],
)
def test_an_error_in_a_users_function_gets_one_line(line, reason):
    bt.save(bt.Match("two-player", 1).run(["greedy"] * 2, hands=1), "match.jsonl")
    assert reason in mistake(line)


def test_a_comma_in_a_path_or_a_command_does_not_part_players():
    shutil.copy("mine.safetensors", "lr=3,width=8")
    Path("last.py").write_text("""import json, sys
assert sys.argv[1:] == ["1,2"]
for message in map(json.loads, sys.stdin):
    if message["type"] == "move":
        print(message["legal_moves"][-1], flush=True)
""")
    command = f"cmd:{shlex.quote(sys.executable)} last.py 1,2"
    players = ["neural:weights=./lr=3,width=8", command, "greedy", "mine.py:play"]
    assert data(f"simulate --games 1 --bots {shlex.quote(','.join(players))}")["bots"] == players
    assert "did you mean" in mistake("simulate --bots mine.py:play,gredy --rules two-player")


def test_a_network_advises_and_reviews():
    bt.save(bt.Match("two-player", 1).run(["greedy"] * 2, hands=1), "match.jsonl")
    for line in "review match.jsonl", "analyze match.jsonl --hand 1 --turn 3":
        assert data(f"{line} --bot mine.py:net --simulations 50")
        Path("asked").unlink()
    assert "a search needs a Network" in mistake("review match.jsonl --bot mine.py:play")


def test_a_match_with_its_own_scoring_gets_no_advice_by_the_rules():
    bt.save(bt.Match(seed=1, scorer=winner_takes_one).run(["greedy"] * 4, hands=1), "match.jsonl")
    for line in "review match.jsonl --hand 1", "analyze match.jsonl":
        assert "scored by a Python function" in mistake(line)


def test_training_can_exploit_a_network():
    pytest.importorskip("torch")
    line = "train run --width 8 --imitate 0 --hands 400 --rules two-player --against mine.py:net"
    assert data(line)["hands"] >= 400
    assert Path("asked").exists()
    Path("mine.py").write_text(SOURCE + "\n# Changed.")
    assert "against" in mistake(line.replace("400", "800"))
