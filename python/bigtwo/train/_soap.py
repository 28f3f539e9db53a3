"""SOAP (Vyas and others, arXiv 2409.11321): Adam in the eigenbases of a layer's gradients.

Hand-made inputs are strongly correlated, which slows Adam but not SOAP.
"""

from __future__ import annotations

import torch
from torch import Tensor

_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.99
_WEIGHT_DECAY = 0.01
_STEPS_PER_BASIS = 20
# Far below a real gradient, and above the rounding errors along inputs that never vary.
_EPSILON = 1e-7

State = dict[str, Tensor]


def new_state(layer: Tensor) -> State:
    """What the optimiser remembers of a matrix. `mean` and `square` are in the eigenbases."""
    rows, columns = layer.shape
    return {
        "mean": torch.zeros_like(layer),
        "square": torch.zeros_like(layer),
        "left": layer.new_zeros(rows, rows),
        "right": layer.new_zeros(columns, columns),
        "left_basis": torch.eye(rows, device=layer.device),
        "right_basis": torch.eye(columns, device=layer.device),
    }


def descend(layer: Tensor, gradient: Tensor, state: State, step: int, rate: float) -> None:
    """Take step number `step`, from 0, in place. The first only finds the bases."""
    state["left"].addmm_(gradient, gradient.T, beta=_SQUARE_DECAY)
    state["right"].addmm_(gradient.T, gradient, beta=_SQUARE_DECAY)
    if step > 0:
        left, right = state["left_basis"], state["right_basis"]
        rotated = left.T @ gradient @ right
        mean = state["mean"].lerp_(rotated, 1 - _MEAN_DECAY)
        square = state["square"].lerp_(rotated.square(), 1 - _SQUARE_DECAY)
        spread = (square / (1 - _SQUARE_DECAY**step)).sqrt_().add_(_EPSILON)
        layer.addmm_(
            left @ (mean / spread),
            right.T,
            beta=1 - rate * _WEIGHT_DECAY,
            alpha=-rate / (1 - _MEAN_DECAY**step),
        )
    if step % _STEPS_PER_BASIS == 0:
        _renew_bases(state)


def _renew_bases(state: State) -> None:
    old_left, old_right = state["left_basis"], state["right_basis"]
    left, right = _eigenvectors(state["left"]), _eigenvectors(state["right"])
    turn_left, turn_right = left.T @ old_left, old_right.T @ right
    state.update(
        mean=turn_left @ state["mean"] @ turn_right,
        square=turn_left.square() @ state["square"] @ turn_right.square(),
        left_basis=left,
        right_basis=right,
    )


def _eigenvectors(products: Tensor) -> Tensor:
    # In single precision the solver can fail on the many eigenvalues that are 0.
    return torch.linalg.eigh(products.cpu().double()).eigenvectors.to(products)
