import json
import os
import pickle
import shutil
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from command_line import data, mistake, output, started
from helpers import DATA
from outside_players import zeros

import bigtwo as bt

SHIPPED_WEIGHTS = DATA.parents[1] / "rust/bots/src/neural/weights.safetensors"
PLAYERS = {"weak": "random", "strong": "heuristic", "plain": "greedy"}


@pytest.mark.parametrize("preset", ["standard", "two-player"])
def test_ratings_come_from_each_player_alone_among_each_other(preset):
    result, bots = bt.tournament(PLAYERS, preset, deals=31, seed=2), list(PLAYERS.values())
    others = bt.PRESETS[preset].players - 1
    alone = np.array(
        [[bt.arena([a, *[b] * others], preset, 31, 2).payoffs[..., 0] for b in bots] for a in bots]
    ).mean(axis=3)
    leads = (alone - alone.swapaxes(0, 1)) / 2
    assert result.matrix == pytest.approx(leads.mean(axis=2))
    for name, by_deal in zip(PLAYERS, leads.mean(axis=1), strict=True):
        margin = 2.0423 * by_deal.std(ddof=1) / 31**0.5
        assert result.ratings[name] == pytest.approx(by_deal.mean())
        assert 1 < (result.intervals[name][1] - result.ratings[name]) / margin < 1.15  # With skew.
    assert sorted(PLAYERS, key=result.ratings.get) == ["weak", "plain", "strong"]
    assert result.hands == 31 * (24 if others == 3 else 6)


def test_threads_do_not_change_a_tournament():
    assert bt.tournament(PLAYERS, deals=20, threads=2) == bt.tournament(PLAYERS, deals=20)


