import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command_line import data, mistake
from helpers import DATA

import bigtwo as bt
from bigtwo import _core

SHIPPED = Path(__file__).parents[2] / "rust/bots/src/neural/weights.safetensors"


def written(tmp_path, content):
    path = tmp_path / "weights.safetensors"
    path.write_bytes(content)
    return path


def turned_round(tmp_path):
    """Weights that like best what the shipped ones like least."""
    matrices = _core.Weights.shipped().matrices()
    matrices[4] *= -1
    return written(tmp_path, _core.Weights.from_matrices(matrices).to_bytes())


def test_the_shipped_weights_are_small_and_are_written_back_as_they_are():
    content = SHIPPED.read_bytes()
    assert len(content) <= 3_000_000
    assert _core.Weights(content).to_bytes() == content


@pytest.mark.parametrize("rules", ["patwa-2026", "charlesworth-2018", "two-player"])
def test_it_beats_heuristic(rules):
    others = ["heuristic"] * (bt.Rules.preset(rules).players - 1)
    assert bt.arena(["neural", *others], rules, deals=400).payoff_interval[0][0] > 0


def test_master_gains_on_the_network_that_it_searches_with():
    master = bt.bot("master", simulations=60)
    rules = bt.Rules.preset("two-player").replace(hand_size=8)
    assert bt.compare(master, "neural", "neural", rules, deals=1200).interval[0] > 0


def test_weights_of_the_last_release_play_as_they_did():
    player, same = bt.bot("neural", weights=DATA / "0.2.0/neural.safetensors"), []
    for line in (DATA / "0.2.0/neural-moves.csv").read_text().splitlines():
        rules, seed, *moves = line.split(",")
        game = bt.Game(rules, int(seed))
        for move in moves:
            if len(game.legal_moves()) > 1:
                same.append(str(player(game.view())) == move)
            game.play(move)
    assert len(same) > 300
    assert np.mean(same) > 0.97


@pytest.mark.parametrize("rules", ["standard", "two-player", "taiwan"])
def test_every_legal_move_has_a_chance(rules):
    player, fumbler = bt.bot("neural"), bt.bot("random", seed=0)
    for seed in range(5):
        game = bt.Game(rules, seed)
        while not game.is_over:
            chances = player.policy(game.view())
            assert chances.min() > 0
            assert chances.sum() == pytest.approx(1)
            game.play(fumbler(game.view()))


def test_the_belief_places_the_cards_of_a_player_that_it_never_met():
    gains = []
    for seed in range(150):
        game, player = bt.Game("charlesworth-2018", seed), bt.bot("heuristic", seed=0)
        while not game.is_over and sum(game.view().counts) > 28:
            game.play(player(game.view()))
        if not game.is_over:
            view = game.view()
            true = np.array([int(game.view(seat).hand) for seat in range(4)], np.uint64)
            deals = view.sample_weighted(64, seed)[0], view.sample_batch(64, seed)
            right = [np.bitwise_count(each & true).sum(axis=1).mean() for each in deals]
            gains.append(right[0] - right[1])
    assert np.mean(gains) > 4 * np.std(gains) / len(gains) ** 0.5 > 0


def test_a_file_of_weights_plays_in_place_of_the_shipped_ones(tmp_path):
    def payoff(weights):
        players = [bt.bot("neural", weights=weights), *["greedy"] * 3]
        return bt.arena(players, "patwa-2026", deals=30).mean_payoff[0]

    assert payoff(SHIPPED) == payoff(None) > 0 > payoff(turned_round(tmp_path))


def test_a_bot_keeps_its_weights_when_the_file_is_gone(tmp_path):
    path, view = turned_round(tmp_path), bt.Game(seed=1).view()
    player = bt.bot("neural", weights=path)
    path.unlink()
    copy = pickle.loads(pickle.dumps(player))
    assert copy(view) == player(view) != bt.bot("neural")(view)
    assert repr(str(path)) in repr(copy)


