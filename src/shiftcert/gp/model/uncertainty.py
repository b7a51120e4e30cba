"""How far the covariance matrix moves under hyperparameters that the data cannot tell apart."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from shiftcert.errors import check_choice
from shiftcert.gp.inputs import Array, check_count
from shiftcert.gp.model.distances import DISTANCES, DistancesFrom
from shiftcert.gp.model.likelihood import MarginalLikelihood
from shiftcert.gp.model.process import GaussianProcess, as_process

METHODS = ("laplace", "bootstrap", "jittered-bootstrap", "parametric")

# Where the likelihood is flat, Laplace's approximation has no width of its own.
_WIDEST_LOG_SD = 2.0
_BOOTSTRAP_JITTER = 0.01
_REFIT_ITERATIONS = 30


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Hyperparameter samples of `model`, one to a row, and the six distances to each."""

    method: str
    names: tuple[str, ...]
    samples: Array = field(repr=False)
    distances: Mapping[str, Array] = field(repr=False)
    notes: tuple[str, ...]
    model: GaussianProcess


class _Histograms(Mapping[str, Array]):
    """Each distance is computed when it is first read: all six take five times as long as one."""

    def __init__(
        self, model: GaussianProcess, covariance: Callable[[Array], Tensor], rows: Array
    ) -> None:
        self._model, self._covariance, self._rows = model, covariance, rows
        self._found: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name in DISTANCES and name not in self._found:
            distances = DistancesFrom(self._model.covariance)
            rows = [distances.only(name, self._covariance(row)) for row in self._rows]
            self._found |= {key: np.array([row[key] for row in rows]) for key in rows[0]}
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(DISTANCES)

    def __len__(self) -> int:
        return len(DISTANCES)


def hyperparameter_uncertainty(
    model: Any, method: str = "laplace", *, samples: int = 200, seed: int = 0
) -> Uncertainty:
    """Resample the free hyperparameters. One result serves any number of audits of the model.

    Samples stay within the bounds or constraints of a scikit-learn, GPyTorch or BoTorch model.

    - "laplace": Gaussian in their logarithms, with the curvature of the marginal likelihood.
    - "bootstrap": refits to resampled rows. Duplicates are dropped, as they would look noiseless.
    - "jittered-bootstrap": the same with duplicates kept and x and y moved by 1% of their standard
      deviations, as in the authors' code. It ruins a seasonal fit.
    - "parametric": refits to data drawn from the model itself.

    The distances to these samples set the audit's cut-off (Stephenson et al. 2022).

    >>> from shiftcert import gp
    >>> model = gp.fit(range(6), [0.0, 0.8, 0.9, 0.1, -0.8, -1.0], "se", fixed={"noise": 0.1})
    >>> hyperparameter_uncertainty(model, samples=50).method
    'laplace'
    """
    check_choice("uncertainty", method, METHODS)
    check_count(samples, "samples", least=2)
    check_count(seed, "seed", least=0)
    process = as_process(model)
    free_all = not MarginalLikelihood(process).names
    notes = []
    if free_all:
        notes.append("Every hyperparameter is fixed; all were treated as uncertain instead.")
    likelihood = MarginalLikelihood(process, free_all=free_all)
    rng = np.random.default_rng(seed)
    if method == "laplace":
        logs = _laplace_samples(likelihood, samples, rng, notes).clip(*likelihood.limits)
    else:
        resampled = (_resample(process, method, rng) for _ in range(samples))
        refits = (MarginalLikelihood(data, free_all=free_all) for data in resampled)
        runs = (r.maximise(r.start, iterations=_REFIT_ITERATIONS, limited=True) for r in refits)
        logs = np.array([place for _, place in runs])
    names, distances = tuple(likelihood.names), _Histograms(process, likelihood.covariance, logs)
    return Uncertainty(method, names, np.exp(logs), distances, tuple(notes), process)


def curvature(likelihood: MarginalLikelihood) -> Array:
    """The Hessian of -log p, by central differences of the exact gradient."""
    # The likelihood is far sharper in a period than in anything else.
    steps = np.array([1e-5 if ".period" in name else 1e-3 for name in likelihood.names])
    rows = [
        likelihood.value_and_gradient(likelihood.start - shift)[1]
        - likelihood.value_and_gradient(likelihood.start + shift)[1]
        for shift in np.diag(steps)
    ]
    hessian = np.array(rows) / (2 * steps[:, None])
    return (hessian + hessian.T) / 2


def _laplace_samples(
    likelihood: MarginalLikelihood, count: int, rng: np.random.Generator, notes: list[str]
) -> Array:
    eigenvalues, directions = np.linalg.eigh(curvature(likelihood))
    precisions = np.maximum(np.abs(eigenvalues), _WIDEST_LOG_SD**-2)
    if (flat := np.abs(eigenvalues) < precisions).any():
        weights = np.square(directions[:, flat]).sum(axis=1)
        loose = [
            n for n, w in zip(likelihood.names, weights, strict=True) if w >= weights.max() / 2
        ]
        notes.append(
            f"The data hardly constrain {', '.join(loose)}; the samples' spread was capped at "
            f"{_WIDEST_LOG_SD:g} in the logarithm."
        )
    _, gradient = likelihood.value_and_gradient(likelihood.start)
    newton_gain = np.sum((gradient @ directions) ** 2 / precisions) / 2
    if newton_gain > 1 or eigenvalues[0] < -1:
        notes.append(
            "The hyperparameters are not at a maximum of the marginal likelihood, so the "
            "histogram is only a rough guide."
        )
    # The symmetric square root does not depend on the signs that eigh gives its vectors.
    root = directions / np.sqrt(precisions) @ directions.T
    return likelihood.start + rng.standard_normal((count, len(root))) @ root


def _resample(model: GaussianProcess, method: str, rng: np.random.Generator) -> GaussianProcess:
    """The model on one resampled data set, whose mean and scale are already taken out."""

    def normal_like(values: Tensor) -> Tensor:
        return torch.from_numpy(rng.standard_normal(tuple(values.shape)))

    x, y = model.x, model.residuals
    known = torch.as_tensor(model.known_variance, dtype=torch.float64)
    if method == "parametric":
        y = model.cholesky @ normal_like(y)
    else:
        rows = rng.integers(len(x), size=len(x))
        index = torch.from_numpy(np.unique(rows) if method == "bootstrap" else rows)
        x, y, known = x[index], y[index], known.expand(len(x))[index]
    if method == "jittered-bootstrap":
        x = x + _BOOTSTRAP_JITTER * model.x.std(0, correction=0) * normal_like(x)
        y = y + _BOOTSTRAP_JITTER * model.residuals.std(0, correction=0) * normal_like(y)
    return replace(model, x=x, y=y, mean=0.0, scale=1.0, known_variance=known)
