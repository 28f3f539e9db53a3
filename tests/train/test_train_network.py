import random

import numpy as np
import pytest
from random_rules import random_rules

import bigtwo as bt
from bigtwo import _core

torch = pytest.importorskip("torch")

from bigtwo.train._learner import Experience  # noqa: E402
from bigtwo.train._network import Network, fresh_weights, log_softmax  # noqa: E402

CPU = torch.device("cpu")


def played(weights, rules, hands):
    lineup = (rules._native, False, ([], [[None] * rules.players]), hands, 1)
    return Experience.of([weights.self_play([lineup], None)], CPU)


# A width of 76 needs each size of the kernel's blocks, and a vector that is not full.
@pytest.mark.parametrize("weights", [_core.Weights.shipped(), fresh_weights(76, seed=0)])
def test_pytorch_gives_the_chances_that_rust_played_by(weights):
    batch = played(weights, bt.Rules(), 60)
    owners = torch.repeat_interleave(batch.counts)
    logits = Network(weights, CPU).logits(batch.positions, batch.moves, owners)
    chances = log_softmax(logits, owners, len(batch.counts)).exp().detach()
    # The moves with next to no chance are left out of a batch.
    totals = torch.zeros(len(batch.counts)).index_add(0, owners, batch.chances)
    assert len(chances) > 500
    assert np.allclose(chances, batch.chances / totals[owners], rtol=0.01, atol=0.001)


def test_the_shipped_critic_explains_most_of_the_returns():
    batch = played(_core.Weights.shipped(), bt.Rules.preset("patwa-2026"), 100)
    values = Network(_core.Weights.shipped(), CPU).values(batch.states).flatten()
    assert (values - batch.returns).square().mean() < 0.3 * batch.returns.var()


def test_inputs_stay_moderate_under_any_rules():
    rng = random.Random(0)
    for _ in range(100):
        rules = random_rules(rng)
        batch = played(_core.Weights.shipped(), rules, 2)
        for rows in batch.positions, batch.moves, batch.states, batch.returns, batch.advantages:
            assert (rows.abs() < 30).all(), rules
