"""The small smooth networks on which the Wasserstein certificates can be computed."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

_SETTLED = 1e-6  # a step of half this length ends an ascent


def normalised(parameters: Sequence[Tensor]) -> list[Tensor]:
    """The weights that a network applies: its stored parameters, each scaled to norm 1."""
    return [parameter / torch.linalg.matrix_norm(parameter, ord=2) for parameter in parameters]


def jsd_losses(weights: Sequence[Tensor], points: Tensor, labels: Tensor) -> Tensor:
    """The JSD loss (Eq. 62) at each point, of layers without bias that have ELU between them."""
    for weight in weights[:-1]:
        points = functional.elu(functional.linear(points, weight))
    logits = functional.linear(points, weights[-1])
    log_p = -functional.cross_entropy(logits, labels, reduction="none")
    p = log_p.exp()
    return 1 + (p * log_p - (1 + p) * p.log1p()) / (2 * math.log(2))


def penalised_loss(
    weights: Sequence[Tensor], points: Tensor, moved: Tensor, labels: Tensor, penalty: float
) -> tuple[Tensor, Tensor]:
    """The objective of Eq. 76, ℓ(x) − γ‖x − x₀‖², at x = ``moved``, and its gradient there."""
    moved = moved.detach().requires_grad_()
    losses = jsd_losses(weights, moved, labels)
    (slope,) = torch.autograd.grad(losses.sum(), moved)
    move = moved.detach() - points
    return losses.detach() - penalty * move.square().sum(dim=1), slope - 2 * penalty * move


def adversarial_points(
    weights: Sequence[Tensor], points: Tensor, labels: Tensor, penalty: float, steps: int
) -> Tensor:
    """Maximise :func:`penalised_loss` by gradient ascent.

    With steps of 1/2γ and γ ≥ L*, each step at least halves the distance to the maximum.
    """
    moved = points
    for _ in range(steps):
        _, gradient = penalised_loss(weights, points, moved, labels, penalty)
        moved = moved + gradient / (2 * penalty)
        if gradient.abs().max() < _SETTLED * penalty:
            break
    return moved
