"""A Gaussian process as NumPy arrays and a Gram function, which is all that a certificate needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from shiftcert.gp.inputs import Array, as_points

_PROBES = 64


@dataclass(frozen=True, eq=False, repr=False)
class PlainModel:
    """y = mean(x) + scale · (f(x) + e), with Cov f(points) = gram(points) and Var e = noise.

    Calling it evaluates the kernel, without the noise. `noise_at` is set if the model knows the
    noise at new points; otherwise that is the mean of `noise`.
    """

    x: Array
    y: Array
    gram: Callable[[Array], Array]
    noise: Array
    mean: Callable[[Array], Array]
    scale: float
    description: str
    notes: tuple[str, ...] = ()
    noise_at: Callable[[Array], Array] | None = None

    def __repr__(self) -> str:
        return f"PlainModel({self.description!r}, {len(self.x)} points)"

    def __call__(self, a: Any, b: Any = None) -> Array:
        rows = as_points(a, "a", self.x.shape[1])
        if b is None:
            return self.gram(rows)
        points = np.vstack([rows, as_points(b, "b", self.x.shape[1])])
        return self.gram(points)[: len(rows), len(rows) :]

    @property
    def residuals(self) -> Array:
        return (self.y - self.mean(self.x)) / self.scale

    def predict(self, at: Any) -> tuple[Array, Array]:
        """The posterior mean and standard deviation, without noise, in the units of y."""
        points = as_points(at, "at", self.x.shape[1])
        mean, covariance = self.posterior(points, self.gram(np.vstack([self.x, points])))
        return mean, np.sqrt(covariance.diagonal().clip(0))

    def posterior(self, points: Array, joint: Array) -> tuple[Array, Array]:
        """The mean and covariance at `points`, from the Gram matrix of x followed by them."""
        n = len(self.x)
        # Unlike Cholesky's, this factorisation survives an eigenvalue that rounding made negative.
        weights = lu_solve(lu_factor(joint[:n, :n] + np.diag(self.noise)), joint[:n, n:])
        mean = self.mean(points) + self.scale * (self.residuals @ weights)
        return mean, self.scale**2 * (joint[n:, n:] - joint[n:, :n] @ weights)

    def lengthscales(self) -> Array:
        """For each column, the lengthscale of the squared exponential that decays like the kernel.

        They are matched where the correlation first falls below exp(-1/2), or else at its lowest.
        Only observed values are tried, as a kernel may be undefined elsewhere.
        """
        found = np.full(self.x.shape[1], np.inf)
        for column, values in enumerate(map(np.unique, self.x.T)):
            ranks = np.unique(np.geomspace(1, len(values), _PROBES).round().astype(int)) - 1
            probes = np.tile(self.x[0], (len(ranks), 1))
            probes[:, column] = values[ranks]
            gram = self.gram(probes)
            correlation = 2 * gram[0] / (gram[0, 0] + gram.diagonal()).clip(1e-300)
            decay = -np.log(correlation.clip(1e-300))
            step = np.argmax(decay.clip(max=0.5))
            if decay[step] > 1e-12:
                found[column] = (values[ranks[step]] - values[0]) / np.sqrt(2 * decay[step])
        return found
