"""A Gaussian process as NumPy arrays and a Gram function, which is all that a certificate needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lu_factor, lu_solve

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array, as_points

if TYPE_CHECKING:
    from shiftcert.gp.kernels.tree import Hyperparameter, Kernel

# A model's kernel in our own terms, and the standard deviation of the noise that it fitted.
Translation = tuple["Kernel", "Hyperparameter"]

MAX_TEST_POINTS = 1000
_STEPS = 20


@dataclass(frozen=True, eq=False, repr=False)
class PlainModel:
    """y = mean(x) + scale · (f(x) + e), with Cov f(points) = gram(points) and Var e = noise.

    Calling it evaluates the kernel, without the noise. `noise_at` is set if the model knows the
    noise at new points; otherwise that is the mean of `noise`. Only the audit calls `translate`.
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
    column_names: tuple[str, ...] = ()
    translate: Callable[[], Translation] | None = None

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

    def test_points(self, at: Any) -> Array:
        """Points are taken by position, so named ones must be named as in the training data."""
        given = list(getattr(at, "columns", at.index if hasattr(at, "iloc") else ()))
        fitted = list(self.column_names)
        if fitted and any(isinstance(name, str) for name in given) and given != fitted:
            raise InputError(f"at has the columns {given}, but the model was fitted to {fitted}")
        points = as_points(at, "at", self.x.shape[1])
        if len(points) > MAX_TEST_POINTS:
            raise InputError(f"at has more than {MAX_TEST_POINTS:,} points")
        return points

    def new_noise(self, points: Array) -> Array | float:
        return self.noise_at(points) if self.noise_at else self.noise.mean()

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

        They are matched at the nearest two values whose correlation is below exp(-1/2), or else at
        the least correlated. Only observed values are tried: a kernel may be undefined elsewhere.
        """
        observed = [np.unique(column) for column in self.x.T]
        centre = [values[np.abs(values - values.mean()).argmin()] for values in observed]
        found = np.full(len(observed), np.inf)
        for column, values in enumerate(observed):
            tried = values[_spread_ranks(len(values))]
            probes = np.tile(centre, (len(tried), 1))
            probes[:, column] = tried
            gram = self.gram(probes)
            correlation = 2 * gram / np.add.outer(gram.diagonal(), gram.diagonal()).clip(1e-300)
            pairs = np.triu_indices(len(tried))
            decay = -np.log(correlation[pairs].clip(1e-300))
            distance = tried[pairs[1]] - tried[pairs[0]]
            best = np.lexsort((-decay, distance, -decay.clip(max=0.5) * (distance > 0)))[0]
            if decay[best] > 1e-12 and distance[best] > 0:
                found[column] = distance[best] / np.sqrt(2 * decay[best])
        return found


def _spread_ranks(count: int) -> NDArray[np.intp]:
    """Ever longer steps from both ends and from the middle, so that no one gap decides."""
    steps = np.geomspace(1, count, _STEPS).round().astype(int) - 1
    ranks = np.concatenate([steps, count // 2 + steps // 2])
    ranks = ranks[ranks < count]
    return np.union1d(ranks, count - 1 - ranks)
