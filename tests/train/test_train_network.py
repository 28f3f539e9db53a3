import random

import numpy as np
import pytest
from helpers import DATA
from random_rules import random_rules

import bigtwo as bt
from bigtwo import _core

torch = pytest.importorskip("torch")

from bigtwo.train._learner import Experience, Learner  # noqa: E402
from bigtwo.train._network import Network, fresh_weights, widened  # noqa: E402

SHIPPED = _core.Weights.shipped()
TRAINED_BEFORE = _core.Weights((DATA / "0.2.0/training/weights.safetensors").read_bytes())
CPU = torch.device("cpu")


def played(weights, rules, hands):
    lineup = (rules._native, False, ([], [[None] * rules.players]), hands, 1)
    return Experience.of([weights.self_play([lineup], None)])


def gaps(weights, batch):
    rows = map(torch.from_numpy, (batch.positions, batch.moves))
    return Network(weights, CPU).gaps(*rows).detach().numpy()


def rescaled(factor):
    """The shipped network, with its first layer scaled up and the next scaled down."""
    matrices = SHIPPED.matrices()
    matrices[0] *= factor
    matrices[1][:-1] /= factor
    return _core.Weights.from_matrices(matrices)


# A width of 220 needs each size of the kernel's blocks, and a line that is not full.
@pytest.mark.parametrize(
    "weights", [*map(rescaled, (1, 300, 1 / 300)), fresh_weights(220, seed=0), TRAINED_BEFORE]
)
def test_pytorch_gives_the_logits_that_rust_played_by(weights):
    batch = played(weights, bt.Rules(), 60)
    exact = gaps(weights, batch)
    assert len(exact) > 200
    # Rust works in 16-bit integers.
    assert np.abs(exact - batch.gaps).mean() < 0.03 * np.abs(exact).mean()
    assert np.mean(exact <= 0) > 0.97


def test_wider_weights_compute_the_same():
    batch, wider = played(SHIPPED, bt.Rules(), 10), widened(SHIPPED, 300, seed=0)
    assert wider.matrices()[0].shape[1] == 300
    assert np.allclose(gaps(wider, batch), gaps(SHIPPED, batch), atol=1e-3)
    states = torch.from_numpy(batch.states)
    values = [Network(each, CPU).values(states).detach() for each in (wider, SHIPPED)]
    assert np.allclose(*values, atol=1e-4)


def test_batches_reach_pytorch_in_few_shapes(monkeypatch):
    shapes, addmm = set(), torch.addmm

    def noted(biases, inputs, weights):
        shapes.add(len(inputs))
        return addmm(biases, inputs, weights)

    monkeypatch.setattr(torch, "addmm", noted)
    learner = Learner(fresh_weights(8, seed=0), CPU)
    batches = [played(SHIPPED, bt.Rules(), hands) for hands in range(20, 32)]
    for batch in batches:
        learner.learn(batch, 0.001)
    assert len({len(batch.targets) for batch in batches}) > 8 > len(shapes) > 0


def test_inputs_stay_moderate_under_any_rules():
    rng = random.Random(0)
    for _ in range(100):
        rules = random_rules(rng)
        batch = played(SHIPPED, rules, 2)
        for rows in batch.positions, batch.moves, batch.states, batch.returns, batch.tells:
            assert (np.abs(rows) < 30).all(), rules
