import random

import numpy as np
import pytest
from helpers import DATA
from random_rules import random_rules

import bigtwo as bt
from bigtwo import _core

torch = pytest.importorskip("torch")

from bigtwo.train._learner import Experience  # noqa: E402
from bigtwo.train._network import Network, fresh_weights, log_softmax  # noqa: E402

TRAINED_BEFORE = _core.Weights((DATA / "0.2.0/training/weights.safetensors").read_bytes())
CPU = torch.device("cpu")


def played(weights, rules, hands):
    lineup = (rules._native, False, ([], [[None] * rules.players]), hands, 1)
    return Experience.of([weights.self_play([lineup], None)], CPU)


def rescaled(factor):
    """The shipped network, with its first layer scaled up and the next scaled down."""
    matrices = _core.Weights.shipped().matrices()
    matrices[0] *= factor
    matrices[1][:-1] /= factor
    return _core.Weights.from_matrices(matrices)


# A width of 220 needs each size of the kernel's blocks, and a line that is not full.
@pytest.mark.parametrize(
    "weights", [*map(rescaled, (1, 300, 1 / 300)), fresh_weights(220, seed=0), TRAINED_BEFORE]
)
def test_pytorch_gives_the_chances_that_rust_played_by(weights):
    batch = played(weights, bt.Rules(), 60)
    owners = torch.repeat_interleave(batch.counts)
    logits = Network(weights, CPU).logits(batch.positions, batch.moves, owners)
    chances = log_softmax(logits, owners, len(batch.counts)).exp().detach()
    # The moves with next to no chance are left out of a batch.
    totals = torch.zeros(len(batch.counts)).index_add(0, owners, batch.chances)
    assert len(chances) > 500
    played_by = batch.chances / totals[owners]
    # Rust works in 16-bit integers.
    assert (chances - played_by).abs().mean() < 0.008
    assert np.allclose(chances, played_by, atol=0.05)
    exact, rounded = (
        [row.argmax() for row in each.split(batch.counts.tolist())] for each in (chances, played_by)
    )
    assert np.mean(np.equal(exact, rounded)) > 0.97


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
