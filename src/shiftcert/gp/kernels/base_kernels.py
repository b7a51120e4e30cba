"""The base kernels, with the formulas of Rasmussen and Williams 2006, Section 4.2."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

import torch
from torch import Tensor

from shiftcert.gp.kernels.nngp import NNGP
from shiftcert.gp.kernels.tree import BaseKernel, Hyperparameter


@dataclass(eq=False)
class Radial(BaseKernel):
    """A function of the distance r between two inputs, in lengthscales."""

    lengthscale: Hyperparameter = field(default_factory=Hyperparameter)

    def distances(self, a: Tensor, b: Tensor) -> Tensor:
        """By subtraction: the quicker |a|² - 2a·b + |b|² loses half the digits near a = b."""
        a, b = a / self.lengthscale.value, b / self.lengthscale.value
        if a.shape[1] == 1:
            return (a - b.mT).abs()
        return torch.cdist(a, b, compute_mode="donot_use_mm_for_euclid_dist")


class SquaredExponential(Radial):
    kind = "se"

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        # The cap adds at most 1e-87; exp is twenty times slower where it underflows.
        return (self.distances(a, b).square().clamp_max(400) / -2).exp()


class Matern(Radial):
    nu: ClassVar[float]

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        s = math.sqrt(2 * self.nu) * self.distances(a, b)
        if self.nu == 0.5:
            return (-s).exp()
        polynomial = 1 + s if self.nu == 1.5 else 1 + s + s.square() / 3
        return polynomial * (-s).exp()


class Matern12(Matern):
    kind, nu = "matern12", 0.5


class Matern32(Matern):
    kind, nu = "matern32", 1.5


class Matern52(Matern):
    kind, nu = "matern52", 2.5


@dataclass(eq=False)
class RationalQuadratic(Radial):
    kind = "rq"
    alpha: Hyperparameter = field(default_factory=Hyperparameter)

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        alpha = self.alpha.value
        return (-alpha * (self.distances(a, b).square() / (2 * alpha)).log1p()).exp()


@dataclass(eq=False)
class Periodic(BaseKernel):
    """With several columns, the product of one such kernel for each."""

    kind = "periodic"
    period: Hyperparameter = field(default_factory=Hyperparameter)
    lengthscale: Hyperparameter = field(default_factory=Hyperparameter)

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        sines = ((a[:, None] - b) * (math.pi / self.period.value)).sin()
        return (-2 * (sines / self.lengthscale.value).square().sum(-1)).exp()


@dataclass(eq=False)
class Linear(BaseKernel):
    """A line through `origin`. `None` stands for the training mean, until there are data."""

    kind = "linear"
    is_stationary = False
    origin: float | Tensor | None = None
    amplitude: Hyperparameter = field(default_factory=Hyperparameter)

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        origin = 0.0 if self.origin is None else self.origin
        return ((a - origin) * self.amplitude.value) @ ((b - origin) * self.amplitude.value).mT


@dataclass(eq=False)
class Constant(BaseKernel):
    kind = "constant"
    amplitude: Hyperparameter = field(default_factory=Hyperparameter)

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        return self.amplitude.value.square() * a.new_ones(len(a), len(b))


MATERNS: dict[float, type[Radial]] = {it.nu: it for it in (Matern12, Matern32, Matern52)}
_ALL: list[type[BaseKernel]] = [SquaredExponential, *MATERNS.values(), RationalQuadratic]
_ALL += [Periodic, Linear, Constant, NNGP]
KINDS = {it.kind: it for it in _ALL}
