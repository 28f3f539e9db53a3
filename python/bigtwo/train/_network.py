"""The network in PyTorch. `rust/bots/src/neural` computes the same from the same matrices."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from bigtwo import BigTwoError, _core


class Network:
    """The policy, the critic and the belief. A layer has a row for each input, then the biases."""

    def __init__(self, weights: _core.Weights, device: torch.device) -> None:
        self.layers = [
            torch.from_numpy(matrix).to(device).requires_grad_() for matrix in weights.matrices()
        ]
        self.policy, self.critic, self.belief = self.layers[:5], self.layers[5:8], self.layers[8:]

    def gaps(self, positions: Tensor, moves: Tensor) -> Tensor:
        """For each position, the logit of its second move less that of its first."""
        trunk, context, move, mix, logit = self.policy
        shared = _apply(context, _apply(trunk, positions).relu_()).unsqueeze(1)
        early, late = shared.split([move.shape[1], mix.shape[1]], dim=2)
        hidden = (_apply(move, moves).view(-1, 2, move.shape[1]) + early).relu_()
        hidden = (_apply(mix, hidden).view(-1, 2, mix.shape[1]) + late).relu_()
        return _apply(logit, hidden).view(-1, 2).diff().squeeze(1)

    def values(self, states: Tensor) -> Tensor:
        """For each state, each seat's expected reward, starting with the seat to move."""
        return _apply_all(self.critic, states)

    def beliefs(self, tells: Tensor) -> Tensor:
        """For each seat, the weight of each feature of a hand."""
        return _apply_all(self.belief, tells)


def _apply(layer: Tensor, inputs: Tensor) -> Tensor:
    return torch.addmm(layer[-1], inputs.view(-1, len(layer) - 1), layer[:-1])


def _apply_all(layers: list[Tensor], inputs: Tensor) -> Tensor:
    first, second, last = layers
    return _apply(last, _apply(second, _apply(first, inputs).relu_()).relu_())


def fresh_weights(width: int, seed: int) -> _core.Weights:
    """Random weights, with so many units in the policy's wide layers."""
    return _random_weights(_units(width), seed)


def _units(width: int) -> tuple[int, ...]:
    """The policy's wide and narrow layers, the critic's, and the belief's."""
    return width, width // 4, width * 3 // 2, width // 2, width * 2 // 3


def _random_weights(units: tuple[int, ...], seed: int) -> _core.Weights:
    generator = torch.Generator().manual_seed(seed)
    layers = []
    for name, (rows, columns) in _core.Weights.shapes(units):
        # Small last layers start with even chances and with values near 0.
        gain = 0.1 if name in ("logit", "critic_out", "belief_out") else 1.0
        layers.append(torch.randn(rows, columns, generator=generator) * gain / rows**0.5)
    return as_weights(layers)


def widened(weights: _core.Weights, width: int, seed: int) -> _core.Weights:
    """Wider weights that compute the same function: the new units have output weights of 0."""
    before, units = weights.matrices(), weights.units()
    if (wide := units[0]) > width:
        raise BigTwoError(f"--width is {width}, but the weights to start from have {wide} units")
    layers = _random_weights(tuple(map(max, units, _units(width))), seed).matrices()
    for old, new in zip(before, layers, strict=True):
        columns = np.arange(old.shape[1])
        if old is before[1]:
            # This layer's outputs are in two parts, for the wide and the narrow hidden layer.
            columns[wide:] += width - wide
        new[:, columns] = 0
        new[: len(old) - 1, columns], new[-1, columns] = old[:-1], old[-1]
    return _core.Weights.from_matrices(layers)


def as_weights(layers: Iterable[Tensor]) -> _core.Weights:
    return _core.Weights.from_matrices([layer.detach().cpu().numpy() for layer in layers])
