"""Threads that share a match."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from match_helpers import state

import bigtwo as bt

RULES = bt.Rules(players=3, hand_size=2, match={"tribute": True, "halve_every": 2})


@pytest.fixture
def pool():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(interval)


def test_no_decision_is_lost_and_every_record_loads(pool, tmp_path):
    match = bt.Match(bt.Rules(hand_size=2), 1)

    def play(thread):
        made = 0
        for turn in range(300):
            with suppress(bt.IllegalMoveError):
                match.play(match.choices()[-1])
                made += 1
            if turn % 100 == 99:
                bt.save(match, tmp_path / f"{thread}.jsonl")
                bt.load(tmp_path / f"{thread}.jsonl")
                match.undo()
                made -= 1
        return made

    assert sum(pool.map(play, range(4))) == sum(len(game.history) for game in match.games)


def test_threads_that_run_one_match_play_it_as_one_thread_does(pool):
    match, players = bt.Match(RULES, 1), ["random", "greedy", "heuristic"]
    expected = state(match.copy().run(players, hands=30))
    list(pool.map(lambda _: match.run(players, hands=30), range(4)))
    assert state(match) == expected


def test_a_match_can_be_read_while_a_player_thinks(pool):
    match, asked, answered = bt.Match(seed=1), threading.Event(), threading.Event()

    def person(view):
        asked.set()
        assert answered.wait(10)
        return view.legal_moves()[-1]

    running = pool.submit(match.run, [person] * 4, hands=1)
    asked.wait()
    assert match.view().history == ()
    answered.set()
    assert len(running.result().sheet) == 1
