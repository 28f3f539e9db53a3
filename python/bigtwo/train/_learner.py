"""The losses, and a step down their gradient."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bigtwo import _core
from bigtwo.train import _soap
from bigtwo.train._network import Network, as_weights

_CRITIC_RATE_FACTOR = 2.0
_AVERAGED_STEPS = 300
# Scales the policy's loss, which is in logits, so its gradients are about as large as the others.
_POLICY_WEIGHT = 0.01
# On `mps`, PyTorch keeps a graph for every shape that it has met, so batches come in few sizes.
_ROW_BLOCK = 128


Flat = NDArray[np.float32]


class Experience(NamedTuple):
    """The fields of `Experience` in `rust/batch/src/self_play`."""

    positions: Flat
    moves: Flat
    gaps: Flat
    targets: Flat
    importances: Flat
    states: Flat
    returns: Flat
    tells: Flat
    surprises: Flat
    entropies: Flat

    @classmethod
    def of(cls, parts: Sequence[Sequence[Flat]]) -> Experience:
        """What one or more calls of `Weights.self_play` gave."""
        fields = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        return cls(*fields)


class Learner:
    """A network, its optimiser's state, and a running average of its weights."""

    def __init__(self, weights: _core.Weights, device: torch.device) -> None:
        self.network = Network(weights, device)
        self.steps = self.optimiser_steps = 0
        self._average = [layer.detach().clone() for layer in self.network.layers]
        self._optimiser = [_soap.new_state(layer) for layer in self._average]

    def weights(self) -> _core.Weights:
        return as_weights(self.network.layers)

    def average(self) -> _core.Weights:
        """The running average, which plays better than the latest, noisier weights."""
        return as_weights(self._average)

    def learn(self, batch: Experience, rate: float) -> tuple[float, float]:
        """Take one step. Returns the policy's mean entropy and the critic's mean squared error."""
        network = self.network
        miss, error = self._policy_error(batch), self._critic_error(batch)
        loss = _POLICY_WEIGHT * miss + error - self._belief_likelihood(batch)
        gradients = torch.autograd.grad(loss, network.layers)

        with torch.no_grad():
            for index, (layer, gradient) in enumerate(zip(network.layers, gradients, strict=True)):
                factor = 1.0 if index < len(network.policy) else _CRITIC_RATE_FACTOR
                state = self._optimiser[index]
                _soap.descend(layer, gradient, state, self.optimiser_steps, rate * factor)
                self._average[index].lerp_(layer, max(1 / _AVERAGED_STEPS, 10 / (10 + self.steps)))
        self.steps += 1
        self.optimiser_steps += 1
        return float(batch.entropies.sum()) / max(len(batch.entropies), 1), error.item()

    def _policy_error(self, batch: Experience) -> Tensor:
        trunk, _, move, *_ = self.network.policy
        positions = self._rows(batch.positions, len(trunk) - 1)
        gaps = self.network.gaps(positions, self._rows(batch.moves, 2 * (len(move) - 1)))
        squares = (gaps.unsqueeze(1) - self._rows(batch.targets, 1)).square()
        return (self._rows(batch.importances, 1) * squares).sum() / max(len(batch.targets), 1)

    def _critic_error(self, batch: Experience) -> Tensor:
        values = self.network.values(self._rows(batch.states, len(self.network.critic[0]) - 1))
        seats = values.shape[1]
        squares = (values - self._rows(batch.returns, seats)).square()
        is_real = self._rows(np.ones_like(batch.returns), seats)
        return (is_real * squares).sum() / max(len(batch.returns), 1)

    def _belief_likelihood(self, batch: Experience) -> Tensor:
        """Not the log-likelihood itself, but a sum that has the same gradient."""
        beliefs = self.network.beliefs(self._rows(batch.tells, len(self.network.belief[0]) - 1))
        features = beliefs.shape[1]
        total = (beliefs * self._rows(batch.surprises, features)).sum()
        return total / max(len(batch.surprises) // features, 1)

    def _rows(self, values: Flat, columns: int) -> Tensor:
        """A matrix on the device, with rows of zeros added to reach a multiple of `_ROW_BLOCK`."""
        padded = np.pad(values, (0, -len(values) % (_ROW_BLOCK * columns)))
        return torch.from_numpy(padded).view(-1, columns).to(self.network.layers[0].device)

    def state(self) -> dict[str, Any]:
        layers = [layer.detach() for layer in self.network.layers]
        return {
            "steps": self.steps,
            "layers": layers,
            "average": self._average,
            "optimiser": (self.optimiser_steps, self._optimiser),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], device: torch.device) -> Learner:
        """From what `state` gave, whose tensors must be on the device."""
        learner = cls(as_weights(state["layers"]), device)
        learner.steps, learner._average = state["steps"], state["average"]
        if "optimiser" in state:
            learner.optimiser_steps, learner._optimiser = state["optimiser"]
        return learner
