"""A Gaussian process conditioned on data, with its exact posterior."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from gpytorch.kernels import Kernel
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import as_points
from shiftcert.gp.kernels.hyperparameters import assign, hyperparameters_of
from shiftcert.gp.kernels.tree import UNLIMITED, Limits, describe, gram, variances
from shiftcert.gp.model.cholesky import add_diagonal, factorise
from shiftcert.gp.plain import PlainModel


@dataclass(frozen=True, eq=False, repr=False)
class GaussianProcess:
    """y = mean(x) + scale · (f(x) + e), with f ~ GP(0, kernel), e ~ N(0, noise² + known_variance).

    `fit`, `condition` and `as_process` make one.
    """

    x: Tensor
    y: Tensor
    kernel: Kernel
    noise: float
    mean: float | Callable[[Tensor], Tensor] = 0.0
    scale: float = 1.0
    known_variance: Tensor | float = 0.0
    noise_is_fixed: bool = False
    data_notes: tuple[str, ...] = ()
    noise_limits: Limits = UNLIMITED

    def __repr__(self) -> str:
        return f"GaussianProcess({self.description!r}, {len(self.x)} points)"

    @property
    def description(self) -> str:
        return describe(self.kernel)

    @property
    def hyperparameters(self) -> dict[str, float | list[float]]:
        """Values by name. Amplitudes and the noise are standard deviations."""
        found = hyperparameters_of(self.kernel)
        return {name: h.value.squeeze().tolist() for name, h in found.items()} | {
            "noise": self.noise
        }

    def with_hyperparameters(self, values: Mapping[str, ArrayLike]) -> Self:
        kernel = copy.deepcopy(self.kernel)
        assign(kernel, values)
        return replace(self, kernel=kernel, noise=as_noise(values.get("noise", self.noise)))

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.jitter:
            return self.data_notes
        return (
            *self.data_notes,
            f"Added a jitter of {self.jitter:.2g} to the noise variance, because the covariance "
            "matrix is singular without it.",
        )

    @cached_property
    def _factorisation(self) -> tuple[Tensor, Tensor, float]:
        covariance = add_diagonal(gram(self.kernel, self.x), self.noise**2 + self.known_variance)
        factor, jitter = factorise(covariance)
        return add_diagonal(covariance, jitter), factor, jitter

    @property
    def covariance(self) -> Tensor:
        """The Gram matrix of the training inputs, with noise and jitter."""
        return self._factorisation[0]

    @property
    def cholesky(self) -> Tensor:
        return self._factorisation[1]

    @property
    def jitter(self) -> float:
        return self._factorisation[2]

    @property
    def noise_variances(self) -> Tensor:
        """Everything that is added to the diagonal of the Gram matrix."""
        return self.x.new_full((len(self.x),), self.noise**2 + self.jitter) + self.known_variance

    def prior_mean(self, points: Tensor) -> Tensor:
        return (
            self.mean(points) if callable(self.mean) else points.new_full([len(points)], self.mean)
        )

    @cached_property
    def residuals(self) -> Tensor:
        """(y - mean) / scale, with one column for each output."""
        return (self.y.reshape(len(self.x), -1) - self.prior_mean(self.x)[:, None]) / self.scale

    @property
    def log_marginal_likelihood(self) -> float:
        """Of the residuals, as scikit-learn reports it."""
        weights = torch.cholesky_solve(self.residuals, self.cholesky)
        return log_density(self.residuals, weights, self.cholesky)

    def predict(self, at: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The posterior mean and standard deviation, without noise, in the units of y."""
        points = torch.from_numpy(as_points(at, "at", self.x.shape[1]))
        cross = gram(self.kernel, self.x, points)
        mean = cross.mT @ torch.cholesky_solve(self.residuals, self.cholesky)
        mean = self.prior_mean(points)[:, None] + self.scale * mean
        explained = torch.linalg.solve_triangular(self.cholesky, cross, upper=False).square().sum(0)
        sd = self.scale * (variances(self.kernel, points) - explained).clamp_min(0).sqrt()
        return mean.reshape(-1, *self.y.shape[1:]).numpy(), sd.numpy()

    def as_plain(self) -> PlainModel:
        return PlainModel(
            self.x.numpy(),
            self.y.numpy(),
            gram=lambda points: gram(self.kernel, torch.from_numpy(points)).detach().numpy(),
            noise=self.noise_variances.numpy(),
            mean=lambda points: self.prior_mean(torch.from_numpy(points)).numpy(),
            scale=self.scale,
            description=self.description,
            notes=self.notes,
        )


def log_density(residuals: Tensor, weights: Tensor, cholesky: Tensor) -> float:
    """log N(r; 0, K), summed over the columns of r, from K⁻¹r and the Cholesky factor of K."""
    log_determinant = 2 * cholesky.diagonal().log().sum()
    quadratic = (residuals * weights).sum()
    constant = residuals.numel() * math.log(2 * math.pi)
    return -float(quadratic + residuals.shape[1] * log_determinant + constant) / 2


def as_noise(value: Any) -> float:
    if not isinstance(value, int | float | np.number) or not 0 <= value < math.inf:
        raise InputError(f"noise must be a finite standard deviation, not {value!r}")
    return float(value)
