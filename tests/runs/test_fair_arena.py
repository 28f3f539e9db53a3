"""What makes the arena's figures fair by default, and keeps its hands."""

import re
import signal
import sys
from collections import Counter

import numpy as np
import pytest
from command_line import started
from helpers import DATA
from outside_players import last_move, zeros

import bigtwo as bt

CARD = re.compile(r"\b[2-9TJQKA][DCHS]\b")
NOTING_HANDS = """
import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    if "legal_moves" in message:
        print(message["legal_moves"][-1], flush=True)
    elif "payoffs" in message:
        view = message["view"]
        played = [turn["move"] for turn in view["history"] if turn["seat"] == view["seat"]]
        with open(f"{sys.argv[1]}/{os.getpid()}", "a") as file:
            print(json.dumps(str([view["hand"], played])), file=file)
"""


@pytest.mark.parametrize(
    ("players", "line_ups"),
    [
        (["greedy", "greedy", "random", "random"], 24),
        (["greedy", "heuristic", "random"], 6),
        (["greedy", "random", "random", "random"], 4),
        (["random", last_move, "random", "random"], 4),
        (["greedy", "random"], 2),
    ],
)
def test_the_default_seating_rotates_only_where_that_is_fair(players, line_ups):
    result = bt.arena(players, bt.Rules(players=len(players)), 30)
    assert len(result.line_ups) == line_ups


def test_copies_of_a_player_score_alike():
    first, second, *_ = bt.arena(["greedy", "greedy", "random", "random"], deals=300).mean_payoff
    assert first == second


@pytest.mark.parametrize("others", [["greedy"] * 3, ["greedy", "random", None]])
def test_no_process_sees_one_deal_twice(others, tmp_path):
    program = bt.Program([sys.executable, "-S", "-c", NOTING_HANDS, str(tmp_path)])
    result = bt.arena([program, *[each or program for each in others]], deals=3)
    dealt = {
        hand: deal
        for deal in range(3)
        for hand in bt.Game(seed=bt.simulate(games=3).game_seed(deal)).hands
    }
    seen = [
        [dealt[bt.Cards(CARD.findall(line))] for line in file.read_text().splitlines()]
        for file in tmp_path.iterdir()
    ]
    assert sum(map(len, seen)) == result.hands * (1 + others.count(None))
    assert all(max(Counter(deals).values()) == 1 for deals in seen)


def test_a_networks_batches_stay_large_beside_a_callable_and_under_a_time_limit():
    sizes = []
    net = bt.Network(lambda step: sizes.append(len(step.seat)) or zeros(step))
    bt.arena([net, last_move, "greedy", "greedy"], deals=200, seating="rotate", move_seconds=5)
    assert np.mean(sizes) > 100


def test_a_comparison_has_the_difference_on_each_deal():
    result = bt.compare("heuristic", "greedy", field="random", deals=40)
    alone = [bt.arena([bot, *["random"] * 3], deals=40) for bot in ("heuristic", "greedy")]
    by_deal = [each.payoffs[..., 0].mean(axis=1) for each in alone]
    assert result.differences == pytest.approx(by_deal[0] - by_deal[1])


def test_names_tell_two_files_of_weights_apart():
    paths = sorted((DATA / "0.2.0/training").glob("snapshot-*"))
    result = bt.compare(*(bt.bot("neural", weights=path) for path in paths), deals=2)
    assert result.names[:2] == tuple(f"neural:weights={path}" for path in paths)


def test_ctrl_c_keeps_the_whole_records_and_says_how_many(tmp_path):
    (tmp_path / "stop.py").write_text("""import itertools, signal
calls = itertools.count()
def play(view):
    if next(calls) == 20_000:
        signal.raise_signal(signal.SIGINT)
    return view.legal_moves()[-1]
""")
    line = "arena stop.py:play greedy greedy greedy --deals 100000 --save hands.jsonl"
    process = started(line, cwd=tmp_path, text=True)
    _, error = process.communicate()
    games = list(bt.load_all(tmp_path / "hands.jsonl"))
    assert process.returncode == 128 + signal.SIGINT
    assert all(game.is_over for game in games)
    assert f"hands.jsonl holds the {len(games):,} hands played so far" in error
