"""The network in PyTorch. `rust/bots/src/neural` computes the same from the same matrices."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor

from bigtwo import _core


class Network:
    """The policy and the critic. A layer has a row of weights an input, then a row of biases."""

    def __init__(self, weights: _core.Weights, device: torch.device) -> None:
        self.layers = [
            torch.from_numpy(matrix).to(device).requires_grad_() for matrix in weights.matrices()
        ]
        self.policy, self.critic = self.layers[:5], self.layers[5:]

    def logits(self, positions: Tensor, moves: Tensor, owners: Tensor) -> Tensor:
        """Each move's logit. `owners` has the index of each move's position."""
        trunk, context, move, mix, logit = self.policy
        shared = _apply(context, _apply(trunk, positions).relu_())
        early, late = shared.split([move.shape[1], mix.shape[1]], dim=1)
        hidden = _apply(move, moves).add_(early.index_select(0, owners)).relu_()
        hidden = _apply(mix, hidden).add_(late.index_select(0, owners)).relu_()
        return _apply(logit, hidden).squeeze(1)

    def values(self, states: Tensor) -> Tensor:
        """For each state, each seat's expected reward, from the seat to move on."""
        first, second, last = self.critic
        return _apply(last, _apply(second, _apply(first, states).relu_()).relu_())


def _apply(layer: Tensor, inputs: Tensor) -> Tensor:
    return torch.addmm(layer[-1], inputs.view(-1, len(layer) - 1), layer[:-1])


def log_softmax(logits: Tensor, owners: Tensor, positions: int) -> Tensor:
    """The logarithm of each move's chance among the moves of its position."""
    zeros = logits.new_zeros(positions)
    # On the CPU, since PyTorch lists no deterministic "amax" for CUDA.
    highest = zeros.cpu().scatter_reduce(
        0, owners.cpu(), logits.detach().cpu(), "amax", include_self=False
    )
    shifted = logits - highest.to(logits).index_select(0, owners)
    return shifted - zeros.index_add(0, owners, shifted.exp()).log().index_select(0, owners)


def fresh_weights(width: int, seed: int) -> _core.Weights:
    """Random weights, with so many units in the policy's wide layers."""
    generator = torch.Generator().manual_seed(seed)
    layers = []
    for name, (rows, columns) in _core.Weights.shapes(
        (width, max(1, width // 4), width * 3 // 2, max(1, width // 2))
    ):
        # Small last layers start with even chances and with values near 0.
        gain = 0.1 if name in ("logit", "critic_out") else 1.0
        layers.append(torch.randn(rows, columns, generator=generator) * gain / rows**0.5)
    return as_weights(layers)


def as_weights(layers: Iterable[Tensor]) -> _core.Weights:
    return _core.Weights.from_matrices([layer.detach().cpu().numpy() for layer in layers])
