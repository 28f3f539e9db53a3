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
from bigtwo.train._network import Network, as_weights, log_softmax

_CRITIC_RATE_FACTOR = 2.0
_AVERAGED_STEPS = 300


class Experience(NamedTuple):
    """The fields of `Experience` in `rust/batch/src/self_play`, each flat."""

    positions: Tensor
    counts: Tensor
    actions: Tensor
    advantages: Tensor
    importances: Tensor
    moves: Tensor
    chances: Tensor
    states: Tensor
    returns: Tensor

    @classmethod
    def of(cls, parts: Sequence[Sequence[NDArray[Any]]], device: torch.device) -> Experience:
        """What one or more calls of `Weights.self_play` gave."""
        fields = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        return cls(*(torch.from_numpy(field).to(device) for field in fields))


class Learner:
    """A network, its optimiser's state, and a running average of its weights."""

    def __init__(self, weights: _core.Weights, device: torch.device) -> None:
        self.network = Network(weights, device)
        self.steps = 0
        self._average = [layer.detach().clone() for layer in self.network.layers]
        self._optimiser = [_soap.new_state(layer) for layer in self._average]

    def weights(self) -> _core.Weights:
        return as_weights(self.network.layers)

    def average(self) -> _core.Weights:
        """It plays better than the last weights, which carry the noise of the last steps."""
        return as_weights(self._average)

    def learn(
        self, batch: Experience, rate: float, entropy_bonus: float, imitates: bool
    ) -> tuple[float, float]:
        """Take one step. Returns the policy's mean entropy and the critic's mean squared error.

        Every batch is played by the weights that learn from it, so the policy gradient needs no
        correction and no clipping.
        """
        network, decisions = self.network, len(batch.counts)
        owners = torch.repeat_interleave(batch.counts)
        logs = log_softmax(network.logits(batch.positions, batch.moves, owners), owners, decisions)
        shares = batch.importances / batch.importances.sum()
        entropy = -(shares.index_select(0, owners) * logs.exp() * logs).sum()
        if imitates:
            gain = (batch.chances * logs).sum() / max(decisions, 1)
        else:
            made = logs.index_select(0, batch.counts.cumsum(0) - batch.counts + batch.actions)
            gain = (shares * batch.advantages * made).sum() + entropy_bonus * entropy
        errors = network.values(batch.states).flatten() - batch.returns
        error = errors.square().sum() / max(len(errors), 1)
        gradients = torch.autograd.grad(error - gain, network.layers)

        with torch.no_grad():
            for index, (layer, gradient) in enumerate(zip(network.layers, gradients, strict=True)):
                factor = 1.0 if index < len(network.policy) else _CRITIC_RATE_FACTOR
                _soap.descend(layer, gradient, self._optimiser[index], self.steps, rate * factor)
                self._average[index].lerp_(layer, max(1 / _AVERAGED_STEPS, 10 / (10 + self.steps)))
        self.steps += 1
        return entropy.item(), error.item()

    def state(self) -> dict[str, Any]:
        layers = [layer.detach() for layer in self.network.layers]
        return {
            "steps": self.steps,
            "layers": layers,
            "average": self._average,
            "optimiser": self._optimiser,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], device: torch.device) -> Learner:
        """From what `state` gave, whose tensors must be on the device."""
        learner = cls(as_weights(state["layers"]), device)
        learner.steps = state["steps"]
        learner._average, learner._optimiser = state["average"], state["optimiser"]
        return learner
