"""What the engine costs around a user's network, and how large that network's batches are."""

import time

import numpy as np
import torch
from test_speed_bots import played

import bigtwo as bt
from bigtwo.cli._workloads import Workload


class Counted:
    """A function of a step, which counts its calls, its tables and its seconds."""

    def __init__(self, function):
        self.function, self.calls, self.tables, self.seconds = function, 0, 0, 0.0

    def __call__(self, step):
        began = time.perf_counter()
        answer = self.function(step)
        self.seconds += time.perf_counter() - began
        self.calls, self.tables = self.calls + 1, self.tables + len(step.seat)
        return answer


def free(step):
    return np.zeros(len(step.moves), np.float32)


def positions(count):
    return [view for seed in range(count // 20 + 1) for view in played(seed)[1]][:count]


def test_rollout(compare):
    view, net = bt.Game(seed=0).view(), bt.Network(free, temperature=1)
    games = Workload(lambda: len(bt.rollout(view, 20_000, net)), "games")
    compare("rollout, free Network / yardstick games", games, "games", 0.15)


def test_tables_a_call_in_analyze(figure):
    def run():
        net = bt.Network(counted := Counted(free))
        for view in positions(100):
            bt.analyze(view, simulations=500, bot=net)
        return counted.tables / counted.calls

    figure("analyze, 500 simulations: tables a call", run, 200)


def test_tables_a_call_in_the_arena(figure):
    def run():
        net = bt.Network(counted := Counted(free))
        bt.arena([net, *[lambda view: view.legal_moves()[-1]] * 3], deals=200)
        return counted.tables / counted.calls

    figure("arena, beside a callable: tables a call", run, 100)


def test_share_of_a_search_in_the_network(figure):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    linear, relu = torch.nn.Linear, torch.nn.ReLU
    layers = linear(bt.OBSERVATION_SIZE, 256), relu(), linear(256, 256), relu(), linear(256, 256)
    trunk, cards = torch.nn.Sequential(*layers), linear(bt.MOVE_FEATURE_SIZE, 256)

    @torch.no_grad()
    def function(step):
        # Folding the move's layer into the table's leaves the least work in the function.
        tables = trunk(torch.from_numpy(step.observation).float()) @ cards.weight
        tables = tables.repeat_interleave(torch.from_numpy(np.diff(step.offsets)), dim=0)
        return torch.linalg.vecdot(tables, torch.from_numpy(step.move_features).float())

    def run():
        net, began = (
            bt.Network(counted := Counted(function), move_features=True),
            time.perf_counter(),
        )
        bt.search(views, bot=net, simulations=200)
        return counted.seconds / (time.perf_counter() - began)

    views = positions(256)
    figure("search of 256 views: share of time in the network", run, 0.75)