def test_a_run_goes_on_from_its_file_and_plays_no_deal_twice(tmp_path):
    path, done = tmp_path / "rated.json", []
    bt.tournament(PLAYERS, deals=7, save=path)
    resumed = bt.tournament(PLAYERS, deals=20, save=path, progress=done.append)
    whole = bt.tournament(PLAYERS, deals=20)
    assert (resumed, done[0], sum(done)) == (whole, 7, 20)
    assert np.array_equal(resumed.matrix, whole.matrix)
    assert bt.tournament(PLAYERS, deals=20, save=path) == whole


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A function that goes on with a tournament of 0.2.0, in a copy of its folder."""
    monkeypatch.chdir(shutil.copytree(DATA / "0.2.0", tmp_path / "copy"))

    def resumed(deals, **options):
        players = [bt.bot("neural", weights="training/weights.safetensors"), "greedy", "random"]
        return bt.tournament(players, "two-player", deals, **options)

    return resumed


@pytest.mark.parametrize("saved_at", [0, 2**32])
def test_a_file_of_the_last_release_resumes(released, saved_at):
    os.utime("tournament.json", (saved_at, saved_at))
    ratings, done = released(12, save="tournament.json").ratings, []
    assert ratings["neural:weights=training/weights.safetensors"] == -1.625
    resumed = released(20, save="tournament.json", progress=done.append)
    # Only a file that is older than the weights is played again, in integers.
    assert resumed.ratings == pytest.approx(released(20).ratings, abs=0.1 if saved_at else 0)
    assert (done[0], sum(done)) == (12, 20)


def test_new_shipped_weights_start_a_tournament_again_and_keep_its_file(
    tmp_path, monkeypatch, caplog
):
    path, players, done = tmp_path / "rated.json", ["neural", "greedy"], []
    with monkeypatch.context() as patch:
        patch.setattr(sys.modules[bt.tournament.__module__], "shipped_digest", lambda _: "older")
        before = bt.tournament(players, "two-player", 5, save=path)
    content = path.read_bytes()
    assert bt.tournament(players, "two-player", 5, save=path) == before
    assert path.read_bytes() == content
    bt.tournament(players, "two-player", 8, save=path, progress=done.append)
    assert (done[0], sum(done)) == (0, 8)
    [copy], [message] = tmp_path.glob("rated.json.*"), caplog.messages
    assert copy.read_bytes() == content
    assert copy.name in message


@pytest.mark.parametrize("deals_in_this_release", [12, 13])
def test_a_file_is_refused_once_the_weights_have_changed(released, deals_in_this_release):
    released(deals_in_this_release, save="tournament.json")
    os.utime("tournament.json", (0, 0))
    before = Path("tournament.json").read_bytes()
    shutil.copy(SHIPPED_WEIGHTS, "training/weights.safetensors")
    with pytest.raises(bt.BigTwoError, match=r"weights or .* changed since"):
        released(20, save="tournament.json")
    assert Path("tournament.json").read_bytes() == before


@pytest.mark.parametrize("player", ["mine.py:play", "mine.py:net", "master:network=mine.py:net"])
def test_a_file_is_refused_once_a_bots_file_has_changed(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = """import bigtwo as bt
PLACE = {}
play = lambda view: view.legal_moves()[PLACE]
net = bt.Network(lambda step: PLACE * step.moves.astype(float))
"""
    line = f"tournament {player} greedy --rules tiny --simulations 4 --save rated.json --deals"
    Path("mine.py").write_text(source.format(-1))
    output(f"{line} 2")
    Path("mine.py").write_text(source.format(-1))
    output(f"{line} 3")
    Path("mine.py").write_text(source.format(0))
    assert f"code of {player} have changed" in mistake(f"{line} 4")


def resumed_with(player, path):
    return bt.tournament({"mine": player, "plain": "greedy"}, "tiny", 2, save=path)


@pytest.mark.parametrize("change", [{"temperature": 1}, {"history": 4}])
def test_a_file_is_refused_once_a_networks_settings_have_changed(change, tmp_path):
    path = tmp_path / "rated.json"
    assert resumed_with(bt.Network(zeros), path) == resumed_with(bt.Network(zeros, tables=3), path)
    with pytest.raises(bt.BigTwoError, match="of mine have changed"):
        resumed_with(bt.Network(zeros, **change), path)


class Agent:
    def __init__(self, model):
        self.model = model

    def logits(self, step):
        return logits_by(self.model, step)


def logits_by(model, step):
    return model(model.weight.new_tensor(step.moves[:, None].astype(float)))[:, 0]


@pytest.mark.parametrize(
    "function_of",
    [
        lambda model: lambda step: logits_by(model, step),
        lambda model: partial(logits_by, model),
        lambda model: Agent(model).logits,
    ],
)
def test_a_file_is_refused_once_the_module_behind_a_function_has_changed(function_of, tmp_path):
    model, path = pytest.importorskip("torch").nn.Linear(1, 1), tmp_path / "rated.json"
    net = bt.Network(function_of(model))
    assert resumed_with(net, path) == resumed_with(net, path)
    model.weight.data *= -1
    with pytest.raises(bt.BigTwoError, match="of mine have changed"):
        resumed_with(net, path)


def test_a_killed_command_resumes_to_the_same_numbers(tmp_path):
    path, line = tmp_path / "rated.json", "tournament random greedy"
    process = started(f"{line} --deals 1000000000 --save '{path}'")
    while not path.exists():
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.communicate()
    line += f" --deals {json.loads(path.read_text())['standings'][1][0][0] + 10}"
    assert data(f"{line} --save '{path}'") == data(line)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seed": 1}, "differs in its seed"),
        ({"rules": "taiwan", "move_seconds": 1}, "differs in its rules and move_seconds"),
        ({"players": PLAYERS | {"weak": "greedy"}}, "differs in its players"),
        ({"deals": 2}, "holds 3 deals"),
    ],
)
def test_the_file_of_another_tournament_is_left_alone(changes, reason, tmp_path):
    options = {"players": PLAYERS, "deals": 3, "save": tmp_path / "rated.json"}
    bt.tournament(**options)
    before = options["save"].read_bytes()
    with pytest.raises(bt.BigTwoError, match=reason):
        bt.tournament(**options | changes)
    assert options["save"].read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("[3, ", "[2, ", "damaged"), ('"format": 2', '"format": 3', "newer"), ("{", "", "not a")],
)
def test_a_file_that_was_changed_is_refused(old, new, reason, tmp_path):
    path = tmp_path / "rated.json"
    bt.tournament(PLAYERS, deals=3, save=path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(bt.BigTwoError, match=reason):
        bt.tournament(PLAYERS, deals=3, save=path)


@pytest.mark.parametrize(
    ("players", "error", "reason"),
    [
        (["greedy"], bt.BigTwoError, "players must be from 2 to 64, not 1"),
        ("greedy", TypeError, "must be a list"),
        ({1: "greedy", 2: "random"}, TypeError, "name must be a str"),
    ],
)
def test_bad_players_are_refused(players, error, reason):
    with pytest.raises(error, match=reason):
        bt.tournament(players)


def test_a_tournament_shows_the_best_first_and_pickles():
    result = bt.tournament(["random", "heuristic", "random"], deals=10)
    assert pickle.loads(pickle.dumps(result)) == result
    assert output("tournament random heuristic random --deals 10") == f"{result}\n"
    _, best, second, third, _ = (row.split() for row in str(result).splitlines())
    assert [best[1], second[1], third[1]] == ["heuristic", "random", "random#2"]
    assert best[-3:] == ["-", *[f"{result.matrix[1, 0]:+.2f}"] * 2]
    assert f">{result.ratings['heuristic']:+.2f}<" in result._repr_html_()
