"""A kernel on warped inputs: k1(x, x') = k0(g(x), g(x'))."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any

import torch
from gpytorch.kernels import Kernel
from torch import Tensor

from shiftcert.gp.kernels.tree import combine, gram


def column_scales(x: Tensor) -> Tensor:
    """Each column's standard deviation, or 1 where it is constant."""
    return torch.where((x != x[0]).any(0), x.std(0, correction=0), 1.0)


class Warp(torch.nn.Module):
    """g(x) = x + s · h((x - m) / s), with m and s the mean and standard deviation of each column.

    h is a ReLU network whose output layer starts at zero, so g starts as the identity. Give one
    `scale` for columns that share a unit, such as pixels, of which some hardly vary.
    """

    def __init__(
        self, x: Tensor, hidden: Sequence[int] = (50, 50), seed: int = 0, scale: float | None = None
    ) -> None:
        super().__init__()
        self.centre = x.mean(0)
        self.scale = column_scales(x) if scale is None else torch.full_like(self.centre, scale)
        generator = torch.Generator().manual_seed(seed)
        # Each layer is a matrix whose last row is the bias, drawn as torch.nn.Linear draws it.
        self.layers = torch.nn.ParameterList(
            x.new_empty(fan_in + 1, fan_out).uniform_(-1, 1, generator=generator) / fan_in**0.5
            for fan_in, fan_out in itertools.pairwise([x.shape[1], *hidden])
        )
        self.output = torch.nn.Parameter(x.new_zeros(hidden[-1] + 1, x.shape[1]))

    def features(self, x: Tensor) -> Tensor:
        """The last hidden layer, and a column of ones."""
        activations = (x - self.centre) / self.scale
        for layer in self.layers:
            activations = torch.addmm(layer[-1], activations, layer[:-1]).relu()
        return torch.cat([activations, x.new_ones(len(x), 1)], dim=1)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.scale * (self.features(x) @ self.output)


class WarpedKernel(Kernel):
    """`base` with every factor but the `unwarped` ones evaluated at g(x).

    Sums and products of kernels are kernels, so it is positive semidefinite for any g.
    """

    def __init__(self, base: Kernel, warp: Warp, unwarped: Collection[Kernel]) -> None:
        super().__init__()
        self.base, self.warp, self.unwarped = base, warp, tuple(unwarped)

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False, **params: Any) -> Tensor:
        g1, g2 = self.warp(x1), self.warp(x2)
        matrix = combine(
            self.base, lambda f: gram(f, x1, x2) if f in self.unwarped else gram(f, g1, g2)
        )
        return matrix.diagonal() if diag else matrix
