"""Hyperparameters to start a fit from, taken from the scales of the data."""

import copy
from dataclasses import replace

import numpy as np
from gpytorch.kernels import AdditiveKernel, Kernel, ScaleKernel
from numpy.typing import NDArray
from scipy.signal import lombscargle
from torch import Tensor

from shiftcert.gp.kernels.hyperparameters import Hyperparameter, hyperparameters_of
from shiftcert.gp.kernels.tree import (
    Parameterised,
    Periodic,
    active_columns,
    parts,
    variances,
)
from shiftcert.gp.model.process import GaussianProcess

_TYPICAL = {"alpha": 1.0, "weight_variance": 1.5, "bias_variance": 0.1, "lengthscale": 1.0}


class StartingValues:
    """Proposes copies of a model whose free hyperparameters suit its data."""

    def __init__(self, model: GaussianProcess) -> None:
        self._model = model
        self._variance = float(model.residuals.square().mean()) or 1.0
        self._periods: dict[str, float] = {}

    def propose(self, rng: np.random.Generator | None = None) -> GaussianProcess:
        """A random proposal; without `rng`, a central one whose lengthscales fall in order."""
        model = self._model
        kernel = copy.deepcopy(model.kernel)
        free = [h for h in hyperparameters_of(kernel).values() if h.is_free]
        lengths = [
            h.name for h in free if h.role == "lengthscale" and not isinstance(h.owner, Periodic)
        ]
        for h in free:
            if h.name in lengths:
                position = (lengths.index(h.name) + 0.5) / len(lengths)
                shortest, longest = _length_range(active_columns(h.owner, model.x), h.raw.numel())
                h.assign(longest * (shortest / longest) ** (rng.random() if rng else position))
            elif h.role == "period":
                h.assign(self._period(h, rng))
            elif h.role != "amplitude":
                h.assign(_TYPICAL[h.role] * (rng.lognormal(sigma=0.5) if rng else 1))
        _share_variance(kernel, self._variance, model.x, rng)
        noise = self._variance**0.5 * (10 ** rng.uniform(-2, 0) if rng else 0.2)
        return replace(model, kernel=kernel, noise=model.noise if model.noise_is_fixed else noise)

    def _period(self, period: Hyperparameter, rng: np.random.Generator | None) -> float:
        x = active_columns(period.owner, self._model.x)
        if period.name not in self._periods:
            y = self._model.residuals[:, 0]
            self._periods[period.name] = _strongest_period(x[:, 0].numpy(), y.numpy())
        strongest = self._periods[period.name]
        # The strongest line of a periodic signal may be one of its harmonics.
        return strongest * (rng.choice([1, 1, 1, 2, 3]) if rng else 1)


def _length_range(x: Tensor, count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """From the spacing of the points to twice their extent; by column if there are several."""
    spans = np.ptp(x.numpy(), axis=0)
    extent = spans * np.sqrt(len(spans)) if count > 1 else np.linalg.norm(spans)
    span = np.where(extent > 0, extent, 1.0)
    return span / max(len(x) ** (1 / x.shape[1]), 10), 2 * span


def _strongest_period(x: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    """The peak of the Lomb-Scargle periodogram, after taking out a cubic trend."""
    distinct = len(np.unique(x))
    if distinct < 8:
        return float(np.ptp(x)) or 1.0
    unit = (x - x.min()) / np.ptp(x)
    detrended = y - np.polynomial.Polynomial.fit(unit, y, 3)(unit)
    cycles = np.arange(1.5, distinct / 2, 0.1)
    blocks = np.array_split(2 * np.pi * cycles, len(cycles) // 500 + 1)
    power = np.concatenate([lombscargle(unit, detrended, block) for block in blocks])
    return float(np.ptp(x) / cycles[np.argmax(power)])


def _share_variance(
    kernel: Kernel, variance: float, x: Tensor, rng: np.random.Generator | None
) -> None:
    """Set the free amplitudes so that the prior variance is about `variance`."""
    operands = parts(kernel)
    if isinstance(kernel, AdditiveKernel):
        shares = 10 ** rng.uniform(-3, 0, len(operands)) if rng else np.ones(len(operands))
        for term, share in zip(operands, shares / shares.sum(), strict=True):
            _share_variance(term, variance * share, x, rng)
        return
    own = kernel.storage.get("amplitude") if isinstance(kernel, Parameterised) else None
    carries = own is not None and "amplitude" not in kernel.fixed
    for operand in operands:
        _share_variance(operand, 1.0, x, rng)
    sample = x[:: len(x) // 64 + 1]
    present = float(variances(kernel, sample).mean()) or 1.0
    if own is not None and carries:
        getattr(kernel, own[0]).data += np.log(variance / present)
    elif operands and not isinstance(kernel, ScaleKernel):
        for operand in filter(_has_free_amplitude, operands):
            wanted = float(variances(operand, sample).mean()) * variance / present
            _share_variance(operand, wanted or 1.0, x, rng)
            break


def _has_free_amplitude(kernel: Kernel) -> bool:
    return any(h.role == "amplitude" and h.is_free for h in hyperparameters_of(kernel).values())