def replaced(old, new):
    return lambda content: content.replace(old, new, 1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"", "damaged or no safetensors file"),
        (lambda content: b"weights\n" * 100, "damaged or no safetensors file"),
        (lambda content: content[:-1], "damaged or no safetensors file"),
        (lambda content: content[:-4] + bytes([content[-4] ^ 1]) + content[-3:], "checksum"),
        (lambda content: content[:9000] + bytes(400) + content[9400:], "checksum"),
        (lambda content: content[:9000] + b"\xff" * 8 + content[9008:], "the weight NaN"),
        (lambda content: content + bytes(32 << 20), "larger than 32 MB"),
        (replaced(b"neural-2", b"neural-9"), 'its format is "bigtwo-neural-9"'),
        (replaced(b'"format"', b'"author"'), "not written by bigtwo train"),
        (replaced(b'"mix"', b'"max"'), "it lacks mix"),
        (replaced(b'"F32"', b'"I32"'), "no matrix of 32-bit floats"),
        (replaced(b"[193,48]", b"[48,193]"), "has shape"),
    ],
)
def test_a_wrong_or_damaged_file_is_refused_by_name(tmp_path, damage, message):
    path = written(tmp_path, damage(SHIPPED.read_bytes()))
    with pytest.raises(bt.BigTwoError, match=message) as refusal:
        bt.bot("neural", weights=path)
    assert str(path) in str(refusal.value)


def test_weights_must_be_a_file_for_a_bot_that_takes_them(tmp_path):
    with pytest.raises(FileNotFoundError):
        bt.bot("neural", weights=tmp_path / "none")
    with pytest.raises(TypeError):
        bt.bot("neural", weights=3)
    with pytest.raises(bt.BigTwoError, match="heuristic takes no weights"):
        bt.bot("heuristic", weights=SHIPPED)


def test_hidden_cards_change_no_chance():
    game, player = bt.Game(seed=3), bt.bot("neural")
    while not game.is_over:
        view = game.view()
        other = view.sample(seed=1).view()
        assert np.array_equal(player.policy(view), player.policy(other))
        game.play(player(view))


CHANCES = """
import bigtwo as bt
player = bt.bot("neural")
for rules in bt.PRESETS:
    game = bt.Game(rules, seed=5)
    while not game.is_over:
        print(player.policy(game.view()).tobytes().hex())
        game.play(player(game.view()))
"""


def test_the_plain_kernels_give_the_same_bits():
    def chances(cpu):
        environment = os.environ | {"BIGTWO_CPU": cpu}
        return subprocess.check_output([sys.executable, "-c", CHANCES], env=environment).split()

    plain = chances("plain")
    assert len(set(plain)) > 100
    assert plain == chances("")


def test_master_and_advice_use_a_file_of_weights(tmp_path):
    path, view = turned_round(tmp_path), bt.Game(seed=1).view()
    own = bt.bot("master", weights=path)
    assert np.array_equal(own.policy(view), bt.bot("neural", weights=path).policy(view))
    advice = [bt.analyze(view, simulations=40, bot=bot) for bot in ("neural", "master", own)]
    assert advice[0] == advice[1] != advice[2]
    printed = data(
        f"analyze '{view.hand}' --simulations 40 --seat {view.seat} --bot 'master:weights={path}'"
    )
    assert [each["payoff"] for each in printed["advice"]] == [each.payoff for each in advice[2]]
    assert "only option is weights" in mistake(
        f"analyze '{view.hand}' --seat {view.seat} --bot master:aim=win"
    )


def test_search_mends_a_network_that_never_learnt(tmp_path):
    matrices = _core.Weights.shipped().matrices()
    matrices[4] *= 0
    path = written(tmp_path, _core.Weights.from_matrices(matrices).to_bytes())
    players = bt.bot("master", weights=path, simulations=30), bt.bot("neural", weights=path)
    assert bt.compare(*players, "greedy", "patwa-2026", deals=30).interval[0] > 0
