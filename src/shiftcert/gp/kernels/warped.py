"""A kernel on warped inputs: k1(x, x') = k0(g(x), g(x'))."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from shiftcert.gp.kernels.tree import Kernel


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


@dataclass(eq=False)
class WarpedKernel(Kernel):
    """`original`, with every base kernel but the `unwarped` ones evaluated at g(x).

    Sums and products of kernels are kernels, so it is positive semidefinite for any g. The warp is
    measured on `grid`.
    """

    original: Kernel
    warp: Warp
    unwarped: Collection[Kernel]
    grid: Tensor

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        moved = self.warp(a), self.warp(b)
        return self.original.combine(lambda k: k(a, b) if k in self.unwarped else k(*moved))

    @property
    def size(self) -> float:
        """The root mean square displacement."""
        return self.displacement(unit=1.0)

    def displacement(self, unit: Tensor | float) -> float:
        return float(((self.warp(self.grid) - self.grid) / unit).square().sum(1).mean().sqrt())

    @cached_property
    def folds(self) -> bool:
        """Whether any two points swap their order along the line that joins them."""
        before, after = self.grid / self.warp.scale, self.warp(self.grid) / self.warp.scale
        products = (before - before.mean(0)) @ (after - after.mean(0)).mT
        own = products.diagonal()
        return bool((own[:, None] + own - products - products.mT).min() < -1e-13 * own.abs().max())
