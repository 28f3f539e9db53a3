"""Ctrl-C at any line of a call leaves a match that goes on as if it had not come."""

import itertools
import sys

from match_helpers import state

import bigtwo as bt

RULES = bt.Rules(players=3, hand_size=2, match={"tribute": True, "halve_every": 1, "hands": 2})


def was_interrupted(line, call, *arguments):
    lines = itertools.count()

    def trace(frame, event, argument):
        if not any(part in frame.f_code.co_filename for part in ("_match", "_players")):
            return None
        if event in ("line", "return") and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        call(*arguments)
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(earlier)
    return False


def bots():
    return [bt.bot("random", 1), bt.bot("random", 2), "random"]


def test_an_interrupted_run_goes_on_to_the_same_end_and_leaves_the_bots_alike():
    start, expected_bots = bt.Match(RULES, 1), bots()
    expected = state(start.copy().run(expected_bots))
    for line in itertools.count(0, 3):
        match, players = start.copy(), bots()
        if not was_interrupted(line, match.run, players):
            break
        assert (state(match.run(players)), repr(players)) == (expected, repr(expected_bots))
    assert line > 500


def test_an_interrupted_undo_is_made_whole_or_not_at_all():
    match = bt.Match(RULES, 1).run(bots())
    while match.game is None or match.games[0].history:
        before = match.copy()
        match.undo()
        for line in itertools.count():
            if not was_interrupted(line, (trial := before.copy()).undo):
                break
            assert state(trial) in (state(before), state(match))
