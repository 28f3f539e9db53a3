"""Exploitability on `tiny`, against OpenSpiel's through the adapter."""

import pytest

import bigtwo as bt
from bigtwo.cli._workloads import Workload


def uniform(view):
    moves = len(view.legal_moves())
    return [1 / moves] * moves


@pytest.mark.parametrize(("name", "player"), [("a bot", "random"), ("a function", uniform)])
def test_exploitability(compare, name, player):
    pytest.importorskip("pyspiel")
    from open_spiel.python.algorithms.exploitability import exploitability
    from open_spiel.python.policy import UniformRandomPolicy

    from bigtwo.envs.openspiel import BigTwoGame

    def ours(calls=20):
        for _ in range(calls):
            bt.exploitability(player, "tiny")
        return calls

    def theirs():
        game = BigTwoGame("tiny")
        exploitability(game, UniformRandomPolicy(game))
        return 1

    work, baseline = Workload(ours, "calls"), Workload(theirs, "calls")
    compare(f"exploitability of {name} / OpenSpiel's", work, baseline, 100, rounds=3)
