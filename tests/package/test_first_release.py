"""What release 0.1.0 offered and wrote still holds. That release wrote all of `data/0.1.0`."""

import hashlib
import json
import re
from dataclasses import astuple
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

import bigtwo as bt
from bigtwo.envs import Actions

DATA = Path(__file__).parents[1] / "data"
FIRST = DATA / "0.1.0"


def digest(*parts):
    text = json.dumps([np.asarray(part).tolist() for part in parts])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def seeded_results(rules):
    game, moves, observations = bt.Game(rules, seed=7), [], []
    hands = [str(hand) for hand in game.hands]
    while not game.is_over:
        legal = game.legal_moves()
        moves += map(int, legal)
        observations += [game.view(seat).encode() for seat in range(rules.players)]
        game.play(legal[len(moves) % len(legal)])
    match = bt.Match(rules, seed=7).run(["greedy"] * rules.players, hands=4)
    step = bt.BatchEnv(rules, 8, seed=7, all_hands=True, move_features=True).reset()
    return {
        "hands": hands,
        "legal moves": digest(moves),
        "observations": digest(observations),
        "payoffs": list(game.score().payoffs),
        "match totals": list(match.totals),
        "greedy games": digest(bt.simulate(rules, 100, "greedy", seed=7).payoffs),
        "first step": digest(*astuple(step)[:8]),
        "action numbers": digest([int(move) for move in Actions(rules)]),
    }


@pytest.mark.parametrize("name", sorted(path.name for path in FIRST.glob("rules/*")))
def test_its_rules_files_and_seeds_give_what_they_gave(name):
    expected = json.loads((FIRST / "results.json").read_text())[name]
    assert seeded_results(bt.Rules.from_file(FIRST / "rules" / name)) == expected


def holds(old, new):
    """Whether a line of the surface has all the words of the old one, in the same order."""
    before, after = (
        re.findall(r"[^\s(),]+", re.sub(" (or|and) ", " ", line)) for line in (old, new)
    )
    # No argument may come before one that could be given by its place.
    fixed = [*takewhile(lambda word: word != "*", before)] if old.startswith("bigtwo") else []
    remaining = iter(after)
    return after[: len(fixed)] == fixed and all(word in remaining for word in before)


def test_nothing_is_gone_from_its_surface():
    first = (FIRST / "surface.txt").read_text(encoding="utf-8").splitlines()
    now = (DATA / "surface.txt").read_text(encoding="utf-8").splitlines()

    def is_kept(old):
        start = re.split(r"[ (]", old)[0]
        return any(holds(old, new) for new in now if new.startswith(start))

    assert [old for old in first if not is_kept(old)] == []
