"""A Gaussian process conditioned on data, with its exact posterior."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array, as_points
from shiftcert.gp.kernels.tree import (
    Hyperparameter,
    Kernel,
    as_value,
    gram,
    hyperparameters_of,
    variances,
)
from shiftcert.gp.model.cholesky import add_diagonal, factorise
from shiftcert.gp.plain import PlainModel
from shiftcert.gp.reading import read_model

_CHECKED_POINTS = 200
# Relative to the two points' variances. GPyTorch's own distances are good to about 1e-7.
_TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class GaussianProcess:
    """y = mean(x) + scale · (f(x) + e), with f ~ GP(0, kernel), e ~ N(0, noise² + known_variance).

    `fit`, `condition` and `as_process` make one.
    """

    x: Tensor
    y: Tensor
    kernel: Kernel
    noise: Hyperparameter
    mean: float | Callable[[Tensor], Tensor] = 0.0
    scale: float = 1.0
    known_variance: Tensor | float = 0.0

    def __repr__(self) -> str:
        return f"GaussianProcess({self.description!r}, {len(self.x)} points)"

    @property
    def description(self) -> str:
        return str(self.kernel)

    @property
    def parameters(self) -> dict[str, Hyperparameter]:
        return hyperparameters_of(self.kernel) | {"noise": self.noise}

    @property
    def hyperparameters(self) -> dict[str, float | list[float]]:
        """Values by name. Amplitudes and the noise are standard deviations."""
        return {name: it.value.squeeze().tolist() for name, it in self.parameters.items()}

    def with_hyperparameters(self, values: Mapping[str, ArrayLike], *, fix: bool = False) -> Self:
        """A copy with these values, which with `fix` are neither fitted nor resampled."""
        model = replace(self, kernel=copy.deepcopy(self.kernel), noise=copy.deepcopy(self.noise))
        known = model.parameters
        for name, value in values.items():
            if name not in known:
                raise InputError(f"no hyperparameter {name!r}; there are {', '.join(known)}")
            known[name].value = as_value(name, value, len(known[name].value))
            known[name].is_fixed |= fix
        return model

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.jitter:
            return ()
        return (
            f"Added a jitter of {self.jitter:.2g} to the noise variance, because the covariance "
            "matrix is singular without it.",
        )

    @cached_property
    def _factorisation(self) -> tuple[Tensor, Tensor, float]:
        noise = self.noise.value.square() + self.known_variance
        covariance = add_diagonal(gram(self.kernel, self.x), noise)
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
        return self.noise.value.square().expand(len(self.x)) + self.jitter + self.known_variance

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

    def predict(self, at: Any) -> tuple[Array, Array]:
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
            gram=lambda points: gram(self.kernel, torch.from_numpy(points)).numpy(),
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


def as_process(model: Any, at: Any = None) -> GaussianProcess:
    """A copy of a fitted model, checked against its own Gram matrix on the data and `at`."""
    if isinstance(model, GaussianProcess) and model.y.ndim == 1:
        return model
    plain = read_model(model)
    if plain.translate is None:
        raise InputError("this kernel has no hyperparameters, so only gp.certify takes it")
    kernel, noise = plain.translate()
    points = plain.x[:: len(plain.x) // _CHECKED_POINTS + 1]
    if at is not None:
        points = np.vstack([points, plain.test_points(at)])
    expected, copied = plain.gram(points), gram(kernel, torch.from_numpy(points)).numpy()
    sd = np.sqrt(expected.diagonal())
    if not (np.abs(copied - expected) <= _TOLERANCE * np.outer(sd, sd)).all():
        raise InputError(
            f"the model's Gram matrix differs from that of its kernel, {kernel}; only gp.certify "
            "takes a model that rounds or bends its inputs, or changes its kernel's formula"
        )
    return GaussianProcess(
        torch.from_numpy(plain.x),
        torch.from_numpy(plain.y),
        kernel,
        noise,
        mean=lambda points: torch.from_numpy(plain.mean(points.numpy())),
        scale=plain.scale,
        known_variance=(torch.from_numpy(plain.noise) - noise.value.square()).clamp_min(0),
    )
