"""What earlier releases offered and wrote still holds. Each wrote its own folder in `data`."""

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
FIRST, SECOND = DATA / "0.1.0", DATA / "0.2.0"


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


def results_of(release):
    return json.loads((release / "results.json").read_text())


@pytest.mark.parametrize(
    ("release", "name"), [(each, name) for each in (FIRST, SECOND) for name in results_of(each)]
)
def test_its_rules_files_and_seeds_give_what_they_gave(release, name):
    assert seeded_results(bt.Rules.from_file(release / "rules" / name)) == results_of(release)[name]


def test_its_matches_open_with_their_rules_and_totals():
    results, matches = sorted(results_of(SECOND).items()), bt.load_all(SECOND / "matches.jsonl")
    for (name, expected), match in zip(results, matches, strict=True):
        assert match.rules == bt.Rules.from_file(SECOND / "rules" / name)
        assert list(match.totals) == expected["match totals"]


def test_its_export_opens_as_steps():
    pytest.importorskip("pyarrow")
    [(step, actions, payoffs)] = bt.load_steps(SECOND / "games.parquet")
    run = bt.simulate("taiwan-online", 5, "greedy", seed=7, record=True)
    assert np.array_equal(step.moves[step.offsets[:-1] + actions], run.moves)
    assert np.array_equal(payoffs, run.payoffs.repeat(run.turns, axis=0))


def holds(old, new):
    """Whether a line of the surface has all the words of the old one, in the same order."""
    before, after = (
        re.findall(r"[^\s(),]+", re.sub(" (or|and) ", " ", line)) for line in (old, new)
    )
    # No argument may come before one that could be given by its place.
    fixed = [*takewhile(lambda word: word != "*", before)] if old.startswith("bigtwo") else []
    remaining = iter(after)
    return after[: len(fixed)] == fixed and all(word in remaining for word in before)


# The changelog has the upgrade step for each: three defaults, and the format of weights.
CHANGED_SINCE_SECOND = [
    "bigtwo.analyze",
    "bigtwo.arena",
    "bigtwo.review",
    "weights bigtwo-neural-1",
]


@pytest.mark.parametrize(("release", "changed"), [(FIRST, []), (SECOND, CHANGED_SINCE_SECOND)])
def test_nothing_is_gone_from_its_surface(release, changed):
    before = (release / "surface.txt").read_text(encoding="utf-8").splitlines()
    now = (DATA / "surface.txt").read_text(encoding="utf-8").splitlines()

    def is_kept(old):
        start = re.split(r"[ (]", old)[0]
        return any(holds(old, new) for new in now if new.startswith(start))

    assert [re.split("[(:]", old)[0] for old in before if not is_kept(old)] == changed
